#include "service/files/csv_table.h"

#include <absl/strings/ascii.h>
#include <csv.h>

#include <algorithm>
#include <utility>

namespace blizzard::service {
namespace {

struct CsvReading {
  CsvTable table;
  std::vector<std::string> row;
  int line = 1;
  int first_line = 1;  // Of `row`.

  static void EndCell(void* bytes, size_t size, void* self) {
    static_cast<CsvReading*>(self)->row.emplace_back(static_cast<const char*>(bytes), size);
  }

  static void EndRow(int /*terminator*/, void* self) {
    auto& [table, row, line, first_line] = *static_cast<CsvReading*>(self);
    while (!row.empty() && absl::StripAsciiWhitespace(row.back()).empty()) row.pop_back();
    if (!row.empty()) {
      table.rows.push_back(std::exchange(row, {}));
      table.lines.push_back(first_line);
    }
    first_line = line + 1;
  }
};

}  // namespace

CsvTable ReadCsv(std::string_view text, char delimiter) {
  csv_parser parser = {};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char /*c*/) { return 0; });  // Cells keep their spaces.
  CsvReading reading;
  bool sound = true;
  // A line at a time, to know where each row is.
  for (; sound && !text.empty(); ++reading.line) {
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    sound = csv_parse(&parser, text.data(), size, CsvReading::EndCell, CsvReading::EndRow,
                      &reading) == size;
    text.remove_prefix(size);
  }
  if (!sound || csv_fini(&parser, CsvReading::EndCell, CsvReading::EndRow, &reading) != 0)
    reading.table.bad_line = reading.first_line;
  csv_free(&parser);
  auto& rows = reading.table.rows;
  const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
  auto margin = PTRDIFF_MAX;
  for (const auto& row : rows)
    margin = std::min(margin, std::ranges::find_if(row, is_filled) - row.begin());
  for (auto& row : rows) row.erase(row.begin(), row.begin() + margin);
  return std::move(reading.table);
}

}  // namespace blizzard::service
