#ifndef BLIZZARD_SERVICE_STORE_BATCHES_STORE_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_STORE_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <atomic>
#include <chrono>
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "proto/chunk.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/store/sql/change_signal.h"
#include "service/store/sql/database.h"
#include "service/store/sql/migrations.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// How callers name a batch. To any other owner, it does not exist.
struct BatchName {
  std::string owner;
  std::string id;
};

// The store's own number for a batch. Unlike an id it is never used again, so work
// on a deleted batch cannot land in its successor. Later batches have higher keys.
using BatchKey = int64_t;

// Where a batch stands in a listing, which goes from the highest down.
struct BatchPlace {
  int64_t created;  // Microseconds since 1970.
  BatchKey key;

  auto operator<=>(const BatchPlace&) const = default;
};

struct BatchPage {
  std::vector<v1::Batch> batches;
  std::optional<BatchPlace> next;  // What to pass as `before` for the next page, if there is one.
};

struct ResultQuery {
  std::optional<BatchKey> key;  // If set, NOT_FOUND unless the name still means this batch.
  int first_index = 0;
  int limit = 0;
  std::set<v1::Verdict> verdicts;  // Empty for all.
  bool include_pending = false;    // Otherwise the page stops before the first waiting case.
  std::string name_contains;
};

struct ResultPage {
  BatchKey key;
  v1::Batch batch;
  Results results;
  int next_index;  // Where the next page starts.
  bool last;       // No later page could hold more.
};

// As the server's flags --owner-quota and --student-quota. disk_use.cc has the defaults.
struct Quotas {
  std::optional<int64_t> owner_bytes;
  std::optional<int64_t> student_bytes;
  bool has_many_owners = false;  // If not, an owner has no quota by default.
};

struct StoreOptions {
  // Submit refuses to take one owner's waiting cases past this.
  int64_t max_waiting = 1'000'000;

  // Open succeeds even if the database is not answering, and leaves the rest to Probe.
  bool open_while_down = false;

  std::function<absl::Time()> clock = absl::Now;

  Quotas quotas;
};

// Batches with their cases and results, on any Database. The classes for the other tables share
// its transactions: ChunkQueue, GradingStore, JobQueue and Uploads.
//
// Thread-safe. Every method is atomic, may fail as database.h describes, and is
// safe to repeat after any failure. Arguments must be within the schema's limits.
// Those that take a BatchName give NOT_FOUND if there is no such batch.
class Store {
 public:
  // Creates or migrates the tables.
  static absl::StatusOr<std::unique_ptr<Store>> Open(std::unique_ptr<Database> database,
                                                     StoreOptions options = {});

  // Sees whether the database answers, and still has this server's schema. From a failure
  // until the next success, every other method fails at once. For one thread only.
  absl::Status Probe();

  // OK, or else UNAVAILABLE with what the last probe found.
  absl::Status health() const;

  // The same, or RESOURCE_EXHAUSTED if the disk has no room for a request of the largest size.
  // That stops no method.
  absl::Status CheckTakesWork();

  // These wake when a transaction announces the topic, and on a change to one batch.
  ChangeSignal::Subscription Watch(const std::string& topic) { return {changes_, topic}; }
  ChangeSignal::Subscription WatchBatch(const BatchName& name);

  // Wakes every subscription, so that calls which wait look at whether they should end.
  void WakeAll() { changes_.NotifyAll(); }

  // Waits up to `limit` for other servers' changes, and passes them on to those subscriptions. An
  // error wakes them all. For one thread only.
  absl::Status RelayChanges(std::chrono::milliseconds limit, const std::stop_token& stop = {});

  // submit.cc. As BatchService.SubmitCases; the request's own batch id is ignored. Given the
  // `results` of its cases, it stores those in place of queueing the cases, and on success leaves
  // in `results` only the ones that were new.
  absl::StatusOr<v1::Batch> Submit(const BatchName& name, const v1::SubmitCasesRequest& request,
                                   Results* results = nullptr);

  // store.cc.
  absl::StatusOr<v1::Batch> GetBatch(const BatchName& name);

  // batch_index.cc. As BatchService.ListBatches, but only the filters come from `filter`.
  absl::StatusOr<BatchPage> ListBatches(const std::string& owner,
                                        const v1::ListBatchesRequest& filter,
                                        std::optional<BatchPlace> before, int limit);

  // results.cc. GetResult ignores the request's own batch id.
  absl::StatusOr<v1::GetCaseResultResponse> GetResult(const BatchName& name,
                                                      const v1::GetCaseResultRequest& request);
  absl::StatusOr<ResultPage> ListResults(const BatchName& name, const ResultQuery& query);

  // The cases as they were submitted, from `index` to the end of the chunk that holds it.
  absl::StatusOr<Cases> ReadCases(const BatchName& name, int index);

  // As GetBatchResponse.superseded_by.
  absl::StatusOr<std::optional<std::string>> SupersededBy(const std::string& owner,
                                                          const v1::Batch& batch);

  // Gives checksums to some rows from before schema version 2. False if it found none, or no room.
  absl::StatusOr<bool> AddChecksums();

  // removal.cc.
  absl::StatusOr<v1::Batch> Cancel(const BatchName& name);

  // Hides a batch and frees its id at once; Purge frees its space. False if there is none.
  absl::StatusOr<bool> Delete(const BatchName& name);

  // Frees some of the space of deleted batches, assignments and uploads, little enough not to hold
  // up other writers. False if there was none.
  absl::StatusOr<bool> Purge();

  // Deletes some batches that ended more than `age` ago, and cancels some open ones
  // that have been idle that long. An assignment goes as a whole, with its batches, once it has
  // been idle that long. False if there were none.
  absl::StatusOr<bool> Expire(absl::Duration age);

  // These are as Transact, but fail at once during an outage.
  template <typename Body>
  std::invoke_result_t<Body, Transaction&> Read(Body body) {
    return IfHealthy(Access::kRead, std::move(body));
  }
  template <typename Body>
  std::invoke_result_t<Body, Transaction&> Write(Body body) {
    return IfHealthy(Access::kWrite, std::move(body));
  }

  // For a write that must succeed on a full disk, such as a deletion.
  template <typename Body>
  std::invoke_result_t<Body, Transaction&> WriteUsingReserve(Body body) {
    return IfHealthy(Access::kWriteUsingReserve, std::move(body));
  }

  // Has Purge wipe them from the database's log, as it does with the rows that it deletes itself.
  void NoteRowsDeleted() { may_shrink_ = true; }

  const Quotas& quotas() const { return quotas_; }

 private:
  Store(std::unique_ptr<Database> database, StoreOptions options);

  // The disk space that a case's result can need. A long row takes a page of its own.
  static constexpr int64_t kRoomForResult = kMaxResultBytes + 1200;

  template <typename Body>
  std::invoke_result_t<Body, Transaction&> IfHealthy(Access access, Body body) {
    RETURN_IF_ERROR(health());
    std::vector<std::string> topics;
    auto result = Transact(*database_, access, [&](Transaction& transaction) {
      transaction.set_clock(clock_);
      auto outcome = body(transaction);
      topics = transaction.announced();
      return outcome;
    });
    // Also after an error, which may be a commit whose reply was lost.
    for (const std::string& topic : topics) changes_.Notify(topic);
    return result;
  }

  const std::unique_ptr<Database> database_;
  const std::vector<Migration> migrations_;
  const int64_t max_waiting_;
  const std::function<absl::Time()> clock_;
  const Quotas quotas_;
  ChangeSignal changes_;
  std::atomic<bool> may_shrink_ = true;  // Rows have been purged since the database last shrank.

  bool migrated_ = false;  // Belongs to the thread that probes.
  mutable std::mutex health_mutex_;
  absl::Status health_ ABSL_GUARDED_BY(health_mutex_);
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_STORE_H_
