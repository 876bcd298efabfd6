#include "service/store/sql/sqlite_handle.h"

#include <absl/cleanup/cleanup.h>
#include <sqlite3.h>

#include <cerrno>
#include <initializer_list>

#include "proto/support/status_macros.h"

namespace blizzard::store {
namespace {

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

}  // namespace

void SqliteHandle::Close::operator()(sqlite3* database) const { sqlite3_close(database); }
void SqliteHandle::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<std::unique_ptr<SqliteHandle>> SqliteHandle::Open(const std::string& path) {
  auto handle = std::make_unique<SqliteHandle>();
  sqlite3* database = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &database,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle->database_.reset(database);
  if (code != SQLITE_OK) return handle->Error(code);
  sqlite3_busy_timeout(database, kBusyMilliseconds);
  return handle;
}

absl::StatusOr<Rows> SqliteHandle::Run(std::string_view sql, std::span<const Value> parameters) {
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

void SqliteHandle::RollBack() {
  if (sqlite3_get_autocommit(database_.get()) == 0) Run("ROLLBACK").IgnoreError();
}

bool SqliteHandle::EmptyLog() {
  constexpr int kMoment = 20;  // Writers wait meanwhile.
  sqlite3_busy_timeout(database_.get(), kMoment);
  const int code = sqlite3_wal_checkpoint_v2(database_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE,
                                             nullptr, nullptr);
  sqlite3_busy_timeout(database_.get(), kBusyMilliseconds);
  return code == SQLITE_OK;
}

void SqliteHandle::SetCheckpointOnClose(bool checkpoint) {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, checkpoint ? 0 : 1, nullptr);
}

absl::StatusOr<sqlite3_stmt*> SqliteHandle::Prepare(std::string_view sql) {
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

absl::Status SqliteHandle::Error(int code) const {
  const std::string why = sqlite3_errmsg(database_.get());
  if (code == SQLITE_FULL || (code == SQLITE_IOERR && RanOutOfSpace(database_.get()))) {
    return FullDisk();
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return Damaged(why);
  if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISUSE)
    return Refused(why);
  return NotAnswering(why);
}

}  // namespace blizzard::store
