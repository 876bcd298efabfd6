#include "service/store/sqlite.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <initializer_list>
#include <utility>

#include "service/base/status_macros.h"
#include "service/store/connection_pool.h"
#include "service/store/sqlite_file.h"
#include "service/store/sqlite_handle.h"

namespace blizzard::store {
namespace {

constexpr int kReaders = 4;
constexpr int kPageBytes = 4096;

absl::Status RunAll(SqliteHandle& handle, std::initializer_list<std::string> statements) {
  for (const std::string& sql : statements) {
    RETURN_IF_ERROR(handle.Run(sql).status());
  }
  return absl::OkStatus();
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(ConnectionPool<SqliteHandle>& pool, const SqliteFile& file, bool writes)
      : pool_(pool), file_(file), writes_(writes), handle_(pool.Acquire()) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
  ~SqliteConnection() override {
    handle_->RollBack();
    // Once the log is in the main file, the next write can use the log's space again.
    if (met_full_disk_) handle_->Run("PRAGMA wal_checkpoint(PASSIVE)").IgnoreError();
    pool_.Release(std::move(handle_));
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    absl::StatusOr<Rows> rows = handle_->Run(sql, parameters);
    if (writes_ && absl::IsResourceExhausted(rows.status())) met_full_disk_ = true;
    return rows;
  }

  absl::Status CheckRoom() override {
    // Pages in use include those that are still only in the log, and need room twice.
    ASSIGN_OR_RETURN(
        const Rows used,
        handle_->Run("SELECT (page_count - freelist_count) * page_size "
                     "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"));
    if (file_.HasRoomFor(used[0][0].number)) return absl::OkStatus();
    return absl::ResourceExhaustedError(
        "the database's disk is too full for new cases; delete batches or free some space");
  }

  SqliteHandle& handle() { return *handle_; }

 private:
  ConnectionPool<SqliteHandle>& pool_;
  const SqliteFile& file_;
  const bool writes_;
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
    const bool write = access == Access::kWrite;
    auto connection = std::make_unique<SqliteConnection>(write ? writer_ : readers_, *file_, write);
    if (write && !adopted_) {
      // The second statement opens the log, which only a connection that has done so removes.
      RETURN_IF_ERROR(
          RunAll(connection->handle(), {"PRAGMA journal_mode = WAL", "PRAGMA schema_version"}));
      connection->handle().SetCheckpointOnClose(true);
      adopted_ = true;
    }
    return connection;
  }

  const Dialect& dialect() const override {
    static constexpr Dialect kDialect = {.begin_read = "BEGIN",
                                         .begin_write = "BEGIN IMMEDIATE",
                                         .list_tables = "SELECT tbl_name FROM sqlite_schema",
                                         .key_type = "INTEGER PRIMARY KEY AUTOINCREMENT",
                                         .blob_type = "BLOB",
                                         .clustered = "WITHOUT ROWID"};
    return kDialect;
  }

  bool exclusive() const override { return true; }

 private:
  absl::Status SetUpWriter(SqliteHandle& handle, bool is_new, bool check) const {
    // A log that grew into the whole reserve would leave no room to checkpoint it. A short one
    // is also faster: it is written over, which needs neither new blocks nor new memory.
    const int64_t log_bytes = file_->ReserveBytes() / 32;
    // FULL syncs every commit. No kill test can tell it from NORMAL, but a power cut can.
    RETURN_IF_ERROR(
        RunAll(handle, {"PRAGMA synchronous = FULL",
                        absl::StrCat("PRAGMA wal_autocheckpoint = ", 1 + log_bytes / kPageBytes),
                        absl::StrCat("PRAGMA journal_size_limit = ", 2 * log_bytes),
                        "PRAGMA cache_size = -16384", "PRAGMA secure_delete = OFF",
                        // Or each insert of many rows would write its undo log to /var/tmp.
                        "PRAGMA temp_store = MEMORY"}));
    if (is_new) {
      // Before WAL is on, so that the mark is in the main file from the start.
      return RunAll(handle, {absl::StrCat("PRAGMA page_size = ", kPageBytes),
                             absl::StrCat("PRAGMA application_id = ", kApplicationId)});
    }
    if (!check) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Rows report, handle.Run("PRAGMA quick_check(1)"));
    const std::string& finding = report[0][0].bytes;
    if (finding == "ok") return absl::OkStatus();
    return Damaged(absl::StrReplaceAll(finding, {{"\n", " "}}));
  }

  // Closed from the bottom up: the writer's close is the last, and checkpoints.
  const std::unique_ptr<SqliteFile> file_;
  ConnectionPool<SqliteHandle> writer_;
  ConnectionPool<SqliteHandle> readers_;
  bool adopted_ = false;  // Belongs to whoever holds the writer.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path, bool check) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteFile> file, SqliteFile::Lock(path));
  auto database = std::make_unique<Sqlite>(std::move(file));
  RETURN_IF_ERROR(database->Open(check));
  return database;
}

}  // namespace blizzard::store
