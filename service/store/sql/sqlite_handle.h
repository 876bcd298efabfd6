#ifndef BLIZZARD_SERVICE_STORE_SQL_SQLITE_HANDLE_H_
#define BLIZZARD_SERVICE_STORE_SQL_SQLITE_HANDLE_H_

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "service/store/sql/database.h"

struct sqlite3;
struct sqlite3_stmt;

namespace blizzard::store {

// One SQLite connection with its prepared statements, for one thread at a time.
class SqliteHandle {
 public:
  // The file must exist.
  static absl::StatusOr<std::unique_ptr<SqliteHandle>> Open(const std::string& path);

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters = {});

  // Does nothing outside a transaction.
  void RollBack();

  // Moves the write-ahead log into the main file, and cuts it to nothing. False if a reader is in
  // the way, or the disk is full.
  bool EmptyLog();

  // Whether closing the last connection moves the log into the main file.
  void SetCheckpointOnClose(bool checkpoint);

 private:
  struct Close {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::StatusOr<sqlite3_stmt*> Prepare(std::string_view sql);
  absl::Status Error(int code) const;

  std::unique_ptr<sqlite3, Close> database_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_SQLITE_HANDLE_H_
