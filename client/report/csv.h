#ifndef BLIZZARD_CLIENT_REPORT_CSV_H_
#define BLIZZARD_CLIENT_REPORT_CSV_H_

#include <string>
#include <string_view>

namespace blizzard::client {

// Any bytes as a cell that a spreadsheet takes for text, never for a formula.
std::string CsvText(std::string_view text);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_CSV_H_
