#include "service/store/sql/sqlite.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <initializer_list>
#include <optional>
#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/base/sleep.h"
#include "service/store/sql/connection_pool.h"
#include "service/store/sql/sqlite_file.h"
#include "service/store/sql/sqlite_handle.h"

namespace blizzard::store {
namespace {

constexpr int kReaders = 4;
constexpr int kPageBytes = 4096;

constexpr Dialect kSqliteDialect = {.begin_read = "BEGIN",
                                    .begin_write = "BEGIN IMMEDIATE",
                                    .list_tables = "SELECT tbl_name AS name FROM sqlite_schema",
                                    .key_type = "INTEGER PRIMARY KEY AUTOINCREMENT",
                                    .blob_type = "BLOB",
                                    .clustered = "WITHOUT ROWID",
                                    .name_contains = "instr(name, ?5) > 0"};

absl::Status RunAll(SqliteHandle& handle, std::initializer_list<std::string> statements) {
  for (const std::string& sql : statements) {
    RETURN_IF_ERROR(handle.Run(sql).status());
  }
  return absl::OkStatus();
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(ConnectionPool<SqliteHandle>& pool, SqliteFile& file, Access access)
      : pool_(pool), file_(file), access_(access), handle_(pool.Acquire()) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
  ~SqliteConnection() override {
    handle_->RollBack();
    if (met_full_disk_ && access_ == Access::kWriteUsingReserve) file_.DropBallast();
    if (met_full_disk_) Checkpoint();
    pool_.Release(std::move(handle_));
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    absl::StatusOr<Rows> rows = handle_->Run(sql, parameters);
    met_full_disk_ |= access_ != Access::kRead && absl::IsResourceExhausted(rows.status());
    return rows;
  }

  // Pages in use include those that are still only in the log, and need room twice.
  absl::StatusOr<std::optional<int64_t>> Room() override {
    ASSIGN_OR_RETURN(const Pages pages, CountPages());
    return file_.RoomBeyond(pages.used_bytes);
  }

  // The ballast's room is for writes that may use the reserve. While it is given up and the disk is
  // still full, others are refused, unless deletion has left them free pages within the file.
  absl::Status PrepareToWrite() {
    if (!file_.has_ballast()) file_.TakeBallast(/*leave_free=*/file_.BallastBytes());
    if (file_.has_ballast() || access_ == Access::kWriteUsingReserve) return absl::OkStatus();
    const int64_t enough = file_.BallastBytes();
    if (file_.FreeBytes().value_or(enough) >= enough) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Pages pages, CountPages());
    return pages.free_bytes >= enough ? absl::OkStatus() : FullDisk();
  }

  // See Database::Shrink. A file from before schema version 2 cannot, and reuses its free pages.
  absl::StatusOr<bool> Shrink() {
    const int64_t wanted = file_.ReserveBytes();
    if (file_.FreeBytes().value_or(wanted) >= wanted) return false;
    ASSIGN_OR_RETURN(const Pages before, CountPages());
    const int64_t step = std::max<int64_t>(1, file_.BallastBytes() / 8 / kPageBytes);
    RETURN_IF_ERROR(Run(absl::StrCat("PRAGMA incremental_vacuum(", step, ")"), {}).status());
    Checkpoint();
    ASSIGN_OR_RETURN(const Pages after, CountPages());
    return after.free_bytes < before.free_bytes;
  }

  SqliteHandle& handle() { return *handle_; }

 private:
  struct Pages {
    int64_t used_bytes;
    int64_t free_bytes;
  };

  absl::StatusOr<Pages> CountPages() {
    ASSIGN_OR_RETURN(const Rows sizes,
                     handle_->Run("SELECT (page_count - freelist_count) * page_size AS used, "
                                  "freelist_count * page_size AS free FROM pragma_page_count, "
                                  "pragma_freelist_count, pragma_page_size"));
    return Pages{sizes[0].Int64("used"), sizes[0].Int64("free")};
  }

  // Moves the log into the main file and waits for its readers, so that the next write can use the
  // log's space again.
  void Checkpoint() { handle_->Run("PRAGMA wal_checkpoint(RESTART)").IgnoreError(); }

  ConnectionPool<SqliteHandle>& pool_;
  SqliteFile& file_;
  const Access access_;
  bool met_full_disk_ = false;
  std::unique_ptr<SqliteHandle> handle_;
};

// One connection writes and checkpoints, since SQLite before 3.51.3 is reported to
// have a rare race between two. The others only read, which WAL lets them do meanwhile.
class Sqlite final : public Database {
 public:
  explicit Sqlite(std::unique_ptr<SqliteFile> file) : file_(std::move(file)) {}

  absl::Status Open(bool check) {
    const bool is_new = file_->empty();
    const bool has_log = file_->has_log();
    for (int i = 0; i <= kReaders; ++i) {
      ASSIGN_OR_RETURN(std::unique_ptr<SqliteHandle> opened, SqliteHandle::Open(file_->path()));
      SqliteHandle& handle = *opened;
      const bool writer = i == 0;
      handle.SetCheckpointOnClose(writer && !has_log);
      RETURN_IF_ERROR(writer ? SetUpWriter(handle, is_new, check)
                             : RunAll(handle, {"PRAGMA query_only = ON"}));
      (writer ? writer_ : readers_).Release(std::move(opened));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(Access access) override {
    if (access == Access::kRead)
      return std::make_unique<SqliteConnection>(readers_, *file_, access);
    auto connection = std::make_unique<SqliteConnection>(writer_, *file_, access);
    if (!adopted_) {
      // The second statement opens the log, which only a connection that has done so removes.
      RETURN_IF_ERROR(
          RunAll(connection->handle(), {"PRAGMA journal_mode = WAL", "PRAGMA schema_version"}));
      connection->handle().SetCheckpointOnClose(true);
      file_->TakeBallast(/*leave_free=*/0);
      adopted_ = true;
    }
    RETURN_IF_ERROR(connection->PrepareToWrite());
    return connection;
  }

  // No other server can announce anything.
  absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                  const std::stop_token& stop) override {
    SleepUnlessStopped(limit, stop);
    return std::vector<std::string>();
  }

  absl::StatusOr<bool> Shrink(bool purged) override {
    if (purged) log_has_deleted_rows_ = true;
    if (!log_has_deleted_rows_) return false;
    SqliteConnection connection(writer_, *file_, Access::kWriteUsingReserve);
    absl::StatusOr<bool> shrunk = purged ? connection.Shrink() : false;
    if (!shrunk.value_or(true)) log_has_deleted_rows_ = !connection.handle().EmptyLog();
    return shrunk;
  }

  const Dialect& dialect() const override { return kSqliteDialect; }

  bool exclusive() const override { return true; }

 private:
  absl::Status SetUpWriter(SqliteHandle& handle, bool is_new, bool check) const {
    // A log that grew into the whole reserve would leave no room to checkpoint it. A short one
    // is also faster: it is written over, which needs neither new blocks nor new memory.
    const int64_t log_bytes = file_->ReserveBytes() / 32;
    // FULL syncs every commit. No kill test can tell it from NORMAL, but a power cut can.
    RETURN_IF_ERROR(RunAll(
        handle,
        {"PRAGMA synchronous = FULL",
         absl::StrCat("PRAGMA wal_autocheckpoint = ", 1 + log_bytes / kPageBytes),
         absl::StrCat("PRAGMA journal_size_limit = ", 2 * log_bytes), "PRAGMA cache_size = -16384",
         // Deleted source and tests are overwritten with zeros.
         "PRAGMA secure_delete = ON",
         // Otherwise each insert of many rows would write its undo log to /var/tmp.
         "PRAGMA temp_store = MEMORY"}));
    if (is_new) {
      // Before WAL is on, so that the mark is in the main file from the start.
      return RunAll(handle, {absl::StrCat("PRAGMA page_size = ", kPageBytes),
                             "PRAGMA auto_vacuum = INCREMENTAL",
                             absl::StrCat("PRAGMA application_id = ", kApplicationId)});
    }
    if (!check) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Rows report, handle.Run("PRAGMA quick_check(1)"));
    const std::string& finding = report[0].String("quick_check");
    if (finding == "ok") return absl::OkStatus();
    return Damaged(absl::StrReplaceAll(finding, {{"\n", " "}}));
  }

  // Closed from the bottom up: the writer's close is the last, and checkpoints.
  const std::unique_ptr<SqliteFile> file_;
  ConnectionPool<SqliteHandle> writer_;
  ConnectionPool<SqliteHandle> readers_;
  bool adopted_ = false;  // Belongs to whoever holds the writer.
  std::atomic<bool> log_has_deleted_rows_ = false;
};

// Nothing but its one connection can reach such a database, so readers take turns with writers.
class SqliteInMemory final : public Database {
 public:
  explicit SqliteInMemory(std::unique_ptr<SqliteHandle> handle) {
    pool_.Release(std::move(handle));
  }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(Access /*access*/) override {
    return std::make_unique<Turn>(pool_);
  }
  absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                  const std::stop_token& stop) override {
    SleepUnlessStopped(limit, stop);
    return std::vector<std::string>();
  }
  absl::StatusOr<bool> Shrink(bool /*purged*/) override { return false; }
  const Dialect& dialect() const override { return kSqliteDialect; }
  bool exclusive() const override { return true; }

 private:
  class Turn final : public Connection {
   public:
    explicit Turn(ConnectionPool<SqliteHandle>& pool) : pool_(pool), handle_(pool.Acquire()) {}

    // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
    ~Turn() override {
      handle_->RollBack();
      pool_.Release(std::move(handle_));
    }

    absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
      return handle_->Run(sql, parameters);
    }
    absl::StatusOr<std::optional<int64_t>> Room() override { return std::nullopt; }

   private:
    ConnectionPool<SqliteHandle>& pool_;
    std::unique_ptr<SqliteHandle> handle_;
  };

  ConnectionPool<SqliteHandle> pool_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqliteInMemory() {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteHandle> handle, SqliteHandle::Open(":memory:"));
  RETURN_IF_ERROR(RunAll(*handle, {"PRAGMA temp_store = MEMORY"}));
  return std::make_unique<SqliteInMemory>(std::move(handle));
}

absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path, bool check) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteFile> file, SqliteFile::Lock(path));
  auto database = std::make_unique<Sqlite>(std::move(file));
  RETURN_IF_ERROR(database->Open(check));
  return database;
}

}  // namespace blizzard::store
