#ifndef BLIZZARD_CLIENT_TERMINAL_LISTING_H_
#define BLIZZARD_CLIENT_TERMINAL_LISTING_H_

#include <absl/status/status.h>

#include <string>
#include <utility>
#include <vector>

#include "client/terminal/console.h"
#include "proto/print/columns.h"
#include "proto/print/json.h"

namespace blizzard::client {

inline std::vector<std::string> ListingFormats() { return {"table", "json", "jsonl"}; }

// Prints any number of entries, a line each, in one of ListingFormats().
class Listing {
 public:
  // `key` is what they are, such as "batches". `alignment` is as in Columns.
  Listing(std::string key, const std::string& format, std::string alignment,
          std::vector<std::string> titles, Console& console)
      : key_(std::move(key)),
        is_table_(format == "table"),
        titles_(std::move(titles)),
        console_(console),
        columns_(std::move(alignment), console.colour()),
        list_(key_, format == "json") {}

  void Add(Columns::Row row, const Json& json) {
    if (!is_table_) {
      list_.Add(json, text_);
    } else {
      if (empty_) columns_.AddHeader(titles_);
      columns_.Add(std::move(row));
    }
    empty_ = false;
  }

  bool empty() const { return empty_; }

  // What has been added since the last call.
  absl::Status Print() {
    columns_.Write(text_);
    return console_.Print(std::exchange(text_, {}));
  }

  absl::Status Finish() {
    list_.Finish(Json::object(), text_);
    if (is_table_ && empty_) text_ = "No " + key_ + ".\n";
    return Print();
  }

 private:
  const std::string key_;
  const bool is_table_;
  const std::vector<std::string> titles_;
  Console& console_;
  Columns columns_;
  JsonList list_;
  std::string text_;
  bool empty_ = true;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_LISTING_H_
