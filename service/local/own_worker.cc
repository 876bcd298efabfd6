#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "blizzard/v1/worker_service.pb.h"
#include "proto/local.h"
#include "proto/rpc/connection.h"
#include "service/files/sent_files.h"
#include "service/input/case_file.h"
#include "service/input/finder.h"
#include "service/local/program.h"
#include "service/program/language.h"
#include "service/runner/sandbox.h"
#include "service/worker/grpc_calls.h"
#include "service/worker/toolchains.h"
#include "service/worker/worker.h"

namespace blizzard::service {
namespace {

class WorkerHere final : public OwnWorker {
 public:
  WorkerHere(const Connection& connection, std::optional<Sandbox> sandbox, const Options& options)
      : toolchains_(std::move(sandbox), JobsOf(options.place), /*trusted=*/true),
        worker_(CallsOver(connection.Telling({})), toolchains_,
                {.languages = WorkerLanguages(),
                 .reserved_only = !options.assignment_id,
                 .assignment_id = options.assignment_id.value_or(""),
                 .gives_up = true,
                 .keeps_builds = options.keeps_builds,
                 .on_end = [this](const v1::Job* /*job*/, const absl::Status& status) {
                   NoteEnd(status);
                 }}) {
    if (options.assignment_id) worker_.AwaitFirstClaim();
  }

  const std::string& name() const override { return worker_.name(); }
  bool lacked_a_toolchain() const override { return worker_.lacked_a_toolchain(); }
  std::stop_token stopped() const override { return stop_.get_token(); }

  absl::Status fault() const override {
    const std::lock_guard lock(mutex_);
    return fault_;
  }

 private:
  void NoteEnd(const absl::Status& status) {
    if (status.ok() || absl::IsAborted(status)) return;
    std::unique_lock lock(mutex_);
    fault_.Update(status);
    lock.unlock();
    stop_.request_stop();
  }

  std::stop_source stop_;
  mutable std::mutex mutex_;
  absl::Status fault_ ABSL_GUARDED_BY(mutex_);
  Toolchains toolchains_;
  Worker worker_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<OwnWorker>> StartOwnWorker(const Connection& connection,
                                                          const OwnWorker::Options& options) {
  if (options.place.no_sandbox)
    return std::make_unique<WorkerHere>(connection, std::nullopt, options);
  // The service will say what is wrong with the tests.
  CaseFiles tests = {.source = SentFiles::OnDisk(options.test_paths)};
  FindCaseFiles(tests, Roles::kByNameAlone, [](std::string_view) {}).IgnoreError();
  absl::StatusOr<Sandbox> sandbox = MakeSandbox(options.place, tests);
  if (sandbox.ok()) return std::make_unique<WorkerHere>(connection, *std::move(sandbox), options);
  if (options.test_paths.empty()) return sandbox.status();
  return absl::Status(
      sandbox.status().code(),
      std::string(sandbox.status().message()) +
          "; to run the submissions unconfined, with all of your rights, add --no-sandbox");
}

}  // namespace blizzard::service
