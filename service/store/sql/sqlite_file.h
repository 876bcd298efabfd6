#ifndef BLIZZARD_SERVICE_STORE_SQL_SQLITE_FILE_H_
#define BLIZZARD_SERVICE_STORE_SQL_SQLITE_FILE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace blizzard::store {

// "BLZD": marks a SQLite file as ours, in its header.
inline constexpr int32_t kApplicationId = 0x424C5A44;

// The database file, locked against other servers and seen from outside SQLite.
//
// It must outlive every SQLite connection to the file: closing any descriptor of a
// file drops all the POSIX locks that this process holds on it.
class SqliteFile {
 public:
  // Creates the file if it is missing. Refuses one that is locked or is not ours,
  // without letting SQLite touch it.
  static absl::StatusOr<std::unique_ptr<SqliteFile>> Lock(const std::string& path);

  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;
  ~SqliteFile();

  // Absolute, so that SQLite cannot take it for a URI or ":memory:".
  const std::string& path() const { return path_; }

  bool empty() const;

  // Whether a write-ahead log lies beside it, as after a crash.
  bool has_log() const;

  // The free space that new cases must leave on its disk.
  int64_t ReserveBytes() const;

  // The disk's free space, or nothing for a file system that gives no figures.
  std::optional<int64_t> FreeBytes() const;

  // How much it could grow from `used` bytes, and leave that reserve.
  std::optional<int64_t> RoomBeyond(int64_t used) const;

  // Other programs can use up the reserve, so a part of it is held as a file, NAME-reserve, to be
  // removed when a deletion needs the room. These are for whoever holds the writing connection.
  int64_t BallastBytes() const;
  bool has_ballast() const { return has_ballast_; }
  void TakeBallast(int64_t leave_free);  // Or does nothing.
  void DropBallast();

 private:
  explicit SqliteFile(int descriptor) : descriptor_(descriptor) {}

  absl::Status CheckIsOurs() const;

  const int descriptor_;
  std::string path_;
  bool has_ballast_ = false;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_SQLITE_FILE_H_
