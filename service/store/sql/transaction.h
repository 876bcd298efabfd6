#ifndef BLIZZARD_SERVICE_STORE_SQL_TRANSACTION_H_
#define BLIZZARD_SERVICE_STORE_SQL_TRANSACTION_H_

#include <absl/time/clock.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/store/sql/database.h"

namespace blizzard::store {

// Statements that take effect together or not at all. See Transact.
//
// After the first failure, later statements do nothing and return no rows, and the transaction ends
// with that failure whatever its body returns. So a body need not check each statement.
//
// Some queries say `x BETWEEN ?2 AND ?2 ORDER BY x` where `x = ?2` would do. That pins the index:
// only the one on x gives that order. With `=`, PostgreSQL takes rows that are newer than its
// statistics to be few, and may walk any other index that starts with the same column.
//
// `+x = ?1` keeps a query off the indexes that start with x. SQLite has no statistics, and would
// walk all of an assignment's jobs by their primary key to find one student's.
class Transaction {
 public:
  Transaction(Database& database, Access access);

  Rows Run(std::string_view sql, std::initializer_list<Value> parameters = {}) {
    return Execute(sql, parameters);
  }

  // Whether the statement returns any row.
  bool Any(std::string_view sql, std::initializer_list<Value> parameters) {
    return !Run(sql, parameters).empty();
  }

  // Runs a SELECT. A write transaction also locks its rows, and gets them as they then are.
  Rows SelectForUpdate(std::string_view select, std::initializer_list<Value> parameters);

  // The same, but leaves out the rows that others have locked.
  Rows SelectSkipLocked(std::string_view select, const std::vector<Value>& parameters = {});

  // Runs "`insert` VALUES (...), (...) `suffix`" over rows of `width` values. It takes a
  // few statements, where one for each row would mostly wait for the network.
  void InsertRows(std::string_view insert, size_t width, std::span<const Value> values,
                  std::string_view suffix = "");

  // Fails the transaction with DATA_LOSS, since `what` has changed since it was stored.
  void ReportDamage(const std::string& what) { status_->Update(ChangedSinceStored(what)); }

  // The time of all that it does. The clock is read once, at the first call.
  absl::Time now() {
    if (!now_) now_ = clock_();
    return *now_;
  }
  void set_clock(std::function<absl::Time()> clock) { clock_ = std::move(clock); }

  // As Connection::Room.
  std::optional<int64_t> Room();

  // Has those who wait for `topic` woken after the commit, in every server.
  void Announce(const std::string& topic);
  const std::vector<std::string>& announced() const { return announced_; }

  // Calls `action` once the commit is known to have succeeded.
  void OnCommit(std::function<void()> action) { on_commit_.push_back(std::move(action)); }

  void Commit();

  const absl::Status& status() const { return *status_; }

 private:
  Rows Execute(std::string_view sql, std::span<const Value> parameters);

  const Dialect& dialect_;
  const Access access_;
  std::function<absl::Time()> clock_ = absl::Now;
  std::optional<absl::Time> now_;
  std::vector<std::function<void()>> on_commit_;
  std::vector<std::string> announced_;
  const std::shared_ptr<absl::Status> status_ = std::make_shared<absl::Status>();  // Rows share it.
  std::unique_ptr<Connection> connection_;
};

// Runs `body` in a transaction, and commits if the Status or StatusOr that it
// returns is OK. An error may also mean that only the reply to the commit was lost.
template <typename Body>
std::invoke_result_t<Body, Transaction&> Transact(Database& database, Access access, Body body) {
  for (bool may_retry = access == Access::kWriteUsingReserve;; may_retry = false) {
    Transaction transaction(database, access);
    auto result = body(transaction);
    if (result.ok()) transaction.Commit();
    if (may_retry && absl::IsResourceExhausted(transaction.status())) continue;
    RETURN_IF_ERROR(transaction.status());
    return result;
  }
}

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_TRANSACTION_H_
