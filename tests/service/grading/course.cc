#include "tests/service/grading/course.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <chrono>
#include <utility>

#include "service/grading/gradebook.h"
#include "service/grading/grading_service.h"

namespace blizzard::service {
namespace {

using google::protobuf::Message;

class DirectCall final : public Call {
 public:
  DirectCall(const Message& request, Message& reply, Caller caller, absl::Time arrived,
             std::stop_token stop)
      : request_(request),
        reply_(reply),
        caller_(std::move(caller)),
        arrived_(arrived),
        stop_(std::move(stop)) {}

  absl::StatusOr<bool> Read(Message& request) override {
    request.CopyFrom(request_);
    return true;
  }
  absl::Status Write(const Message& reply) override {
    reply_.MergeFrom(reply);
    return absl::OkStatus();
  }
  void WriteLast(const Message& reply) override { reply_.MergeFrom(reply); }
  absl::Status StartWaiting() override { return absl::OkStatus(); }
  const Caller& caller() const override { return caller_; }
  absl::Status CheckStillAllowed() const override { return absl::OkStatus(); }
  absl::Time arrived() const override { return arrived_; }
  bool cancelled() const override { return stop_.stop_requested(); }
  bool draining() const override { return false; }

 private:
  const Message& request_;
  Message& reply_;
  const Caller caller_;
  const absl::Time arrived_;
  const std::stop_token stop_;
};

int WordAsNumber(const std::string& text, size_t place) {
  const std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar(" \n"));
  int number = 0;
  return place < words.size() && absl::SimpleAtoi(words[place], &number) ? number : 0;
}

v1::Attempt ScriptedAttempt(const std::string& program, const std::string& input) {
  const int spells = WordAsNumber(input, 1);
  v1::Attempt attempt;
  if (program.starts_with("broken")) {
    attempt.set_end(v1::Attempt::END_COMPILE_ERROR);
  } else if (!program.starts_with("loops")) {
    attempt.set_output(spells <= WordAsNumber(program, 1) ? "0" : "-1");
  } else if (spells >= WordAsNumber(program, 2)) {
    attempt.set_end(v1::Attempt::END_TIME_LIMIT);
  } else {
    attempt.set_output("0");
  }
  return attempt;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(On, CourseTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

void CourseTest::SetUp() {
  StoreTest::SetUp();
  if (IsSkipped() || HasFatalFailure()) return;
  grading_.emplace(*store_, kLease);
  const GradingParts parts = {*store_, *grading_, revisions_.emplace(*grading_), pool_,
                              jobs_.emplace(*store_, kLease)};
  services_ = {GradingService(parts, 1), WorkerService(parts, 1)};
  services_[0].methods["CreateSubmission"] = Handle(parts, CreateSubmission);
  services_[0].methods["PutAssignment"] =
      Unary<v1::PutAssignmentRequest, v1::PutAssignmentResponse>(
          [parts](auto& call, const auto& request) { return PutAssignment(parts, call, request); });
  AddMarks(services_[0], parts);
  const CourseParts course = {parts, rosters_.emplace(*grading_)};
  AddRoster(services_[0], course);
  AddStudentsByRoster(services_[0], course);
  AddLinkMethods(services_[0], course);
  StartGrader();
}

void CourseTest::StartGrader(const GraderOptions& options) {
  grader_.emplace(*jobs_, *revisions_, pool_, options);
}

absl::Status CourseTest::Send(const Message& request, Message& reply, const std::string& link,
                              const std::stop_token& stop) {
  const std::string type(request.GetDescriptor()->name());
  const std::string method = type.substr(0, type.rfind("Request"));
  DirectCall call(
      request, reply,
      link.empty() ? Caller{"owner"} : Caller{"owner", Role::kStudent, assignment_of_links_, link},
      absl::FromUnixMillis(now_) - delay_, stop);
  for (const Service& service : services_) {
    const auto& handlers = link.empty() ? service.methods : service.for_students;
    if (handlers.contains(method)) return handlers.at(method)(call);
  }
  return absl::UnimplementedError(method);
}

v1::PutAssignmentResponse CourseTest::Put(int tests, const std::string& fields) {
  Advance(absl::Seconds(1));
  auto request = Parsed<v1::PutAssignmentRequest>(fields);
  for (int spells = 1; spells <= tests; ++spells) {
    v1::Case& test = *request.add_tests();
    test.set_name(absl::StrCat("t", spells));
    test.set_text(absl::StrCat("3 ", spells, "\n0 0 0\n0 0 0\n0 0 0\n",
                               absl::StrJoin(std::vector<std::string>(spells, "1 1"), "\n")));
  }
  return Call<v1::PutAssignmentResponse>(request).value();
}

absl::StatusOr<v1::CreateSubmissionResponse> CourseTest::TryHandIn(const std::string& student,
                                                                   const std::string& program,
                                                                   const std::string& fields,
                                                                   bool by_link) {
  Advance(absl::Seconds(1));
  auto request = Parsed<v1::CreateSubmissionRequest>(fields);
  request.set_student(student);
  v1::File& file = *request.add_files();
  file.set_name(program.starts_with("report") ? "report.txt" : "a.py");
  file.set_content(program);
  return Call<v1::CreateSubmissionResponse>(request, by_link ? student : "");
}

v1::Submission CourseTest::HandIn(const std::string& student, const std::string& program,
                                  const std::string& fields) {
  return TryHandIn(student, program, fields).value().submission();
}

absl::StatusOr<v1::UpdateStudentResponse> CourseTest::Decide(const std::string& student,
                                                             const std::string& decision) {
  Advance(absl::Seconds(1));
  v1::UpdateStudentRequest request;
  request.set_student(student);
  *request.mutable_decision() = Parsed<v1::Decision>(decision);
  return Call<v1::UpdateStudentResponse>(request);
}

void CourseTest::Rejudge(const std::string& student) {
  Advance(absl::Seconds(1));
  v1::RejudgeRequest request;
  request.set_student(student);
  ASSERT_EQ(Call<v1::RejudgeResponse>(request).status(), absl::OkStatus());
}

void CourseTest::RunJob(const ScriptedWorker& worker, const v1::Job& job) {
  v1::ListInputsRequest list;
  list.set_lease(job.lease());
  list.set_toolchain(worker.toolchain);
  v1::ReportAttemptsRequest report;
  report.set_lease(job.lease());
  report.set_toolchain(worker.toolchain);
  const std::string program = worker.compiles_nothing ? "broken" : job.files().rbegin()->content();
  while (report.outcome() == v1::ReportAttemptsRequest::OUTCOME_UNSPECIFIED) {
    const auto listed = Call<v1::ListInputsResponse>(list);
    if (!listed.ok()) return;
    report.clear_runs();
    if (worker.only_reports || listed->inputs().empty()) {
      report.set_outcome(worker.only_reports.value_or(v1::ReportAttemptsRequest::OUTCOME_FINISHED));
    } else {
      for (const auto& input : listed->inputs()) {
        report.add_runs()->set_input_id(input.id());
        *report.mutable_runs()->rbegin()->mutable_attempt() =
            ScriptedAttempt(program, input.text());
        ++runs_;
      }
    }
    if (!Call<v1::ReportAttemptsResponse>(report).ok()) return;
  }
}

bool CourseTest::WorkOnce(const ScriptedWorker& worker) {
  v1::ClaimSubmissionRequest claim;
  claim.set_worker(worker.name);
  claim.add_languages("python");
  const auto reply = Call<v1::ClaimSubmissionResponse>(claim).value();
  if (!reply.has_job()) return false;
  RunJob(worker, reply.job());
  Advance(absl::Seconds(1));  // Past the pause after a fault.
  return true;
}

int CourseTest::WorkAll(const ScriptedWorker& worker) {
  const int before = runs_;
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  for (auto jobs = jobs_->WatchWorkersJobs(); std::chrono::steady_clock::now() < end;) {
    if (WorkOnce(worker)) continue;
    if (Assignment().waiting_count() == 0) return runs_ - before;
    jobs.Wait(std::chrono::milliseconds(2));
  }
  ADD_FAILURE() << "the grading never ended: " << Rows();
  return -1;
}

v1::GetGradebookResponse CourseTest::Book(std::optional<int64_t> at) {
  v1::GetGradebookRequest request;
  if (at)
    *request.mutable_at() =
        Parsed<google::protobuf::Timestamp>(absl::StrCat("seconds: ", *at, " nanos: 999000000"));
  return Call<v1::GetGradebookResponse>(request).value();
}

std::string CourseTest::Rows(std::optional<int64_t> at) {
  std::vector<std::string> rows;
  const v1::GetGradebookResponse book = Book(at);
  for (const v1::Submission& row : book.rows()) {
    std::string mark = row.has_points() ? "review" : StateName(row.state());
    if (HasMark(row)) mark = PointsText(row.points()) + '/' + PointsText(row.max_points());
    rows.push_back(absl::StrCat(row.student(), " ", mark, " #", row.id()));
  }
  return absl::StrJoin(rows, ", ");
}

v1::Submission CourseTest::Row(const std::string& student) {
  v1::GetStudentRequest request;
  request.set_student(student);
  return Call<v1::GetStudentResponse>(request).value().row();
}

v1::Assignment CourseTest::Assignment() {
  return Call<v1::GetAssignmentResponse>(v1::GetAssignmentRequest()).value().assignment();
}

}  // namespace blizzard::service
