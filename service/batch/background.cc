#include "service/batch/background.h"

#include "blizzard/codes.h"
#include "engine/text/counted.h"
#include "proto/conversions.h"
#include "service/base/log.h"
#include "service/batch/trouble.h"

namespace blizzard::service {
namespace {

void LogChunk(Level level, const char* event, const store::LeasedChunk& lease,
              const LogField& detail) {
  Log(level, event,
      {{"batch", lease.name.id},
       {"owner", lease.name.owner},
       {"first_index", lease.first_index},
       {"cases", lease.case_count},
       detail});
}

}  // namespace

Background::Background(store::Store& store, ThreadPool& pool, const BackgroundOptions& options)
    : store_(store), queue_(store), pool_(pool), options_(options) {
  for (int i = 0; i < options.count; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { JudgeQueue(stop); });
  }
  threads_.emplace_back([this](const std::stop_token& stop) { Sweep(stop); });
  threads_.emplace_back([this](const std::stop_token& stop) { Probe(stop); });
  threads_.emplace_back([this](const std::stop_token& stop) { Relay(stop); });
}

Background::~Background() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void Background::JudgeQueue(const std::stop_token& stop) {
  WorkThroughQueue(
      "working on the queue", queue_.Watch(), [this] { return queue_.Claim(options_.lease); },
      [&](const store::LeasedChunk& lease) { return JudgeChunk(lease, stop); }, stop);
}

absl::Status Background::JudgeChunk(const store::LeasedChunk& lease, const std::stop_token& stop) {
  const auto fail = [&](const std::string& why) {
    LogChunk(Level::kError, "chunk failed", lease, {"error", why});
    const v1::Diagnostic error = ToProto({.code = codes::kJudgeFailed, .message = why});
    return RetryWrite([&] { return queue_.Fail(lease, error); }, stop).status();
  };
  if (lease.times_leased > options_.max_leases) {
    return fail("judging was started " + Counted(options_.max_leases, "time") +
                " and never finished");
  }
  if (lease.times_leased > 1) {
    LogChunk(Level::kWarning, "chunk taken over", lease, {"times_leased", lease.times_leased});
  }
  const absl::StatusOr<Cases> cases = queue_.LoadCases(lease);
  if (absl::IsNotFound(cases.status())) return absl::OkStatus();
  if (absl::IsDataLoss(cases.status())) return fail(std::string(cases.status().message()));
  RETURN_IF_ERROR(cases.status());

  // Not cut short by a stop, since other replicas would have to wait out the lease.
  const Results results = *JudgeCases(pool_, *cases, lease.first_index, [] { return false; });
  const absl::StatusOr<bool> recorded =
      RetryWrite([&] { return queue_.Complete(lease, results); }, stop);
  if (recorded.value_or(false) && options_.on_recorded) options_.on_recorded(results);
  return recorded.status();
}

void Background::Sweep(const std::stop_token& stop) {
  TroubleLog log("clearing away batches");
  while (!stop.stop_requested()) {
    absl::StatusOr<bool> worked = store_.Purge();
    if (worked.ok() && !*worked && options_.retention) worked = store_.Expire(*options_.retention);
    if (worked.ok() && !*worked) worked = store_.AddChecksums();
    if (!log.Check(worked.status()) || !*worked) Pause(stop);
  }
}

void Background::Probe(const std::stop_token& stop) {
  TroubleLog log("reaching the database");
  TroubleLog disk_log("finding room on the disk");
  for (bool was_healthy = log.Check(store_.health()); !stop.stop_requested(); Pause(stop)) {
    const bool healthy = log.Check(store_.Probe()) && disk_log.Check(store_.CheckTakesWork());
    if (healthy != std::exchange(was_healthy, healthy) && options_.on_health) {
      options_.on_health(healthy);
    }
  }
}

void Background::Relay(const std::stop_token& stop) {
  TroubleLog log("listening for other replicas' changes");
  while (!stop.stop_requested()) {
    if (!log.Check(store_.RelayChanges(kPause, stop))) Pause(stop);
  }
}

}  // namespace blizzard::service
