#ifndef BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_
#define BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "client/rpc/connect.h"
#include "service/worker/worker.h"

namespace blizzard::client {

// A worker in this process. Unlike blizzard-worker, it ends the command at the first fault of the
// machine, since the user is there to mend it. A missing toolchain fails only the submissions that
// need it.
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
  bool lacked_a_toolchain() const { return worker_.has_given_up(); }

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

// As AwaitGrading, but the user is told what holds the submission up, and a fault of `worker` ends
// the wait. That may be null.
//
// If this process has been suspended, the server has opened its submissions to other workers, of
// which there may be none. With the `hand_in` that reserved it, the submission is then taken back.
absl::StatusOr<v1::Submission> AwaitAndTell(const Connection& connection,
                                            const v1::Submission& submission,
                                            const OwnWorker* worker, Console& console,
                                            const v1::CreateSubmissionRequest* hand_in = nullptr);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_OWN_WORKER_H_
