#include "client/rpc/grading_calls.h"

#include <utility>

#include "proto/hand_in.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// `read` waits up to so many seconds.
absl::StatusOr<v1::Submission> Settled(
    const GradingWait& wait,
    const std::function<absl::StatusOr<v1::Submission>(int, const std::stop_token&)>& read) {
  const auto& [connection, worker, console, take_back] = wait;
  const std::stop_token stop = worker != nullptr ? worker->stopped() : std::stop_token();
  for (std::string told;;) {
    absl::StatusOr<v1::Submission> now = read(1, stop);
    const bool is_held_up = now.ok() && IsWaiting(*now) &&
                            std::exchange(told, now->note()) != now->note() && !told.empty();
    if (is_held_up && worker == nullptr)
      console.Say("waiting for " + now->student() + "'s submission: " + told);
    if (is_held_up && worker != nullptr && take_back) {
      const absl::Status taken = take_back(now->student());
      now = taken.ok() ? read(0, stop) : taken;
      if (now.ok() && now->lacks_worker()) return now;
    }
    if (!now.ok())
      return worker != nullptr && stop.stop_requested() ? worker->fault() : now.status();
    if (!IsWaiting(*now)) return now;
  }
}

}  // namespace

absl::StatusOr<v1::Assignment> GetAssignment(const Connection& connection, const std::string& id) {
  v1::GetAssignmentRequest request;
  request.set_assignment_id(id);
  ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::GetAssignment, request));
  return reply.assignment();
}

bool IsAssignment(const Connection& connection, const std::string& id) {
  const absl::Status status = GetAssignment(connection, id).status();
  return status.ok() || absl::IsDataLoss(status);
}

absl::StatusOr<v1::GetStudentResponse> GetStudent(const Connection& connection,
                                                  const std::string& id, const std::string& student,
                                                  int wait_seconds, const std::stop_token& stop) {
  v1::GetStudentRequest request;
  request.set_assignment_id(id);
  request.set_student(student);
  request.mutable_wait()->set_seconds(wait_seconds);
  return connection.Call(&GradingStub::GetStudent, request, stop);
}

absl::StatusOr<std::unique_ptr<OwnWorker>> WorkerForDatabase(
    const Connection& connection, const ServiceOptions& where,
    const std::optional<std::string>& assignment_id) {
  if (!where.database) return nullptr;
  ASSIGN_OR_RETURN(const LocalWork* const local, Local());
  return local->start_worker(
      connection, {.place = {.secrets = where.secrets()}, .assignment_id = assignment_id});
}

absl::StatusOr<v1::Submission> GradingWait::ForSubmission(const std::string& id,
                                                          const std::string& submission_id) const {
  return Settled(*this,
                 [&](int seconds, const std::stop_token& stop) -> absl::StatusOr<v1::Submission> {
                   v1::GetSubmissionRequest request;
                   request.set_assignment_id(id);
                   request.set_submission_id(submission_id);
                   request.mutable_wait()->set_seconds(seconds);
                   ASSIGN_OR_RETURN(const auto reply,
                                    connection.Call(&GradingStub::GetSubmission, request, stop));
                   return reply.submission();
                 });
}

absl::StatusOr<v1::Submission> GradingWait::ForRow(const std::string& id,
                                                   const std::string& student) const {
  return Settled(
      *this, [&](int seconds, const std::stop_token& stop) -> absl::StatusOr<v1::Submission> {
        ASSIGN_OR_RETURN(const auto reply, GetStudent(connection, id, student, seconds, stop));
        return reply.row();
      });
}

}  // namespace blizzard::client
