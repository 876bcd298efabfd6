#ifndef BLIZZARD_SERVICE_STORE_SQL_POSTGRES_HANDLE_H_
#define BLIZZARD_SERVICE_STORE_SQL_POSTGRES_HANDLE_H_

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "service/store/sql/database.h"

struct pg_conn;

namespace blizzard::store {

// One libpq connection with its prepared statements, for one thread at a time.
// It starts closed, and closes itself when the connection is of no more use.
class PostgresHandle {
 public:
  // UNAVAILABLE whatever the cause, since libpq gives no code for it.
  absl::Status Open(const std::string& url);

  // Whether trying `url` again later would be of no use: the server refuses the user, password,
  // database or settings, or libpq cannot use the settings at all.
  static bool IsRefusedForGood(const std::string& url);

  // Between transactions: whether it is open, and the server has not hung up meanwhile.
  bool IsAlive();

  // Gives up after `timeout`, as when the server is frozen or cut off. A statement's
  // parameters must have the same types each time.
  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters,
                           std::chrono::seconds timeout);

  // The payloads of the notifications that have come. If there are none, waits up to `limit`.
  absl::StatusOr<std::vector<std::string>> AwaitNotifications(std::chrono::milliseconds limit);

  bool is_open() const { return connection_ != nullptr; }
  bool in_transaction() const;

  // Whether the last error was a wait for a lock that ran out.
  bool timed_out_on_lock() const { return timed_out_on_lock_; }

 private:
  using Deadline = std::chrono::steady_clock::time_point;

  struct Finish {
    void operator()(pg_conn* connection) const;
  };

  // The reply to what has just been sent.
  absl::StatusOr<Rows> Receive(Deadline deadline);
  absl::Status AwaitResult(Deadline deadline);
  absl::Status Disconnect(const char* why = nullptr);  // By default, with libpq's last error.

  std::unique_ptr<pg_conn, Finish> connection_;
  std::map<std::string, std::string, std::less<>> statement_names_;
  bool timed_out_on_lock_ = false;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_POSTGRES_HANDLE_H_
