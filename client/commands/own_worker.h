#ifndef BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_
#define BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "client/rpc/connect.h"
#include "service/worker/worker.h"

namespace blizzard::client {

// A worker in this process. Unlike blizzard-worker, it ends the command at the first fault of the
// machine, since the user is there to mend it. A missing toolchain, or a run that the machine keeps
// spoiling, fails only the submissions that it concerns.
class OwnWorker {
 public:
  // It runs what is handed in with its name, or with `assignment_id` all that waits for that.
  OwnWorker(const Connection& connection, std::unique_ptr<service::Toolchains> toolchains,
            bool is_stored, const std::string& assignment_id = "");

  // With --db there is no other worker, so a command that waits needs one. Null with a server.
  static absl::StatusOr<std::unique_ptr<OwnWorker>> ForDatabase(
      const Connection& connection, const ConnectionOptions& options,
      const std::string& assignment_id = "");

  const std::string& name() const { return worker_.name(); }
  bool lacked_a_toolchain() const { return worker_.lacked_a_toolchain(); }

  // Is requested at a fault, which fault() then gives.
  std::stop_token stopped() const { return stop_.get_token(); }
  absl::Status fault() const;

 private:
  void NoteEnd(const absl::Status& status);

  std::stop_source stop_;
  mutable std::mutex mutex_;
  absl::Status fault_ ABSL_GUARDED_BY(mutex_);
  const std::unique_ptr<service::Toolchains> toolchains_;
  service::Worker worker_;
};

// Waits for grading to end. The user is told what holds it up.
class GradingWait {
 public:
  // A fault of `worker` ends the wait. It may be null. All must outlive this.
  //
  // If this process has been suspended, the server has opened its submissions to other workers, of
  // which there may be none. With the `hand_in` that reserved them, they are then taken back. If
  // one still lacks a worker, it is not for this one, and the wait ends without it.
  GradingWait(const Connection& connection, const OwnWorker* worker, Console& console,
              const v1::CreateSubmissionRequest* hand_in = nullptr);

  // Returns the submission with its result.
  absl::StatusOr<v1::Submission> ForSubmission(const v1::Submission& submission) const;

  // Returns the student's row under the newest revision, or nothing if they have none.
  absl::StatusOr<std::optional<v1::Submission>> ForRow(const std::string& id,
                                                       const std::string& student) const;

 private:
  // `read` waits up to so many seconds.
  absl::StatusOr<v1::Submission> Until(
      const std::function<absl::StatusOr<v1::Submission>(int)>& read) const;

  const Connection& connection_;
  const OwnWorker* const worker_;
  Console& console_;
  const v1::CreateSubmissionRequest* const hand_in_;
  const std::stop_token stop_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_
