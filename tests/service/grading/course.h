#ifndef BLIZZARD_TESTS_SERVICE_GRADING_COURSE_H_
#define BLIZZARD_TESTS_SERVICE_GRADING_COURSE_H_

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/worker_service.pb.h"
#include "service/course/course_parts.h"
#include "service/grading/grading_service.h"
#include "service/jobs/grader.h"
#include "tests/service/store/fixture.h"

namespace blizzard::service {

// A message from its text format.
template <typename Message>
Message Parsed(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// The real handlers and the real Grader on a real database, with no transport between them and the
// test. The assignment is "w". Its test tM is an empty board with M spells, and so is worth 0.
//
// The test acts as the worker. For it, the program "passes K" is right up to tK, "loops from K"
// runs out of time from tK on, and "broken" does not compile. Anything may follow those words.
class CourseTest : public store::StoreTest {
 protected:
  struct ScriptedWorker {
    std::string name = "one";
    std::string toolchain = "usual";
    bool compiles_nothing = false;
    std::optional<v1::ReportAttemptsRequest::Outcome> only_reports;  // In place of any run.
  };

  void SetUp() override;
  void StartGrader(const GraderOptions& options = {});

  void UseLinksForTheWholeCourse() { assignment_of_links_.clear(); }

  // Calls the method that takes this type of request, as the staff or with a student's link.
  absl::Status Send(const google::protobuf::Message& request, google::protobuf::Message& reply,
                    const std::string& link = "", const std::stop_token& stop = {});

  template <typename Reply, typename Request>
  absl::StatusOr<Reply> Call(const Request& fields, const std::string& link = "") {
    Request request;
    request.CopyFrom(fields);
    if constexpr (requires { request.assignment_id(); }) request.set_assignment_id("w");
    Reply reply;
    RETURN_IF_ERROR(Send(request, reply, link));
    return reply;
  }

  // The texts are fields of the request, or of a Decision, in the text format. Each call takes a
  // second on the clock, and `now` is in seconds.
  int64_t now() const { return now_ / 1000; }
  v1::PutAssignmentResponse Put(int tests, const std::string& fields = "");
  absl::StatusOr<v1::CreateSubmissionResponse> TryHandIn(const std::string& student,
                                                         const std::string& program,
                                                         const std::string& fields = "",
                                                         bool by_link = false);
  v1::Submission HandIn(const std::string& student, const std::string& program,
                        const std::string& fields = "");
  absl::StatusOr<v1::UpdateStudentResponse> Decide(const std::string& student,
                                                   const std::string& decision);
  void Rejudge(const std::string& student = "");

  // Does one job, if there is one just now.
  bool WorkOnce(const ScriptedWorker& worker);

  // Until nothing waits. Returns how many runs it has made.
  int WorkAll(const ScriptedWorker& worker);
  int WorkAll() { return WorkAll({}); }

  v1::GetGradebookResponse Book(std::optional<int64_t> at = {});

  // "kim 2/3 #1, lee failed #2": the mark or else the state, and the submission that counts.
  std::string Rows(std::optional<int64_t> at = {});
  v1::Submission Row(const std::string& student);
  v1::Assignment Assignment();

  int runs_ = 0;
  absl::Duration delay_;  // How long each call has waited for its turn.
  std::optional<store::GradingStore> grading_;
  std::optional<store::JobQueue> jobs_;
  std::optional<RevisionCache> revisions_;
  std::optional<RosterCache> rosters_;
  ThreadPool pool_{2};
  std::vector<Service> services_;
  std::optional<Grader> grader_;

 private:
  std::string assignment_of_links_ = "w";
  void RunJob(const ScriptedWorker& worker, const v1::Job& job);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_TESTS_SERVICE_GRADING_COURSE_H_
