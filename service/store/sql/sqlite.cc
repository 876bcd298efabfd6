#include "service/store/sql/sqlite.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sqlite3.h>

#include <atomic>
#include <cerrno>
#include <functional>
#include <initializer_list>
#include <map>

#include "proto/support/status_macros.h"
#include "service/base/sleep.h"
#include "service/store/sql/sqlite_file.h"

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

// For an outside program, such as a backup, that holds a lock.
constexpr int kBusyMilliseconds = 5000;

int Bind(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  const auto* blob = std::get_if<Blob>(&value);
  const std::string_view bytes = blob != nullptr ? blob->bytes : std::get<std::string_view>(value);
  const char* const data = bytes.empty() ? "" : bytes.data();  // A null pointer would bind NULL.
  return blob != nullptr ? sqlite3_bind_blob64(statement, index, data, bytes.size(), SQLITE_STATIC)
                         : sqlite3_bind_text64(statement, index, data, bytes.size(), SQLITE_STATIC,
                                               SQLITE_UTF8);
}

Row ReadRow(sqlite3_stmt* statement, const std::shared_ptr<Row::Columns>& columns) {
  std::vector<Row::Field> fields(sqlite3_column_count(statement));
  for (int i = 0; i < std::ssize(fields); ++i) {
    if (i == std::ssize(columns->names))
      columns->names.emplace_back(sqlite3_column_name(statement, i));
    const int type = sqlite3_column_type(statement, i);
    if (type == SQLITE_INTEGER) {
      fields[i] = sqlite3_column_int64(statement, i);
    } else if (type != SQLITE_NULL) {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, i));
      fields[i] = std::string(std::string_view(bytes, sqlite3_column_bytes(statement, i)));
    }
  }
  return {columns, std::move(fields)};
}

// SQLite reports a quota or a limit on file size as a plain I/O error, and after a
// failed commit sqlite3_system_errno is stale. Each file remembers its own errno.
bool RanOutOfSpace(sqlite3* database) {
  for (const int which : {SQLITE_FCNTL_JOURNAL_POINTER, SQLITE_FCNTL_FILE_POINTER}) {
    sqlite3_file* file = nullptr;
    int error = 0;
    sqlite3_file_control(database, "main", which, static_cast<void*>(&file));
    if (file == nullptr || file->pMethods == nullptr) continue;
    file->pMethods->xFileControl(file, SQLITE_FCNTL_LAST_ERRNO, &error);
    if (error == ENOSPC || error == EDQUOT || error == EFBIG) return true;
  }
  return false;
}

// One SQLite connection with its prepared statements, for one thread at a time.
class SqliteHandle {
 public:
  // The file must exist.
  static absl::StatusOr<std::unique_ptr<SqliteHandle>> Open(const std::string& path) {
    auto handle = std::make_unique<SqliteHandle>();
    sqlite3* database = nullptr;
    const int code = sqlite3_open_v2(path.c_str(), &database,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle->database_.reset(database);
    if (code != SQLITE_OK) return handle->Error(code);
    sqlite3_busy_timeout(database, kBusyMilliseconds);
    return handle;
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters = {}) {
    ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    const absl::Cleanup reset = [statement] {
      sqlite3_reset(statement);
      sqlite3_clear_bindings(statement);
    };
    for (int i = 0; i < std::ssize(parameters); ++i) {
      if (const int code = Bind(statement, i + 1, parameters[i]); code != SQLITE_OK)
        return Error(code);
    }
    Rows rows;
    const auto columns = std::make_shared<Row::Columns>();
    int code = sqlite3_step(statement);
    for (; code == SQLITE_ROW; code = sqlite3_step(statement))
      rows.push_back(ReadRow(statement, columns));
    if (code != SQLITE_DONE) return Error(code);
    return rows;
  }

  // Does nothing outside a transaction.
  void RollBack() {
    if (sqlite3_get_autocommit(database_.get()) == 0) Run("ROLLBACK").IgnoreError();
  }

  // Moves the write-ahead log into the main file, and cuts it to nothing. False if a reader is in
  // the way, or the disk is full.
  bool EmptyLog() {
    constexpr int kMoment = 20;  // Writers wait meanwhile.
    sqlite3_busy_timeout(database_.get(), kMoment);
    const int code = sqlite3_wal_checkpoint_v2(database_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE,
                                               nullptr, nullptr);
    sqlite3_busy_timeout(database_.get(), kBusyMilliseconds);
    return code == SQLITE_OK;
  }

  // Whether closing the last connection moves the log into the main file.
  void SetCheckpointOnClose(bool checkpoint) {
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, checkpoint ? 0 : 1,
                      nullptr);
  }

 private:
  struct Close {
    void operator()(sqlite3* database) const { sqlite3_close(database); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  absl::StatusOr<sqlite3_stmt*> Prepare(std::string_view sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) {
      return known->second.get();
    }
    sqlite3_stmt* statement = nullptr;
    const int code = sqlite3_prepare_v3(database_.get(), sql.data(), static_cast<int>(sql.size()),
                                        SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
    if (code != SQLITE_OK) return Error(code);
    statements_[std::string(sql)].reset(statement);
    return statement;
  }

  absl::Status Error(int code) const {
    const std::string why = sqlite3_errmsg(database_.get());
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && RanOutOfSpace(database_.get()))) {
      return FullDisk();
    }
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return Damaged(why);
    if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISUSE)
      return Refused(why);
    return NotAnswering(why);
  }

  std::unique_ptr<sqlite3, Close> database_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

absl::Status RunAll(SqliteHandle& handle, std::initializer_list<std::string> statements) {
  for (const std::string& sql : statements) {
    RETURN_IF_ERROR(handle.Run(sql).status());
  }
  return absl::OkStatus();
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(ConnectionPool<SqliteHandle>& pool, SqliteFile* file, Access access)
      : pool_(pool), file_(file), access_(access), handle_(pool.Acquire()) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
  ~SqliteConnection() override {
    handle_->RollBack();
    if (met_full_disk_ && access_ == Access::kWriteUsingReserve) file_->DropBallast();
    if (met_full_disk_) Checkpoint();
    pool_.Release(std::move(handle_));
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    absl::StatusOr<Rows> rows = handle_->Run(sql, parameters);
    met_full_disk_ |=
        file_ != nullptr && access_ != Access::kRead && absl::IsResourceExhausted(rows.status());
    return rows;
  }

  // Pages in use include those that are still only in the log, and need room twice.
  absl::StatusOr<std::optional<int64_t>> Room() override {
    if (file_ == nullptr) return std::nullopt;
    ASSIGN_OR_RETURN(const Pages pages, CountPages());
    return file_->RoomBeyond(pages.used_bytes);
  }

  // The ballast's room is for writes that may use the reserve. While it is given up and the disk is
  // still full, others are refused, unless deletion has left them free pages within the file.
  absl::Status PrepareToWrite() {
    if (!file_->has_ballast()) file_->TakeBallast(/*leave_free=*/file_->BallastBytes());
    if (file_->has_ballast() || access_ == Access::kWriteUsingReserve) return absl::OkStatus();
    const int64_t enough = file_->BallastBytes();
    if (file_->FreeBytes().value_or(enough) >= enough) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Pages pages, CountPages());
    return pages.free_bytes >= enough ? absl::OkStatus() : FullDisk();
  }

  // See Database::Shrink. A file from before schema version 2 cannot, and reuses its free pages.
  absl::StatusOr<bool> Shrink() {
    const int64_t wanted = file_->ReserveBytes();
    if (file_->FreeBytes().value_or(wanted) >= wanted) return false;
    ASSIGN_OR_RETURN(const Pages before, CountPages());
    const int64_t step = std::max<int64_t>(1, file_->BallastBytes() / 8 / kPageBytes);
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
  SqliteFile* const file_;  // Null for a database in memory.
  const Access access_;
  bool met_full_disk_ = false;
  std::unique_ptr<SqliteHandle> handle_;
};

// No other server can use such a database, or announce anything.
class SqliteDatabase : public Database {
 public:
  absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                  const std::stop_token& stop) override {
    SleepUnlessStopped(limit, stop);
    return std::vector<std::string>();
  }
  const Dialect& dialect() const override { return kSqliteDialect; }
  bool exclusive() const override { return true; }
};

// One connection writes and checkpoints, since SQLite before 3.51.3 is reported to
// have a rare race between two. The others only read, which WAL lets them do meanwhile.
class Sqlite final : public SqliteDatabase {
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
      return std::make_unique<SqliteConnection>(readers_, file_.get(), access);
    auto connection = std::make_unique<SqliteConnection>(writer_, file_.get(), access);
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

  absl::StatusOr<bool> Shrink(bool purged) override {
    if (purged) log_has_deleted_rows_ = true;
    if (!log_has_deleted_rows_) return false;
    SqliteConnection connection(writer_, file_.get(), Access::kWriteUsingReserve);
    absl::StatusOr<bool> shrunk = purged ? connection.Shrink() : false;
    if (!shrunk.value_or(true)) log_has_deleted_rows_ = !connection.handle().EmptyLog();
    return shrunk;
  }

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
         absl::StrCat("PRAGMA journal_size_limit = ", 2 * log_bytes), "PRAGMA cache_size = -8192",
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
class SqliteInMemory final : public SqliteDatabase {
 public:
  explicit SqliteInMemory(std::unique_ptr<SqliteHandle> handle) {
    pool_.Release(std::move(handle));
  }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(Access access) override {
    return std::make_unique<SqliteConnection>(pool_, nullptr, access);
  }
  absl::StatusOr<bool> Shrink(bool /*purged*/) override { return false; }

 private:
  ConnectionPool<SqliteHandle> pool_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqliteInMemory() {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteHandle> handle, SqliteHandle::Open(""));
  // Past 32 MiB, as with large tests, its pages go to a temporary file that has no name.
  RETURN_IF_ERROR(RunAll(*handle, {"PRAGMA cache_size = -32768", "PRAGMA journal_mode = MEMORY"}));
  return std::make_unique<SqliteInMemory>(std::move(handle));
}

absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path, bool check) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqliteFile> file, SqliteFile::Lock(path));
  auto database = std::make_unique<Sqlite>(std::move(file));
  RETURN_IF_ERROR(database->Open(check));
  return database;
}

}  // namespace blizzard::store
