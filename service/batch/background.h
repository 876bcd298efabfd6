#ifndef BLIZZARD_SERVICE_BATCH_BACKGROUND_H_
#define BLIZZARD_SERVICE_BATCH_BACKGROUND_H_

#include <absl/time/time.h>

#include <functional>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"
#include "service/store/batches/chunk_queue.h"

namespace blizzard::service {

struct BackgroundOptions {
  // With two, one can wait on the database while the pool judges for the other.
  int count = 2;

  // Far longer than the slowest chunk takes, which is about a second.
  absl::Duration lease = absl::Seconds(10);

  // A chunk that has been started this often without finishing may be what kills
  // the server, so it is failed.
  int max_leases = 20;

  // If set, batches are deleted this long after they end.
  std::optional<absl::Duration> retention;

  // Sees each chunk's results, if they were the ones that were recorded.
  ResultObserver on_recorded;

  // If set, is told whenever the database stops or starts answering, or having room.
  std::function<void(bool healthy)> on_health;
};

// The threads that work through the store's queue, one that clears away deleted and
// expired batches, one that probes the database, and one that listens to it for other replicas'
// changes. They keep retrying if the database fails.
// Destroying this stops them, once they have finished the chunks that they hold.
class Background {
 public:
  // `store` and `pool` must outlive it.
  Background(store::Store& store, ThreadPool& pool, const BackgroundOptions& options);
  ~Background();

 private:
  void JudgeQueue(const std::stop_token& stop);
  absl::Status JudgeChunk(const store::LeasedChunk& lease, const std::stop_token& stop);
  void Sweep(const std::stop_token& stop);
  void Probe(const std::stop_token& stop);
  void Relay(const std::stop_token& stop);

  store::Store& store_;
  store::ChunkQueue queue_;
  ThreadPool& pool_;
  const BackgroundOptions options_;
  std::vector<std::jthread> threads_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_BACKGROUND_H_
