#ifndef BLIZZARD_SERVICE_FILES_CSV_TABLE_H_
#define BLIZZARD_SERVICE_FILES_CSV_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

namespace blizzard::service {

struct CsvTable {
  // Without the empty rows and columns, and the empty cells at a row's end, that spreadsheets add.
  std::vector<std::vector<std::string>> rows;
  std::vector<int> lines;  // The line that each row starts on.
  int bad_line = 0;        // Where a row with a misplaced quote starts. The rows end before it.
};

CsvTable ReadCsv(std::string_view text, char delimiter);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_CSV_TABLE_H_
