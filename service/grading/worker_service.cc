#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/v1/worker_service.pb.h"
#include "engine/text/counted.h"
#include "engine/text/output.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/times.h"
#include "service/base/status_macros.h"
#include "service/batch/page_token.h"
#include "service/batch/waiting.h"
#include "service/grading/feedback.h"
#include "service/grading/grader.h"
#include "service/grading/grading_checks.h"
#include "service/grading/grading_service.h"
#include "service/runner/solution.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;
using Next = store::GradingStore::Next;

constexpr absl::Duration kLongestWait = absl::Seconds(5);
constexpr size_t kMaxFaultBytes = 500;

// One lost worker may be chance.
constexpr int kFailuresToRunAlone = 2;

// Whose submissions the caller may run. Empty for everyone's.
std::string OwnerServedBy(const Call& call) {
  return call.caller() == Caller{"*", Role::kWorker} ? "" : call.owner();
}

std::string LeaseText(const store::JobLease& lease) {
  return absl::StrCat(lease.assignment, ".", lease.submission, ".", lease.token);
}

StatusOr<store::JobLease> ReadLease(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits('.', 2));
  store::JobLease lease;
  if (parts.size() == 3 && absl::SimpleAtoi(parts[0], &lease.assignment) &&
      absl::SimpleAtoi(parts[1], &lease.submission) && absl::SimpleAtoi(parts[2], &lease.token)) {
    return lease;
  }
  return absl::InvalidArgumentError("the lease is not from ClaimSubmission");
}

// A leased job, with its program as the lease's revision has it.
struct HeldJob {
  store::Job job;
  std::shared_ptr<const Revision> revision;
  v1::CreateSubmissionRequest source;
  std::string program;

  static StatusOr<HeldJob> Of(const GradingParts& parts, store::Job job) {
    if (job.submission.id().empty())
      return store::Damaged("the submission has changed since it was stored");
    HeldJob held;
    ASSIGN_OR_RETURN(held.revision, parts.revisions.Get(job.lease.assignment, job.revision));
    ASSIGN_OR_RETURN(held.source, parts.store.LoadSource(job.lease));
    IdentifyProgram(held.source, held.revision->settings, held.revision->marking, job.submission);
    held.program = held.revision->ProgramId(job.submission);
    held.job = std::move(job);
    return held;
  }

  // The one whose lease the caller holds.
  static StatusOr<HeldJob> Find(const GradingParts& parts, const Call& call,
                                const std::string& text) {
    ASSIGN_OR_RETURN(const store::JobLease lease, ReadLease(text));
    ASSIGN_OR_RETURN(store::Job job, parts.store.LeasedJob(lease, OwnerServedBy(call)));
    return Of(parts, std::move(job));
  }

  StatusOr<std::vector<int>> InputsToRun(const GradingParts& parts) const {
    ASSIGN_OR_RETURN(const store::Runs runs, parts.store.LoadRuns(job.lease.assignment, program));
    return revision->InputsToRun(job, runs);
  }
};

v1::Job JobMessage(const GradingParts& parts, HeldJob held, const Language& language) {
  const store::Job& job = held.job;
  v1::Job message;
  message.set_lease(LeaseText(job.lease));
  *message.mutable_lease_duration() = google::protobuf::util::TimeUtil::MillisecondsToDuration(
      absl::ToInt64Milliseconds(parts.store.lease()));
  message.set_assignment_id(job.submission.assignment_id());
  message.set_submission_id(job.submission.id());
  message.mutable_files()->Swap(held.source.mutable_files());
  *message.mutable_settings() = held.revision->SettingsFor(language);
  *message.mutable_choice() = SettingsOf(job.submission.student(), held.revision->marking);
  message.set_rules(ToProto(held.revision->rules));
  message.set_run_alone(job.failures >= kFailuresToRunAlone);
  return message;
}

// Nothing if the job has gone back to the servers, since a change of settings has made it a program
// in a language that the worker lacks, or no program at all.
StatusOr<std::optional<v1::Job>> Offer(const GradingParts& parts, const store::Job& job,
                                       const v1::ClaimSubmissionRequest& request) {
  ASSIGN_OR_RETURN(HeldJob held, HeldJob::Of(parts, job));
  const Language* const language = held.revision->languages.Named(held.job.submission.language());
  if (language != nullptr &&
      std::ranges::count(request.languages(), NameForWorkers(language->name)) > 0) {
    return JobMessage(parts, std::move(held), *language);
  }
  RETURN_IF_ERROR(parts.store.Release(held.job, Next::kJudge));
  return std::nullopt;
}

// Ends the jobs that it meets and that cannot be run, and returns the first that can.
StatusOr<v1::ClaimSubmissionResponse> ClaimOnce(const GradingParts& parts, const Call& call,
                                                const v1::ClaimSubmissionRequest& request) {
  for (v1::ClaimSubmissionResponse reply;;) {
    ASSIGN_OR_RETURN(
        const std::optional<store::Job> job,
        parts.store.ClaimToRun({OwnerServedBy(call), request.worker()},
                               {{request.languages().begin(), request.languages().end()},
                                request.reserved_only(),
                                request.assignment_id()}));
    if (!job) return reply;
    std::optional<std::string> why_not = WhyGivenUp(*job);
    if (!why_not) {
      StatusOr<std::optional<v1::Job>> message = Offer(parts, *job, request);
      if (message.ok() ? !message->has_value() : absl::IsNotFound(message.status())) continue;
      if (!absl::IsDataLoss(message.status())) {
        RETURN_IF_ERROR(message.status());
        *reply.mutable_job() = **std::move(message);
        return reply;
      }
      why_not = std::string(message.status().message());
    }
    if (absl::Status failed = parts.store.Fail(*job, *why_not); absl::IsUnavailable(failed))
      return failed;
  }
}

StatusOr<v1::ClaimSubmissionResponse> ClaimSubmission(const GradingParts& parts, Call& call,
                                                      const v1::ClaimSubmissionRequest& request) {
  RETURN_IF_ERROR(Check(request));
  // Nothing announces that a lease has run out, hence the interval.
  return ReadUntil(
      parts.store.WatchWorkersJobs(), call, std::min(ToDuration(request.wait()), kLongestWait),
      [&] { return ClaimOnce(parts, call, request); },
      [](const v1::ClaimSubmissionResponse& reply) { return reply.has_job(); }, absl::Seconds(1));
}

StatusOr<v1::ListInputsResponse> ListInputs(const GradingParts& parts, Call& call,
                                            const v1::ListInputsRequest& request) {
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Find(parts, call, request.lease()));
  PagePosition start;
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(start, ReadPageToken(request.lease(), request.page_token()));
  }
  ASSIGN_OR_RETURN(const std::vector<int> tests, held.InputsToRun(parts));
  v1::ListInputsResponse reply;
  size_t bytes = 0;
  for (const int test : tests) {
    if (test < start.index()) continue;
    if (reply.inputs_size() == kMaxCasesPerMessage || bytes > kPageOfEntriesBytes) {
      reply.set_next_page_token(MakePageToken(request.lease(), {.offset = test}));
      break;
    }
    v1::ListInputsResponse::Input& input = *reply.add_inputs();
    const Revision::Input& wanted = held.revision->InputsFor(held.job.submission)[test];
    input.set_id(wanted.id);
    input.set_text(CleanInput(*wanted.test));
    input.set_stop_group(wanted.stop_group);
    bytes += input.text().size();
  }
  return reply;
}

StatusOr<v1::GetBuildResponse> GetBuild(const GradingParts& parts, Call& call,
                                        const v1::GetBuildRequest& request) {
  RETURN_IF_ERROR(Check(request));
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Find(parts, call, request.lease()));
  v1::GetBuildResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_files(), parts.store.LoadBuild(held.job, request.toolchain()));
  return reply;
}

StatusOr<v1::PutBuildResponse> PutBuild(const GradingParts& parts, Call& call,
                                        const v1::PutBuildRequest& request) {
  RETURN_IF_ERROR(Check(request));
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Find(parts, call, request.lease()));
  RETURN_IF_ERROR(parts.store.AddBuild(held.job, request.toolchain(), request.files()));
  return v1::PutBuildResponse();
}

StatusOr<v1::RenewLeaseResponse> RenewLease(const GradingParts& parts, Call& call,
                                            const v1::RenewLeaseRequest& request) {
  ASSIGN_OR_RETURN(const store::JobLease lease, ReadLease(request.lease()));
  RETURN_IF_ERROR(parts.store.Renew(lease, OwnerServedBy(call)));
  return v1::RenewLeaseResponse();
}

// A program that waited for a core half the time shared its caches too, and so used more CPU time.
// And a machine that is short of memory kills programs and compilers that are within their limits.
bool MayBeSpoiltByLoad(const v1::Attempt& attempt) {
  const v1::RunFigures& run = attempt.run();
  switch (attempt.end()) {
    case v1::Attempt::END_TIME_LIMIT:
      return run.waited_seconds() > run.wall_seconds() / 2;
    case v1::Attempt::END_RUNTIME_ERROR:
      return run.signal() == SIGKILL && run.exceeded() == v1::RunFigures::LIMIT_UNSPECIFIED;
    case v1::Attempt::END_COMPILE_ERROR:
      return WasKilledFromOutside(run.standard_error());
    default:
      return false;
  }
}

absl::Status StoreRuns(const GradingParts& parts, const HeldJob& held,
                       const v1::ReportAttemptsRequest& request) {
  if (request.runs().empty()) return absl::OkStatus();
  std::set<std::string_view> known;
  for (const Revision::Input& input : held.revision->InputsFor(held.job.submission))
    known.insert(input.id);
  store::Runs runs;
  if (!request.compiler_messages().empty()) {
    store::StoredRun& messages = runs[kCompilerMessagesId];
    if (WasKilledFromOutside(request.compiler_messages())) messages.disturbed = held.job.queued;
    messages.attempt.mutable_run()->set_standard_error(
        request.compiler_messages().substr(0, kMaxCompilerMessageBytes));
  }
  for (const v1::ReportAttemptsRequest::Run& run : request.runs()) {
    if (!known.contains(run.input_id()))
      return absl::InvalidArgumentError("the job has no input " + Quoted(run.input_id()));
    if (run.attempt().end() == v1::Attempt::END_SKIPPED) continue;
    v1::Attempt attempt = run.attempt();
    attempt.DiscardUnknownFields();
    attempt.set_output(ShortenOutput(attempt.output()));
    if (attempt.run().standard_error().size() > kMaxStandardErrorBytes) {
      attempt.mutable_run()->mutable_standard_error()->resize(kMaxStandardErrorBytes);
    }
    const int64_t disturbed = MayBeSpoiltByLoad(attempt) ? held.job.queued : 0;
    runs.emplace(run.input_id(), store::StoredRun{std::move(attempt), disturbed});
  }
  return parts.store.AddRuns(held.job.lease, held.program, runs);
}

StatusOr<v1::ReportAttemptsResponse> ReportAttempts(const GradingParts& parts, Call& call,
                                                    const v1::ReportAttemptsRequest& request) {
  using Request = v1::ReportAttemptsRequest;
  RETURN_IF_ERROR(Check(request));
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Find(parts, call, request.lease()));
  RETURN_IF_ERROR(StoreRuns(parts, held, request));
  if (request.outcome() == Request::OUTCOME_FINISHED) {
    ASSIGN_OR_RETURN(const std::vector<int> missing, held.InputsToRun(parts));
    RETURN_IF_ERROR(missing.empty()
                        ? parts.store.Release(held.job, Next::kJudge)
                        : parts.store.Release(
                              held.job, Next::kRunAfterFault,
                              "it finished without " + Counted(std::ssize(missing), "attempt")));
  } else if (request.outcome() == Request::OUTCOME_RELEASED) {
    RETURN_IF_ERROR(parts.store.Release(held.job, Next::kRun));
  } else if (request.outcome() != Request::OUTCOME_UNSPECIFIED) {
    const std::string fault(
        Utf8Prefix(request.fault().empty() ? "it gave no reason" : Printable(request.fault()),
                   kMaxFaultBytes));
    RETURN_IF_ERROR(request.outcome() == Request::OUTCOME_GIVEN_UP
                        ? parts.store.Fail(held.job, fault)
                        : parts.store.Release(held.job, Next::kRunAfterFault, fault));
  }
  return v1::ReportAttemptsResponse();
}

}  // namespace

Service WorkerService(GradingParts parts, int max_calls) {
  return {.name = "blizzard.v1.WorkerService",
          .methods = {{"ClaimSubmission", Handle(parts, ClaimSubmission)},
                      {"ListInputs", Handle(parts, ListInputs)},
                      {"GetBuild", Handle(parts, GetBuild)},
                      {"PutBuild", Handle(parts, PutBuild)},
                      {"RenewLease", Handle(parts, RenewLease)},
                      {"ReportAttempts", Handle(parts, ReportAttempts)}},
          .max_calls = max_calls,
          .for_workers = {"ClaimSubmission", "ListInputs", "GetBuild", "PutBuild", "RenewLease",
                          "ReportAttempts"}};
}

}  // namespace blizzard::service
