#include "client/commands/own_worker.h"

#include <utility>

#include "client/commands/solution_flags.h"
#include "client/rpc/grading_client.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {

OwnWorker::OwnWorker(const Connection& connection, std::unique_ptr<service::Toolchains> toolchains,
                     bool is_stored, const std::string& assignment_id)
    : toolchains_(std::move(toolchains)),
      worker_(service::ServerCalls(std::bind_front(&Connection::Send, connection.Telling({}))),
              *toolchains_,
              {.languages = service::WorkerLanguages(),
               .reserved_only = assignment_id.empty(),
               .assignment_id = assignment_id,
               .gives_up = true,
               .keeps_builds = is_stored,
               .on_end = [this](const v1::Job* /*job*/, const absl::Status& status) {
                 NoteEnd(status);
               }}) {
  if (!assignment_id.empty()) worker_.AwaitFirstClaim();
}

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

GradingWait::GradingWait(const Connection& connection, const OwnWorker* worker, Console& console,
                         const v1::CreateSubmissionRequest* hand_in)
    : connection_(connection),
      worker_(worker),
      console_(console),
      hand_in_(worker != nullptr ? hand_in : nullptr),
      stop_(worker != nullptr ? worker->stopped() : std::stop_token()) {}

absl::StatusOr<v1::Submission> GradingWait::Until(
    const std::function<absl::StatusOr<v1::Submission>(int)>& read) const {
  const auto explained = [this](const absl::Status& error) {
    return stop_.stop_requested() ? worker_->fault() : error;
  };
  for (std::string told;;) {
    absl::StatusOr<v1::Submission> now = read(1);
    if (!now.ok()) return explained(now.status());
    if (!IsWaiting(*now)) return now;
    const bool is_news = std::exchange(told, now->note()) != now->note();
    if (!is_news || told.empty()) continue;
    if (worker_ == nullptr)
      console_.Say("waiting for " + now->student() + "'s submission: " + told);
    if (hand_in_ == nullptr) continue;
    const absl::Status taken =
        connection_.Call<v1::CreateSubmissionResponse>(*hand_in_, stop_).status();
    now = taken.ok() ? read(0) : taken;
    if (!now.ok()) return explained(now.status());
    if (now->lacks_worker()) return now;
  }
}

absl::StatusOr<v1::Submission> GradingWait::ForSubmission(const v1::Submission& submission) const {
  return Until([&](int seconds) -> absl::StatusOr<v1::Submission> {
    v1::GetSubmissionRequest request;
    request.set_assignment_id(submission.assignment_id());
    request.set_submission_id(submission.id());
    request.mutable_wait()->set_seconds(seconds);
    ASSIGN_OR_RETURN(const auto reply, connection_.Call<v1::GetSubmissionResponse>(request, stop_));
    return reply.submission();
  });
}

absl::StatusOr<std::optional<v1::Submission>> GradingWait::ForRow(
    const std::string& id, const std::string& student) const {
  ASSIGN_OR_RETURN(v1::Submission row, Until([&](int seconds) -> absl::StatusOr<v1::Submission> {
                     ASSIGN_OR_RETURN(const auto reply,
                                      GetStudent(connection_, id, student, seconds, stop_));
                     return reply.row();
                   }));
  return row.student().empty() ? std::nullopt : std::optional(std::move(row));
}

}  // namespace blizzard::client
