#include "service/store/sql/transaction.h"

#include <absl/strings/str_cat.h>

#include <bit>

namespace blizzard::store {

Transaction::Transaction(Database& database, Access access)
    : dialect_(database.dialect()), access_(access) {
  absl::StatusOr<std::unique_ptr<Connection>> connection = database.Connect(access);
  *status_ = connection.status();
  if (connection.ok()) connection_ = *std::move(connection);
  Run(access == Access::kRead ? dialect_.begin_read : dialect_.begin_write);
}

Rows Transaction::SelectForUpdate(std::string_view select,
                                  std::initializer_list<Value> parameters) {
  if (access_ == Access::kRead) return Run(select, parameters);
  return Run(std::string(select).append(dialect_.for_update), parameters);
}

Rows Transaction::SelectSkipLocked(std::string_view select, const std::vector<Value>& parameters) {
  return Execute(std::string(select).append(dialect_.for_update_skip_locked), parameters);
}

void Transaction::InsertRows(std::string_view insert, size_t width, std::span<const Value> values,
                             std::string_view suffix) {
  constexpr size_t kMaxRows = 128;
  while (!values.empty()) {
    // Powers of two, since a connection keeps every statement that it has prepared.
    const size_t count = width * std::min(std::bit_floor(values.size() / width), kMaxRows);
    std::string sql(insert);
    for (size_t i = 0; i < count; ++i) {
      const char* const row_start = i == 0 ? " VALUES (?" : "),(?";
      absl::StrAppend(&sql, i % width == 0 ? row_start : ",?", i + 1);
    }
    Execute(sql.append(") ").append(suffix), values.first(count));
    values = values.subspan(count);
  }
}

void Transaction::Commit() {
  Run("COMMIT");
  connection_.reset();
  if (!status_->ok()) return;
  for (const std::function<void()>& action : on_commit_) action();
}

Rows Transaction::Execute(std::string_view sql, std::span<const Value> parameters) {
  if (!status_->ok()) return {};
  absl::StatusOr<Rows> rows = connection_->Run(sql, parameters);
  *status_ = rows.status();
  if (!rows.ok() || rows->empty()) return {};
  rows->front().columns().status = status_;
  return *std::move(rows);
}

std::optional<int64_t> Transaction::Room() {
  if (!status_->ok()) return std::nullopt;
  const absl::StatusOr<std::optional<int64_t>> room = connection_->Room();
  *status_ = room.status();
  return room.value_or(std::nullopt);
}

void Transaction::Announce(const std::string& topic) {
  announced_.push_back(topic);
  if (!dialect_.notify.empty()) Run(dialect_.notify, {topic});
}

}  // namespace blizzard::store
