#ifndef BLIZZARD_TESTS_SERVICE_STORE_CLASS_H_
#define BLIZZARD_TESTS_SERVICE_STORE_CLASS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/grading/gradebook.h"
#include "service/judge/judge_case.h"
#include "service/store/grading/grading_store.h"
#include "service/store/jobs/job_queue.h"
#include "tests/support/cases.h"

namespace blizzard::store {

// A GradingStore and a JobQueue, with the steps that the services would take. Every student's
// program prints the text of its one file.
class Class {
 public:
  static constexpr absl::Duration kWorkersLease = absl::Seconds(10);

  explicit Class(Store& batches, AssignmentName assignment = {"owner", "w"})
      : store(batches, kWorkersLease), jobs(batches, kWorkersLease), name(std::move(assignment)) {}

  // The assignment gets this many tests, each worth 20.
  absl::Status Put(int tests) {
    v1::PutAssignmentRequest revision;
    for (int i = 0; i < tests; ++i)
      *revision.add_tests() = test::SampleCase('c' + std::to_string(i));
    return store.Put(name, revision, 0).status();
  }

  absl::StatusOr<v1::Submission> HandIn(const std::string& student,
                                        const std::string& prints = "20",
                                        v1::CreateSubmissionRequest request = {},
                                        const std::string& language = "c") {
    request.add_files()->set_content(prints);
    marks::HandIn hand_in;
    hand_in.set_student(student);
    hand_in.set_language(language);
    ASSIGN_OR_RETURN(const auto reply, store.Create(name, request, hand_in));
    return reply.submission();
  }

  absl::Status Judge(const Job& job) {
    ASSIGN_OR_RETURN(const JobContext context, jobs.LoadContext(job.lease));
    ASSIGN_OR_RETURN(const v1::PutAssignmentRequest revision,
                     store.LoadRevision(job.lease.assignment, job.revision));
    Judged judged = {.cases = revision.tests()};
    for (v1::Case& test : judged.cases) {
      test.mutable_attempt()->set_output(context.source.files(0).content());
      const int index = judged.results.size();
      *judged.results.Add() = service::JudgeCase(test, index);
    }
    marks::VerdictTally tally(revision.marking());
    for (const v1::CaseResult& result : judged.results) tally.Add(result);
    judged.grading.outcome = tally.outcome();
    return jobs.Complete(job, judged);
  }

  // Both work off the servers' queue.
  absl::Status JudgeAll(int most = 1000) {
    return ForEachJob(most, [this](const Job& job) { return Judge(job); });
  }
  absl::Status PassAllToWorkers() {
    return ForEachJob(1000, [this](Job job) {
      job.required_language = job.hand_in.language();
      return jobs.Release(job, JobQueue::Next::kRun);
    });
  }

  std::optional<Job> Claim(const std::string& worker = "one",
                           const std::vector<std::string>& languages = {"c"}) {
    return jobs.ClaimToRun({"", worker}, {languages}).value();
  }

  v1::Submission Get(int number) {
    return ToWire(*store.GetAuthorOf(name, number).value().standing.Find(std::to_string(number)));
  }

  // "kim 2/2 w/kim~2, lee queued", with a star for a row that waits for its regrade.
  std::string Gradebook(std::optional<absl::Time> at = {}) {
    const absl::StatusOr<GradebookHead> head = store.FindGradebook(name, at);
    if (!head.ok()) return absl::StatusCodeToString(head.status().code());
    std::vector<std::string> rows;
    GradebookQuery query = {head->key, {head->revision}};
    if (at) query.viewpoint.time = absl::ToUnixMicros(*at);
    const absl::Status scanned = store.ScanGradebook(
        query, [&rows](const std::string& student, const marks::Standing& standing) {
          if (!standing.row) return true;
          const v1::Submission row = ToWire(*standing.row);
          rows.push_back(row.has_points()
                             ? absl::StrCat(student, " ", row.points(), "/", row.max_points(),
                                            row.regrading() ? "* " : " ", row.batch_id())
                             : student + ' ' + StateName(row.state()));
          return true;
        });
    return scanned.ok() ? absl::StrJoin(rows, ", ") : absl::StatusCodeToString(scanned.code());
  }

  GradingStore store;
  JobQueue jobs;
  const AssignmentName name;

 private:
  absl::Status ForEachJob(int most, const std::function<absl::Status(const Job&)>& work) {
    for (int i = 0; i < most; ++i) {
      ASSIGN_OR_RETURN(const std::optional<Job> job, jobs.ClaimToJudge());
      if (!job) break;
      RETURN_IF_ERROR(work(*job));
    }
    return absl::OkStatus();
  }
};

}  // namespace blizzard::store

#endif  // BLIZZARD_TESTS_SERVICE_STORE_CLASS_H_
