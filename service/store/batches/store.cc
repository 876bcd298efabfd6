#include "service/store/batches/store.h"

#include <absl/strings/str_cat.h>

#include "service/store/batches/batch_row.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/schema.h"

namespace blizzard::store {

Store::Store(std::unique_ptr<Database> database, StoreOptions options)
    : database_(std::move(database)),
      migrations_(Migrations(database_->dialect())),
      max_waiting_(options.max_waiting),
      clock_(std::move(options.clock)),
      quotas_(options.quotas) {}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(std::unique_ptr<Database> database,
                                                   StoreOptions options) {
  const bool may_be_down = options.open_while_down;
  std::unique_ptr<Store> store(new Store(std::move(database), std::move(options)));
  absl::Status found = store->Probe();
  if (!found.ok() && !(may_be_down && absl::IsUnavailable(found))) return found;
  if (store->database_->exclusive()) {
    // Whoever held a lease is gone. If this fails, as on a full disk, the leases
    // run out by themselves, and reads should work meanwhile.
    const auto free_leases = [](Transaction& transaction) {
      transaction.Run("UPDATE queue SET leased_until = 0 WHERE leased_until > 0");
      transaction.Run("UPDATE jobs SET leased_until = 0 WHERE queue = ?1 AND leased_until > 0",
                      {kServersQueue});
      return absl::OkStatus();
    };
    store->Write(free_leases).IgnoreError();
  }
  return store;
}

absl::Status Store::Probe() {
  // Only the first time may it write: a database that turns blank later is being restored.
  absl::Status found = (migrated_ ? CheckVersion : Migrate)(*database_, migrations_);
  migrated_ = migrated_ || found.ok();
  const std::lock_guard lock(health_mutex_);
  if (!found.ok()) changes_.NotifyAll();  // So that calls do not wait through an outage.
  health_ =
      found.ok() || absl::IsUnavailable(found)
          ? found
          : absl::UnavailableError(absl::StrCat("cannot use the database: ", found.message()));
  return found;
}

absl::Status Store::health() const {
  const std::lock_guard lock(health_mutex_);
  return health_;
}

absl::Status Store::CheckTakesWork() {
  if (!database_->exclusive()) return health();  // Only a file's room is known.
  return Read([](Transaction& transaction) { return RequireRoom(transaction, kMaxMessageBytes); });
}

ChangeSignal::Subscription Store::WatchBatch(const BatchName& name) {
  return {changes_, TopicOf(name)};
}

absl::Status Store::RelayChanges(std::chrono::milliseconds limit, const std::stop_token& stop) {
  const absl::StatusOr<std::vector<std::string>> topics = database_->Listen(limit, stop);
  for (const std::string& topic : topics.value_or(std::vector<std::string>{kAllTopics})) {
    topic == kAllTopics ? changes_.NotifyAll() : changes_.Notify(topic);
  }
  return topics.status();
}

absl::StatusOr<v1::Batch> Store::GetBatch(const BatchName& name) {
  return Read([&](Transaction& transaction) -> absl::StatusOr<v1::Batch> {
    std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row) return NoSuchBatch(name);
    return std::move(row->batch);
  });
}

}  // namespace blizzard::store
