#ifndef BLIZZARD_SERVICE_STORE_SQL_DATABASE_H_
#define BLIZZARD_SERVICE_STORE_SQL_DATABASE_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace blizzard::store {

// One row of a statement's result, whose columns are read by name. Text and blobs are both strings.
//
// A column that may be NULL must be read as optional. Reading a NULL as a plain value, a value as
// the wrong type, or a column that is not there, is an error. It fails the row's Transaction.
class Row {
 public:
  using Field = std::variant<std::monostate, int64_t, std::string>;

  // What the rows of one result share. A Transaction makes `status` its own.
  struct Columns {
    std::vector<std::string> names;
    std::shared_ptr<absl::Status> status = std::make_shared<absl::Status>();
  };

  Row(std::shared_ptr<Columns> columns, std::vector<Field> fields)
      : columns_(std::move(columns)), fields_(std::move(fields)) {}

  int64_t Int64(std::string_view name) const { return Get<int64_t>(name); }
  int Int(std::string_view name) const { return static_cast<int>(Int64(name)); }
  const std::string& String(std::string_view name) const { return Get<std::string>(name); }

  template <typename T>
  std::optional<T> Optional(std::string_view name) const {
    const Field* const field = Find(name);
    if (field != nullptr && std::holds_alternative<std::monostate>(*field)) return std::nullopt;
    return Get<T>(name);
  }

  Columns& columns() const { return *columns_; }

 private:
  const Field* Find(std::string_view name) const {
    const size_t index = std::ranges::find(columns_->names, name) - columns_->names.begin();
    return index < fields_.size() ? &fields_[index] : nullptr;
  }

  template <typename T>
  const T& Get(std::string_view name) const {
    static const T kAfterError = {};
    const Field* const field = Find(name);
    if (const T* const value = std::get_if<T>(field)) return *value;
    const std::string column = "the database's column " + std::string(name);
    columns_->status->Update(field == nullptr
                                 ? absl::InternalError(column + " was not selected")
                                 : absl::DataLossError(column + " is NULL or of the wrong type"));
    return kAfterError;
  }

  std::shared_ptr<Columns> columns_;
  std::vector<Field> fields_;
};

using Rows = std::vector<Row>;

// The thin layer between the store and a SQL database. Faults enter tests here.

// The layer's errors: a full disk, damage, a temporary outage, and a bug in our own SQL.
inline absl::Status FullDisk() {
  return absl::ResourceExhaustedError("the database's disk is full");
}
inline absl::Status Damaged(const std::string& why) {
  return absl::DataLossError("the database is damaged: " + why);
}
inline absl::Status ChangedSinceStored(const std::string& what) {
  return Damaged(what + " has changed since it was stored");
}
inline absl::Status NotAnswering(const std::string& why) {
  return absl::UnavailableError("the database is not answering: " + why);
}
inline absl::Status Refused(const std::string& why) {
  return absl::InternalError("the database refused a statement: " + why);
}

struct Blob {
  std::string_view bytes;
};

// A parameter: an integer, text or bytes.
using Value = std::variant<int64_t, std::string_view, Blob>;

// One thread's use of the database. Destroying it rolls back an open transaction.
class Connection {
 public:
  virtual ~Connection() = default;

  // Runs one statement, whose parameters are ?1, ?2 and so on.
  virtual absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) = 0;

  // How many more bytes the database may hold, which is negative if it has taken some of the disk's
  // reserve. Nothing if that is not known.
  virtual absl::StatusOr<std::optional<int64_t>> Room() = 0;
};

// The words in which databases differ.
struct Dialect {
  std::string_view begin_read;  // Gives one snapshot for the whole transaction.
  std::string_view begin_write;

  // All three are empty if `begin_write` excludes other writers, in any process.
  std::string_view for_update;  // Ends a SELECT.
  std::string_view
      for_update_skip_locked;    // The same, but passes over rows that others have locked.
  std::string_view lock_schema;  // A statement that excludes other migrations.

  std::string_view notify;  // Gives ?1 to every server's Listen at the commit. Empty if exclusive.

  std::string_view list_tables;  // Gives each one's `name`.
  std::string_view key_type;     // A generated primary key that is never used twice.
  std::string_view blob_type;
  std::string_view clustered;      // Ends a CREATE TABLE whose rows should lie in key order.
  std::string_view name_contains;  // Whether the blob `name` has the blob ?5 in it.
  bool compresses_blobs;
};

enum class Access : uint8_t {
  kRead,
  kWrite,
  kWriteUsingReserve,  // Such as a deletion. If it finds the disk full, room is made for a second
                       // try.
};

// From Listen: topics may have been missed, as while it was connecting.
inline constexpr const char* kAllTopics = "";

// Thread-safe. It must outlive its connections.
class Database {
 public:
  virtual ~Database() = default;

  // May wait for another thread's connection, so a thread must not hold two.
  virtual absl::StatusOr<std::unique_ptr<Connection>> Connect(Access access) = 0;

  // Waits up to `limit` for topics from Dialect::notify. After an error, some may be missed.
  // For one thread only.
  virtual absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                          const std::stop_token& stop) = 0;

  // If the disk is short of space, gives back some that deleted rows took. Last, it wipes them from
  // the log. False if there is no more to do. `purged` says whether this server has deleted any
  // since that answer.
  virtual absl::StatusOr<bool> Shrink(bool purged) = 0;

  virtual const Dialect& dialect() const = 0;

  // Whether no other server can be using this database.
  virtual bool exclusive() const = 0;
};

// A fixed set of database handles. Threads get them in the order of asking, so that a long series
// of transactions, as in a large upload, cannot starve another thread. The handle released last is
// reused first. Thread-safe.
template <typename Handle>
class ConnectionPool {
 public:
  std::unique_ptr<Handle> Acquire() {
    std::unique_lock lock(mutex_);
    const uint64_t ticket = tickets_++;
    changed_.wait(lock, [&] { return served_ == ticket && !idle_.empty(); });
    ++served_;
    std::unique_ptr<Handle> handle = std::move(idle_.back());
    idle_.pop_back();
    changed_.notify_all();
    return handle;
  }

  void Release(std::unique_ptr<Handle> handle) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::unique_ptr<Handle>> idle_ ABSL_GUARDED_BY(mutex_);
  uint64_t tickets_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t served_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_DATABASE_H_
