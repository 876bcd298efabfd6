// Gives every fuzz target the test data, with tests/data/fuzz, which has seeds and the inputs
// that once broke a promise.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "tests/fuzz/targets.h"

namespace blizzard::fuzz {
namespace {

TEST(FuzzTargets, KeepTheirPromisesOnTheTestData) {
  int files = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(BLIZZARD_SOURCE_DIR "/tests/data")) {
    // The records of releases are no inputs, and are most of the bytes.
    if (!entry.is_regular_file() ||
        entry.path().string().starts_with(BLIZZARD_SOURCE_DIR "/tests/data/release/"))
      continue;
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    std::cout << entry.path() << '\n' << std::flush;  // A broken promise aborts.
    for (const auto& [name, target] : AllTargets()) target(bytes);
    ++files;
  }
  EXPECT_GT(files, 100);
}

}  // namespace
}  // namespace blizzard::fuzz
