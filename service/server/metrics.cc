#include "service/server/metrics.h"

#include <absl/strings/str_cat.h>

#include <exception>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

using prometheus::MetricType;

// The figures that are read when they are asked for.
class Readings final : public prometheus::Collectable {
 public:
  Readings(const ThreadPool& pool, Backend& backend) : pool_(pool), backend_(backend) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    const auto add = [&](const char* name, const char* help, double value,
                         MetricType type = MetricType::Gauge) {
      families.push_back({name, help, type, {{.counter = {value}, .gauge = {value}}}});
    };
    const ThreadPool::Load load = pool_.load();
    add("blizzard_workers", "Threads that judge.", load.threads);
    add("blizzard_busy_workers", "Threads that are judging now.", load.busy_threads);
    add("blizzard_worker_busy_seconds_total", "Time that threads have spent judging.",
        load.busy_time.count(), MetricType::Counter);

    const absl::StatusOr<store::QueueSize> queue = store::ChunkQueue(backend_.store()).Measure();
    add("blizzard_database_up", "Whether the database answers.", queue.ok() ? 1 : 0);
    if (!queue.ok()) return families;
    add("blizzard_queue_cases", "Stored cases not yet judged, by any replica.", queue->cases);
    add("blizzard_queue_chunks", "The chunks that hold those cases.", queue->chunks);
    add("blizzard_queue_age_seconds", "How long the oldest of them has waited.",
        absl::ToDoubleSeconds(queue->age));
    const absl::StatusOr<store::JobCounts> jobs = backend_.jobs().CountJobs();
    if (!jobs.ok()) return families;
    add("blizzard_queue_submissions", "Submissions not yet graded, by any replica.", jobs->waiting);
    add("blizzard_running_submissions", "Those that a worker has now.", jobs->running);
    add("blizzard_queue_submission_age_seconds", "How long the oldest of them has waited.",
        absl::ToDoubleSeconds(jobs->age));
    add("blizzard_connected_workers", "Programs that run submissions, and have called lately.",
        jobs->workers);
    return families;
  }

 private:
  const ThreadPool& pool_;
  Backend& backend_;
};

}  // namespace

Metrics::Metrics(const Endpoint& endpoint, const ThreadPool& pool, Backend& backend)
    : endpoint_(endpoint),
      readings_(std::make_shared<Readings>(pool, backend)),
      calls_(prometheus::BuildCounter()
                 .Name("blizzard_rpcs_total")
                 .Help("Calls that have ended.")
                 .Register(*registry_)),
      latency_(prometheus::BuildHistogram()
                   .Name("blizzard_rpc_duration_seconds")
                   .Help("How long calls have lasted.")
                   .Register(*registry_)),
      exposer_(endpoint.ToString()) {
  auto& cases = prometheus::BuildCounter()
                    .Name("blizzard_cases_total")
                    .Help("Cases that this server has judged.")
                    .Register(*registry_);
  for (const v1::Verdict verdict : AllVerdicts()) {
    if (verdict == v1::VERDICT_PENDING || verdict == v1::VERDICT_CANCELLED) continue;
    cases_[verdict] = &cases.Add({{"verdict", VerdictName(verdict)}});
  }
  exposer_.RegisterCollectable(registry_);
  exposer_.RegisterCollectable(readings_);
  endpoint_.port = exposer_.GetListeningPorts().at(0);
}

void Metrics::CountCases(const Results& results) {
  for (const v1::CaseResult& result : results) {
    if (prometheus::Counter* const counter = cases_.at(result.verdict())) counter->Increment();
  }
}

void Metrics::CountCall(const CallRecord& call) {
  static const prometheus::Histogram::BucketBoundaries kSeconds = {
      0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120};
  calls_.Add({{"method", call.method}, {"code", absl::StatusCodeToString(call.status.code())}})
      .Increment();
  latency_.Add({{"method", call.method}}, kSeconds).Observe(call.time.count());
}

absl::StatusOr<std::unique_ptr<Metrics>> Metrics::Start(const std::string& address,
                                                        const ThreadPool& pool, Backend& backend) {
  ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, Resolve(address));
  std::string why;
  for (const Endpoint& endpoint : endpoints) {
    try {
      return std::unique_ptr<Metrics>(new Metrics(endpoint, pool, backend));
    } catch (const std::exception& failure) {
      why = failure.what();
    }
  }
  return absl::UnavailableError(absl::StrCat("cannot serve metrics on ", address, ": ", why));
}

}  // namespace blizzard::service
