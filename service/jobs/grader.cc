#include "service/jobs/grader.h"

#include <absl/strings/str_cat.h>

#include "engine/text/utf8.h"
#include "service/base/sleep.h"
#include "service/batch/trouble.h"
#include "service/judge/wording.h"
#include "service/program/run_options.h"
#include "service/runner/solution.h"

namespace blizzard::service {
namespace {

// The runs of files that make no program: a compile error on every input, with the reason.
HeldJob::RunSet RunsWithoutProgram(const HeldJob& held) {
  const std::string& why = held.job().hand_in.review().message();
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_COMPILE_ERROR);
  attempt.mutable_run()->set_standard_error(std::string(Utf8Prefix(why, kMaxStandardErrorBytes)));
  HeldJob::RunSet run_set;
  for (const Revision::Input& input : held.revision().Inputs()) run_set.runs[input.id()] = attempt;
  return run_set;
}

// For the rare job that takes seconds, as when it has many thousands of tests.
void KeepLease(const std::stop_token& stop, store::JobQueue& jobs, store::JobLease lease) {
  const auto interval = absl::ToChronoMilliseconds(std::min(jobs.lease() / 4, absl::Seconds(2)));
  for (SleepUnlessStopped(interval, stop); !stop.stop_requested();
       SleepUnlessStopped(interval, stop)) {
    jobs.Renew(lease, "").IgnoreError();
  }
}

v1::GetTrialResponse ResultOfTrial(const HeldJob& held, const store::Runs& runs) {
  const Revision& revision = held.revision();
  v1::Feedback feedback = revision.FeedbackFor({}, runs, revision);
  v1::GetTrialResponse result;
  result.set_state(v1::GetTrialResponse::STATE_DONE);
  v1::CaseResult& first = *feedback.mutable_visible_tests(0)->mutable_result();
  if (first.verdict() == v1::VERDICT_COMPILE_ERROR) {
    const auto all = runs.find(kCompilerMessagesId);
    result.set_compiler_messages(
        (all == runs.end() ? first.run() : all->second.run()).standard_error());
    return result;
  }
  // It has been compared with an empty answer.
  if (held.context().own_input && first.has_check()) {
    first.set_verdict(v1::VERDICT_SOLVED);
    first.clear_check();
    first.clear_error();
  }
  result.mutable_runs()->Swap(feedback.mutable_visible_tests());
  result.set_runs_omitted(feedback.visible_tests_omitted());
  return result;
}

Labels BatchLabels(const HeldJob& held) {
  const Revision& revision = held.revision();
  Labels labels = revision.labels;
  labels["student"] = Utf8Prefix(held.job().hand_in.student(), kMaxLabelValueBytes);
  labels[kSolutionLabel] = held.program();
  if (const Language* const language = held.language()) {
    labels[kLimitsLabel] =
        RunOptions::From(revision.settings, language->name).Describe(language->cpu_seconds);
  }
  return labels;
}

}  // namespace

Grader::Grader(store::JobQueue& jobs, RevisionCache& revisions, ThreadPool& pool,
               GraderOptions options)
    : jobs_(jobs),
      revisions_(revisions),
      pool_(pool),
      options_(std::move(options)),
      judging_([this](const std::stop_token& stop) { GradeQueue(stop); }),
      watching_([this](const std::stop_token& stop) { WatchWorkers(stop); }) {}

void Grader::GradeQueue(const std::stop_token& stop) {
  const auto grade = [&](const store::Job& job) {
    const auto advance = [&]() -> absl::StatusOr<bool> {
      const std::jthread renewing(KeepLease, std::ref(jobs_), job.lease);
      absl::Status status = Advance(job);
      if (absl::IsDataLoss(status))
        status = jobs_.Fail(job, std::string(status.message()), store::RetryWith::kNothing);
      // ABORTED and NOT_FOUND mean that the job is no longer ours.
      if (!status.ok() && !absl::IsAborted(status) && !absl::IsNotFound(status)) return status;
      return true;
    };
    return RetryWrite(advance, stop).status();
  };
  WorkThroughQueue(
      "grading submissions", jobs_.WatchServersJobs(), [this] { return jobs_.ClaimToJudge(); },
      grade, stop);
}

absl::Status Grader::Advance(store::Job job) {
  if (job.is_out_of_tries()) return jobs_.GiveUp(job);
  ASSIGN_OR_RETURN(const HeldJob held, HeldJob::Load(jobs_, revisions_, job));
  const store::JobContext& context = held.context();
  if (job.is_hunt()) {
    ASSIGN_OR_RETURN(job.required_language, held.HuntLanguage());
    return job.required_language.empty() ? jobs_.EndHunt(job, 0)
                                         : jobs_.Release(job, store::JobQueue::Next::kRun);
  }
  if (job.regrade && !context.may_count) return jobs_.Dismiss(job);
  ASSIGN_OR_RETURN(const std::optional<HeldJob::RunSet> run_set,
                   held.language() != nullptr ? held.FindCompleteRuns() : RunsWithoutProgram(held));
  if (!run_set) {
    job.required_language = NameForWorkers(held.language()->name);
    return jobs_.Release(job, store::JobQueue::Next::kRun);
  }
  if (job.is_trial()) return jobs_.EndTrial(job, ResultOfTrial(held, run_set->runs));
  if (context.up_to_date && context.graded->run_set == run_set->name)
    return jobs_.Dismiss(job, held.HuntLanguage(context.graded->outcome, run_set->runs));
  return Judge(held, *run_set);
}

absl::Status Grader::Judge(const HeldJob& held, const HeldJob::RunSet& run_set) {
  const store::Job& job = held.job();
  const Revision& revision = held.revision();
  store::Judged judged = {.labels = BatchLabels(held), .cases = revision.tests};
  for (int i = 0; const v1::Attempt* const run : revision.RunsOfTests(run_set.runs))
    *judged.cases[i++].mutable_attempt() = *run;
  judged.results = *JudgeCases(pool_, judged.cases, 0, [] { return false; });
  for (const v1::CaseResult& result : judged.results) {
    if (HasValidInput(result)) continue;
    return jobs_.Fail(
        job, "the judge failed on the test " + result.name() + ": " + result.error().message(),
        store::RetryWith::kNothing);
  }
  marks::VerdictTally tally(revision.marking);
  for (int i = 0; i < judged.cases.size(); ++i) {
    tally.Add(judged.results[i]);
    revision.diagnoser.Add(judged.cases[i], judged.results[i]);
  }
  judged.grading = {tally.outcome(), run_set.name};
  *judged.grading.outcome.mutable_diagnosis() = revision.diagnoser.Finish();
  judged.grading.outcome.set_toolchain(run_set.toolchain);
  judged.hunt_language = held.HuntLanguage(judged.grading.outcome, run_set.runs);
  const Results results = judged.results;
  RETURN_IF_ERROR(jobs_.Complete(job, std::move(judged)));
  if (options_.on_recorded) options_.on_recorded(results);
  return absl::OkStatus();
}

void Grader::WatchWorkers(const std::stop_token& stop) {
  TroubleLog log("watching the workers");
  // No worker can call while the server or its database is down. They get time to come back.
  const absl::Duration grace = std::min(options_.worker_timeout, 2 * jobs_.lease());
  for (auto up_since = std::chrono::steady_clock::now(); !stop.stop_requested();
       SleepUnlessStopped(kLeasePoll, stop)) {
    const bool due = absl::FromChrono(std::chrono::steady_clock::now() - up_since) >= grace;
    if (!log.Check(due ? FailUnserved() : jobs_.CountJobs().status()))
      up_since = std::chrono::steady_clock::now();
  }
}

absl::Status Grader::FailUnserved() {
  RETURN_IF_ERROR(jobs_.ForgetLostWorkers(options_.worker_timeout));
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<store::Job> job,
                     jobs_.ClaimUnserved(options_.worker_timeout));
    if (!job) return absl::OkStatus();
    RETURN_IF_ERROR(jobs_.Fail(
        *job,
        absl::StrCat("no worker that runs ", job->required_language, " was connected for ",
                     absl::FormatDuration(options_.worker_timeout),
                     "; it will be graded when one is"),
        store::RetryWith::kAnyWorker));
  }
}

}  // namespace blizzard::service
