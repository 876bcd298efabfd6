#ifndef BLIZZARD_SERVICE_STORE_SQL_ROW_H_
#define BLIZZARD_SERVICE_STORE_SQL_ROW_H_

#include <absl/status/status.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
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

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_ROW_H_
