#ifndef BLIZZARD_SERVICE_SERVER_METRICS_H_
#define BLIZZARD_SERVICE_SERVER_METRICS_H_

#include <absl/status/statusor.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <array>
#include <memory>
#include <string>

#include "proto/chunk.h"
#include "proto/rpc/address.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/host.h"
#include "service/server/backend.h"

namespace blizzard::service {

// Serves the server's figures to Prometheus, at /metrics. They name no owner or batch.
// Thread-safe.
class Metrics {
 public:
  // `pool` and `backend` must outlive it.
  static absl::StatusOr<std::unique_ptr<Metrics>> Start(const std::string& address,
                                                        const ThreadPool& pool, Backend& backend);

  // HOST:PORT, with the port that was bound.
  std::string address() const { return endpoint_.ToString(); }

  void CountCases(const Results& results);
  void CountCall(const CallRecord& call);

 private:
  // Throws if it cannot listen.
  Metrics(const Endpoint& endpoint, const ThreadPool& pool, Backend& backend);

  Endpoint endpoint_;
  const std::shared_ptr<prometheus::Collectable> readings_;
  const std::shared_ptr<prometheus::Registry> registry_ = std::make_shared<prometheus::Registry>();
  std::array<prometheus::Counter*, v1::Verdict_ARRAYSIZE> cases_ = {};
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& latency_;
  prometheus::Exposer exposer_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_METRICS_H_
