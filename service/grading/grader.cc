#include "service/grading/grader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "service/base/sleep.h"
#include "service/base/status_macros.h"
#include "service/batch/trouble.h"
#include "service/grading/marks.h"
#include "service/program/run_options.h"
#include "service/runner/solution.h"

namespace blizzard::service {
namespace {

// The runs of files that make no program: a compile error on every input, with the reason.
store::Runs RunsWithoutProgram(const std::string& why) {
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_COMPILE_ERROR);
  attempt.mutable_run()->set_standard_error(std::string(Utf8Prefix(why, kMaxStandardErrorBytes)));
  return {{"", {attempt}}};
}

// For the rare job that takes seconds, as when it has many thousands of tests.
void KeepLease(const std::stop_token& stop, store::GradingStore& store, store::JobLease lease) {
  const auto interval = absl::ToChronoMilliseconds(std::min(store.lease() / 4, absl::Seconds(2)));
  for (SleepUnlessStopped(interval, stop); !stop.stop_requested();
       SleepUnlessStopped(interval, stop)) {
    store.Renew(lease, "").IgnoreError();
  }
}

Labels BatchLabels(const v1::Submission& submission, const Revision& revision) {
  Labels labels = revision.labels;
  labels["student"] = Utf8Prefix(submission.student(), kMaxLabelValueBytes);
  labels[kSolutionLabel] = revision.ProgramId(submission);
  if (const Language* const language = revision.languages.Named(submission.language())) {
    labels[kLimitsLabel] =
        RunOptions::From(revision.settings, language->name).Describe(language->cpu_seconds);
  }
  return labels;
}

}  // namespace

std::optional<std::string> WhyGivenUp(const store::Job& job) {
  if (job.failures < kMaxFailedLeases) return std::nullopt;
  return absl::StrCat("it was tried ", job.failures, " times; the last time, ",
                      job.fault.empty()
                          ? "its worker died or stopped answering, which it may have caused"
                          : "its worker could not run it: " + job.fault);
}

Grader::Grader(store::GradingStore& store, RevisionCache& revisions, ThreadPool& pool,
               GraderOptions options)
    : store_(store),
      revisions_(revisions),
      pool_(pool),
      options_(std::move(options)),
      judging_([this](const std::stop_token& stop) { WorkThroughQueue(stop); }),
      watching_([this](const std::stop_token& stop) { WatchWorkers(stop); }) {}

void Grader::WorkThroughQueue(const std::stop_token& stop) {
  TroubleLog log("grading submissions");
  store::ChangeSignal::Subscription new_work = store_.WatchServersJobs();
  while (!stop.stop_requested()) {
    const absl::StatusOr<std::optional<store::Job>> job = store_.ClaimToJudge();
    const auto advance = [&]() -> absl::StatusOr<bool> {
      const std::jthread renewing(KeepLease, std::ref(store_), (*job)->lease);
      absl::Status status = Advance(**job);
      if (absl::IsDataLoss(status)) status = store_.Fail(**job, std::string(status.message()));
      // Those two mean that the job is no longer ours.
      if (!status.ok() && !absl::IsAborted(status) && !absl::IsNotFound(status)) return status;
      return true;
    };
    const bool claimed = job.ok() && job->has_value();
    if (!log.Check(claimed ? RetryWrite(advance, stop).status() : job.status())) {
      Pause(stop);
    } else if (!claimed) {
      new_work.Wait(kLeasePoll, stop);
    }
  }
}

absl::Status Grader::Advance(store::Job job) {
  if (job.submission.id().empty())
    return store::Damaged("the submission has changed since it was stored");
  if (const std::optional<std::string> why = WhyGivenUp(job)) return store_.Fail(job, *why);
  ASSIGN_OR_RETURN(const auto revision, revisions_.Get(job.lease.assignment, job.revision));
  ASSIGN_OR_RETURN(const v1::CreateSubmissionRequest source, store_.LoadSource(job.lease));
  IdentifyProgram(source, revision->settings, revision->marking, job.submission);
  if (job.submission.has_review())
    return Judge(job, *revision, RunsWithoutProgram(job.submission.review().message()));
  ASSIGN_OR_RETURN(const store::Runs runs,
                   store_.LoadRuns(job.lease.assignment, revision->ProgramId(job.submission)));
  if (revision->InputsToRun(job, runs).empty()) return Judge(job, *revision, runs);
  job.needs = NameForWorkers(job.submission.language());
  return store_.Release(job, store::GradingStore::Next::kRun);
}

absl::Status Grader::Judge(const store::Job& job, const Revision& revision,
                           const store::Runs& runs) {
  store::Judged judged = {.labels = BatchLabels(job.submission, revision), .cases = revision.tests};
  bool disturbed = false;
  for (int i = 0; const store::StoredRun* const run : revision.RunsOfTests(runs)) {
    *judged.cases[i++].mutable_attempt() = run->attempt;
    disturbed = disturbed || run->disturbed != 0;
  }
  judged.results = *JudgeCases(pool_, judged.cases, 0, [] { return false; });
  for (const v1::CaseResult& result : judged.results) {
    if (result.has_score()) continue;
    return store_.Fail(
        job, "the judge failed on the test " + result.name() + ": " + result.error().message());
  }
  for (int i = 0; i < judged.cases.size(); ++i)
    revision.diagnoser.Add(judged.cases[i], judged.results[i]);
  judged.marks =
      MarksFor(judged.results, revision.marking, IsLate(job.submission, revision.marking));
  *judged.marks.mutable_diagnosis() = revision.diagnoser.Finish();
  judged.marks.set_disturbed(disturbed);
  const Results results = judged.results;
  RETURN_IF_ERROR(store_.Complete(job, std::move(judged)));
  if (options_.on_recorded) options_.on_recorded(results);
  return absl::OkStatus();
}

void Grader::WatchWorkers(const std::stop_token& stop) {
  TroubleLog log("watching the workers");
  // No worker can call while the server or its database is down. They get time to come back.
  const absl::Duration grace = std::min(options_.worker_timeout, 2 * store_.lease());
  for (auto up_since = std::chrono::steady_clock::now(); !stop.stop_requested();
       SleepUnlessStopped(kLeasePoll, stop)) {
    const bool due = absl::FromChrono(std::chrono::steady_clock::now() - up_since) >= grace;
    if (!log.Check(due ? FailUnserved() : store_.CountJobs().status()))
      up_since = std::chrono::steady_clock::now();
  }
}

absl::Status Grader::FailUnserved() {
  RETURN_IF_ERROR(store_.ForgetLostWorkers(options_.worker_timeout));
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<store::Job> job,
                     store_.ClaimUnserved(options_.worker_timeout));
    if (!job) return absl::OkStatus();
    RETURN_IF_ERROR(
        store_.Fail(*job, absl::StrCat("no worker that runs ", job->needs, " was connected for ",
                                       absl::FormatDuration(options_.worker_timeout),
                                       "; start one, and put the assignment again")));
  }
}

}  // namespace blizzard::service
