#ifndef BLIZZARD_SERVICE_INPUT_JSON_TESTS_H_
#define BLIZZARD_SERVICE_INPUT_JSON_TESTS_H_

#include <memory>
#include <vector>

#include "service/files/text_file.h"

namespace blizzard::service {

inline constexpr size_t kMaxJsonBytes = size_t{16} << 20;

struct JsonTest {
  std::unique_ptr<TextFile> input;
  std::unique_ptr<TextFile> answer;  // Null if it is missing or blank.
};

// The tests of a file from Competitive Companion or cph: {"tests": [{"input",
// "output"}]}, or a close relative. None if it is JSON of another kind. A test, or the whole file,
// that is meant as such but cannot be read gives an input that carries the error.
std::vector<JsonTest> ReadJsonTests(TextFile& file);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_JSON_TESTS_H_
