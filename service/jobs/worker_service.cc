#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/util/time_util.h>

#include "blizzard/v1/worker_service.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/times.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/grading/grading_checks.h"
#include "service/grading/grading_service.h"
#include "service/jobs/held_job.h"
#include "service/problem/problem.h"
#include "service/store/uploads.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;
using Next = store::JobQueue::Next;

constexpr absl::Duration kLongestWait = absl::Seconds(5);
constexpr size_t kMaxFaultBytes = 500;
constexpr size_t kMaxToolchainBytes = 128;
constexpr int kMaxLanguages = 64;
constexpr size_t kMaxHiddenNamed = 5000;

// After two lost leases, run the job alone, since it may be the cause.
constexpr int kFailuresToRunAlone = 2;

// It may be empty.
absl::Status CheckToolchainName(const std::string& name) {
  return name.empty() ? absl::OkStatus() : CheckId("toolchain", name, kMaxToolchainBytes);
}

absl::Status CheckClaim(const v1::ClaimSubmissionRequest& request) {
  const auto is_word = [](const std::string& name) {
    return !name.empty() && name.size() <= 32 && name.find(',') == std::string::npos &&
           Printable(name) == name;
  };
  return FirstError({CheckWorkerName(request.worker()),
                     request.assignment_id().empty() ? absl::OkStatus()
                                                     : CheckAssignmentId(request.assignment_id()),
                     Require(request.languages_size() <= kMaxLanguages &&
                                 std::ranges::all_of(request.languages(), is_word),
                             "languages is not a list of at most ", kMaxLanguages, " names"),
                     CheckWait(request.wait())});
}

absl::Status CheckReport(const v1::ReportAttemptsRequest& request) {
  const auto has_known_end = [](const auto& run) {
    return run.has_attempt() && v1::Attempt::End_IsValid(run.attempt().end());
  };
  return FirstError({Require(v1::ReportAttemptsRequest::Outcome_IsValid(request.outcome()),
                             "the outcome is unknown"),
                     CheckToolchainName(request.toolchain()),
                     Require(std::ranges::all_of(request.runs(), has_known_end),
                             "an attempt is missing, or has an unknown end")});
}

// Whose submissions the caller may run. Empty for everyone's.
std::string OwnerServedBy(const Call& call) {
  return call.owner() == "*" && call.caller().role == Role::kWorker ? "" : call.owner();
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

// The job whose lease the caller holds.
StatusOr<HeldJob> FindHeldJob(const GradingParts& parts, const Call& call,
                              const std::string& text) {
  ASSIGN_OR_RETURN(const store::JobLease lease, ReadLease(text));
  ASSIGN_OR_RETURN(store::Job job, parts.jobs.LeasedJob(lease, OwnerServedBy(call)));
  return HeldJob::Load(parts.jobs, parts.revisions, std::move(job));
}

v1::Job JobMessage(const GradingParts& parts, const HeldJob& held) {
  const store::Job& job = held.job();
  v1::Job message;
  message.set_lease(LeaseText(job.lease));
  *message.mutable_lease_duration() = google::protobuf::util::TimeUtil::MillisecondsToDuration(
      absl::ToInt64Milliseconds(parts.jobs.lease()));
  message.set_assignment_id(job.hand_in.assignment_id());
  message.set_submission_id(job.hand_in.id());
  *message.mutable_files() = held.context().source.files();
  *message.mutable_settings() = held.revision().SettingsFor(*held.language());
  *message.mutable_choice() = held.context().choice;
  message.set_rules(held.revision().rules);
  if (const auto& checker = held.revision().checker) *message.mutable_checker() = *checker;
  message.set_run_alone(job.failures >= kFailuresToRunAlone);
  if (!job.is_hunt()) return message;
  const std::vector<std::string> hidden = held.revision().HiddenDigests();
  message.mutable_hunt()->mutable_hidden()->Add(
      hidden.begin(), hidden.begin() + std::min(hidden.size(), kMaxHiddenNamed));
  return message;
}

// Nothing if the job has gone back to the servers, since a change of settings has made it a program
// in a language that the worker lacks, or no program at all.
StatusOr<std::optional<v1::Job>> Offer(const GradingParts& parts, const store::Job& job,
                                       const v1::ClaimSubmissionRequest& request) {
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Load(parts.jobs, parts.revisions, job));
  const Language* const language = held.language();
  // Another student's hunt of the same program may have made this one needless.
  const bool is_needless = job.is_hunt() && held.HuntLanguage().value_or("").empty();
  if (language != nullptr && !is_needless &&
      std::ranges::count(request.languages(), NameForWorkers(language->name)) > 0) {
    return JobMessage(parts, held);
  }
  RETURN_IF_ERROR(parts.jobs.Release(held.job(), Next::kJudge));
  return std::nullopt;
}

// Ends the jobs that it meets and that cannot be run, and returns the first that can.
StatusOr<v1::ClaimSubmissionResponse> ClaimOnce(const GradingParts& parts, const Call& call,
                                                const v1::ClaimSubmissionRequest& request) {
  std::vector<std::string> languages(request.languages().begin(), request.languages().end());
  if (request.hunts())
    std::ranges::transform(request.languages(), std::back_inserter(languages), store::ForHunts);
  for (v1::ClaimSubmissionResponse reply;;) {
    ASSIGN_OR_RETURN(
        const std::optional<store::Job> job,
        parts.jobs.ClaimToRun({OwnerServedBy(call), request.worker()},
                              {languages, request.reserved_only(), request.assignment_id()}));
    if (!job) return reply;
    if (call.cancelled()) {
      // Its worker is stopping, and may have listed its leases already.
      RETURN_IF_ERROR(parts.jobs.Release(*job, Next::kRun));
      return absl::CancelledError("the call was cancelled");
    }
    absl::Status ended;
    if (job->is_out_of_tries()) {
      ended = parts.jobs.GiveUp(*job);
    } else if (StatusOr<std::optional<v1::Job>> message = Offer(parts, *job, request);
               absl::IsDataLoss(message.status())) {
      ended = parts.jobs.Fail(*job, std::string(message.status().message()),
                              store::RetryWith::kNothing);
    } else if (!absl::IsNotFound(message.status())) {
      RETURN_IF_ERROR(message.status());
      if (!message->has_value()) continue;
      *reply.mutable_job() = **std::move(message);
      return reply;
    }
    if (absl::IsUnavailable(ended)) return ended;
  }
}

StatusOr<v1::ClaimSubmissionResponse> ClaimSubmission(const GradingParts& parts, Call& call,
                                                      const v1::ClaimSubmissionRequest& request) {
  RETURN_IF_ERROR(CheckClaim(request));
  // Nothing announces that a lease has run out, hence the interval.
  return ReadUntil(
      parts.jobs.WatchWorkersJobs(), call, std::min(ToDuration(request.wait()), kLongestWait),
      [&] { return ClaimOnce(parts, call, request); },
      [](const v1::ClaimSubmissionResponse& reply) { return reply.has_job(); }, absl::Seconds(1));
}

StatusOr<v1::ListInputsResponse> ListInputs(const GradingParts& parts, Call& call,
                                            const v1::ListInputsRequest& request) {
  RETURN_IF_ERROR(CheckToolchainName(request.toolchain()));
  ASSIGN_OR_RETURN(const HeldJob held, FindHeldJob(parts, call, request.lease()));
  ASSIGN_OR_RETURN(const PagePosition start, StartOfPage(request.lease(), request.page_token()));
  ASSIGN_OR_RETURN(const std::vector<int> tests, held.InputsToRun(request.toolchain()));
  v1::ListInputsResponse reply;
  size_t bytes = 0;
  for (const int test : tests) {
    if (test < start.index()) continue;
    if (reply.inputs_size() == kMaxCasesPerMessage || bytes > kPageOfEntriesBytes) {
      reply.set_next_page_token(MakePageToken(request.lease(), {.offset = test}));
      break;
    }
    v1::ListInputsResponse::Input& input = *reply.add_inputs();
    const Revision::Input& wanted = held.revision().Inputs()[test];
    input.set_id(wanted.id());
    input.set_shown(wanted.shown);
    input.set_stop_group(wanted.stop_group);
    v1::Case sent = ProblemOf(*wanted.test).ForWorker(*wanted.test);
    sent.has_text() ? input.set_text(sent.text()) : input.mutable_test()->Swap(&sent);
    bytes += input.ByteSizeLong();
  }
  return reply;
}

StatusOr<v1::GetTestFileResponse> GetContent(const GradingParts& parts, Call& call,
                                             const v1::GetContentRequest& request) {
  ASSIGN_OR_RETURN(const store::JobLease lease, ReadLease(request.lease()));
  RETURN_IF_ERROR(parts.jobs.LeasedJob(lease, OwnerServedBy(call)).status());
  return store::Uploads(parts.batches)
      .ReadKept(lease.assignment, request.digest(), request.offset());
}

StatusOr<v1::GetBuildResponse> GetBuild(const GradingParts& parts, Call& call,
                                        const v1::GetBuildRequest& request) {
  RETURN_IF_ERROR(CheckId("toolchain", request.toolchain(), kMaxToolchainBytes));
  ASSIGN_OR_RETURN(const HeldJob held, FindHeldJob(parts, call, request.lease()));
  v1::GetBuildResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_files(),
                   parts.jobs.LoadBuild(held.job(), held.BuildKey(request.toolchain())));
  return reply;
}

StatusOr<v1::PutBuildResponse> PutBuild(const GradingParts& parts, Call& call,
                                        const v1::PutBuildRequest& request) {
  RETURN_IF_ERROR(CheckId("toolchain", request.toolchain(), kMaxToolchainBytes));
  RETURN_IF_ERROR(CheckFiles(request.files()));
  ASSIGN_OR_RETURN(const HeldJob held, FindHeldJob(parts, call, request.lease()));
  RETURN_IF_ERROR(
      parts.jobs.AddBuild(held.job(), held.BuildKey(request.toolchain()), request.files()));
  return v1::PutBuildResponse();
}

StatusOr<v1::RenewLeaseResponse> RenewLease(const GradingParts& parts, Call& call,
                                            const v1::RenewLeaseRequest& request) {
  ASSIGN_OR_RETURN(const store::JobLease lease, ReadLease(request.lease()));
  RETURN_IF_ERROR(parts.jobs.Renew(lease, OwnerServedBy(call)));
  return v1::RenewLeaseResponse();
}

StatusOr<v1::ListLeasesResponse> ListLeases(const GradingParts& parts, Call& call,
                                            const v1::ListLeasesRequest& request) {
  RETURN_IF_ERROR(CheckWorkerName(request.worker()));
  ASSIGN_OR_RETURN(const auto leases, parts.jobs.LeasesOf({OwnerServedBy(call), request.worker()}));
  v1::ListLeasesResponse reply;
  for (const store::JobLease& lease : leases) reply.add_leases(LeaseText(lease));
  return reply;
}

// Ends the lease, and gives ABORTED, if a compile error would be the fault of this worker's tools.
absl::Status CheckCompileErrorStands(const GradingParts& parts, const HeldJob& held,
                                     const std::string& toolchain) {
  ASSIGN_OR_RETURN(const bool has_compiled, held.HasCompiledBefore());
  if (!has_compiled) return absl::OkStatus();
  const std::string fault =
      absl::StrCat("the program has compiled before, but does not with the toolchain ",
                   Quoted(toolchain), "; bring back the earlier tools, or rejudge to accept these");
  RETURN_IF_ERROR(parts.jobs.Release(held.job(), Next::kRunAfterFault, fault));
  return absl::AbortedError(fault);
}

absl::Status StoreRuns(const GradingParts& parts, HeldJob& held,
                       const v1::ReportAttemptsRequest& request) {
  std::set<std::string> known;
  for (const Revision::Input& input : held.revision().Inputs()) known.insert(input.id());
  store::Runs runs;
  std::set<bool> compiles;
  for (const v1::ReportAttemptsRequest::Run& run : request.runs()) {
    if (!known.contains(run.input_id()))
      return absl::InvalidArgumentError("the job has no input " + Quoted(run.input_id()));
    if (run.attempt().end() == v1::Attempt::END_SKIPPED) continue;
    v1::Attempt attempt = run.attempt();
    attempt.DiscardUnknownFields();
    RETURN_IF_ERROR(ProblemOf(held.revision().rules).ShortenAttempt(attempt));
    if (attempt.run().standard_error().size() > kMaxStandardErrorBytes) {
      attempt.mutable_run()->mutable_standard_error()->resize(kMaxStandardErrorBytes);
    }
    compiles.insert(attempt.end() != v1::Attempt::END_COMPILE_ERROR);
    runs.emplace(run.input_id(), std::move(attempt));
  }
  if (runs.empty()) return absl::OkStatus();
  if (compiles.size() > 1)
    return absl::InvalidArgumentError("some attempts are compile errors, and others are not");
  if (compiles.contains(false)) {
    RETURN_IF_ERROR(CheckCompileErrorStands(parts, held, request.toolchain()));
    if (!request.compiler_messages().empty()) {
      runs[kCompilerMessagesId].mutable_run()->set_standard_error(
          request.compiler_messages().substr(0, kMaxCompilerMessageBytes));
    }
  }
  return held.AddRuns(request.toolchain(), compiles.contains(true), runs);
}

StatusOr<v1::ReportAttemptsResponse> ReportAttempts(const GradingParts& parts, Call& call,
                                                    const v1::ReportAttemptsRequest& request) {
  using Request = v1::ReportAttemptsRequest;
  RETURN_IF_ERROR(CheckReport(request));
  ASSIGN_OR_RETURN(HeldJob held, FindHeldJob(parts, call, request.lease()));
  const bool is_hunt = held.job().is_hunt();
  if (!is_hunt) RETURN_IF_ERROR(StoreRuns(parts, held, request));
  v1::ReportAttemptsResponse reply;
  if (request.outcome() == Request::OUTCOME_FINISHED && is_hunt) {
    RETURN_IF_ERROR(held.EndHunt(request.diagnosis()));
  } else if (request.outcome() == Request::OUTCOME_UNSPECIFIED && request.ends_turn()) {
    ASSIGN_OR_RETURN(const std::vector<int> missing, held.InputsToRun(request.toolchain()));
    if (missing.empty() && !is_hunt) return reply;
    ASSIGN_OR_RETURN(const bool gave_way, parts.jobs.EndTurn(held.job(), OwnerServedBy(call)));
    reply.set_gave_way(gave_way);
  } else if (request.outcome() == Request::OUTCOME_FINISHED) {
    ASSIGN_OR_RETURN(const std::vector<int> missing, held.InputsToRun(request.toolchain()));
    RETURN_IF_ERROR(
        missing.empty()
            ? parts.jobs.Release(held.job(), Next::kJudge)
            : parts.jobs.Release(held.job(), Next::kRunAfterFault,
                                 "it finished without " + Counted(std::ssize(missing), "attempt")));
  } else if (request.outcome() == Request::OUTCOME_RELEASED) {
    RETURN_IF_ERROR(parts.jobs.Release(held.job(), Next::kRun));
  } else if (request.outcome() != Request::OUTCOME_UNSPECIFIED) {
    const std::string fault(
        Utf8Prefix(request.fault().empty() ? "it gave no reason" : Printable(request.fault()),
                   kMaxFaultBytes));
    RETURN_IF_ERROR(request.outcome() == Request::OUTCOME_GIVEN_UP
                        ? parts.jobs.Fail(held.job(), fault, store::RetryWith::kNewWorker)
                        : parts.jobs.Release(held.job(), Next::kRunAfterFault, fault));
  }
  return reply;
}

}  // namespace

Service WorkerService(GradingParts parts, int max_calls) {
  return {.name = "blizzard.v1.WorkerService",
          .methods = {{"ClaimSubmission", Handle(parts, ClaimSubmission)},
                      {"ListInputs", Handle(parts, ListInputs)},
                      {"GetContent", Handle(parts, GetContent)},
                      {"GetBuild", Handle(parts, GetBuild)},
                      {"PutBuild", Handle(parts, PutBuild)},
                      {"RenewLease", Handle(parts, RenewLease)},
                      {"ListLeases", Handle(parts, ListLeases)},
                      {"ReportAttempts", Handle(parts, ReportAttempts)}},
          .max_calls = max_calls,
          .for_workers = {"ClaimSubmission", "ListInputs", "GetContent", "GetBuild", "PutBuild",
                          "RenewLease", "ListLeases", "ReportAttempts"}};
}

}  // namespace blizzard::service
