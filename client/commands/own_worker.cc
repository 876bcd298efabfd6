#include "client/commands/own_worker.h"

#include <utility>

#include "client/commands/solution_flags.h"
#include "client/rpc/grading_client.h"
#include "service/base/status_macros.h"

namespace blizzard::client {

OwnWorker::OwnWorker(const Connection& connection, std::unique_ptr<service::Toolchains> toolchains,
                     bool is_stored, const std::string& assignment_id)
    : toolchains_(std::move(toolchains)),
      worker_(connection.Telling({}), *toolchains_,
              {.languages = service::WorkerLanguages(),
               .reserved_only = assignment_id.empty(),
               .assignment_id = assignment_id,
               .gives_up = true,
               .keeps_builds = is_stored,
               .on_end = [this](const v1::Job* /*job*/, const absl::Status& status) {
                 NoteEnd(status);
               }}) {}

absl::StatusOr<std::unique_ptr<OwnWorker>> OwnWorker::ForDatabase(
    const Connection& connection, const ConnectionOptions& options,
    const std::string& assignment_id) {
  if (!options.database) return nullptr;
  const RunFlags usual;
  ASSIGN_OR_RETURN(service::Sandbox sandbox, MakeSandbox(usual, {}, options, {}));
  return std::make_unique<OwnWorker>(
      connection,
      std::make_unique<service::Toolchains>(std::move(sandbox), usual.jobs, /*trusted=*/true),
      /*is_stored=*/true, assignment_id);
}

absl::Status OwnWorker::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

void OwnWorker::NoteEnd(const absl::Status& status) {
  if (status.ok() || absl::IsAborted(status)) return;
  std::unique_lock lock(mutex_);
  fault_.Update(status);
  lock.unlock();
  stop_.request_stop();
}

absl::StatusOr<v1::Submission> AwaitAndTell(const Connection& connection,
                                            const v1::Submission& submission,
                                            const OwnWorker* worker, Console& console,
                                            const v1::CreateSubmissionRequest* hand_in) {
  const std::stop_token stop = worker != nullptr ? worker->stopped() : std::stop_token();
  absl::StatusOr<v1::Submission> ended =
      AwaitGrading(connection, submission, stop, [&](const std::string& note) {
        if (hand_in != nullptr)
          return connection.Call<v1::CreateSubmissionResponse>(*hand_in, stop).status();
        if (worker == nullptr)
          console.Say("waiting for " + submission.student() + "'s submission: " + note);
        return absl::OkStatus();
      });
  return !ended.ok() && stop.stop_requested() ? worker->fault() : ended;
}

}  // namespace blizzard::client
