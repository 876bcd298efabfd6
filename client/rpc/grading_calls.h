#ifndef BLIZZARD_CLIENT_RPC_GRADING_CALLS_H_
#define BLIZZARD_CLIENT_RPC_GRADING_CALLS_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "proto/local.h"
#include "proto/rpc/connection.h"

namespace blizzard::client {

absl::StatusOr<v1::Assignment> GetAssignment(const Connection& connection, const std::string& id);

// False too if the server cannot tell.
bool IsAssignment(const Connection& connection, const std::string& id);

// NOT_FOUND if nobody of that name has a submission or a decision. Waits up to `wait_seconds` for
// their mark to be settled.
absl::StatusOr<v1::GetStudentResponse> GetStudent(const Connection& connection,
                                                  const std::string& id, const std::string& student,
                                                  int wait_seconds = 0,
                                                  const std::stop_token& stop = {});

// With --db there is no other worker, so a command that waits needs one. Null with a server.
// `assignment_id` is as in OwnWorker::Options.
absl::StatusOr<std::unique_ptr<OwnWorker>> WorkerForDatabase(
    const Connection& connection, const ServiceOptions& where,
    const std::optional<std::string>& assignment_id = std::nullopt);

// Waits for grading to end. The user is told what holds it up.
struct GradingWait {
  const Connection& connection;
  const OwnWorker* worker;  // Its fault ends the wait. It may be null.
  Console& console;

  // If this process has been suspended, the server has opened its submissions to other workers, of
  // which there may be none. This hands a student's in again, which takes it back. If it still
  // lacks a worker, it is not for this one, and the wait ends without it. May be unset.
  std::function<absl::Status(const std::string& student)> take_back;

  // Returns the submission with its result.
  absl::StatusOr<v1::Submission> ForSubmission(const std::string& id,
                                               const std::string& submission_id) const;

  // Returns the student's row under the newest revision, which is empty if they have none.
  absl::StatusOr<v1::Submission> ForRow(const std::string& id, const std::string& student) const;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_GRADING_CALLS_H_
