#include "service/runner/runner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

#include "service/base/digest.h"
#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

absl::StatusCode CodeOfBuildingWith(const std::string& command) {
  Sources sources = ArrangeSources({{"a.c", "int main() {}"}}, Languages()).value();
  sources.language.build = command;
  return Runner({}, std::nullopt).FromSources(sources).status().code();
}

TEST(Runner, AMissingOrBrokenToolchainIsNotTheCallersFault) {
  EXPECT_EQ(CodeOfBuildingWith("no-such-cc"), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(CodeOfBuildingWith("false"), absl::StatusCode::kFailedPrecondition);
}

TEST(Runner, NorIsACommandThatCannotStart) {
  const auto solution = Runner({}, std::nullopt).FromCommand("no-such-program").value();
  EXPECT_EQ(solution->Attempt({}, "").status().code(), absl::StatusCode::kFailedPrecondition);
}

TEST(Runner, NorIsAMissingSandbox) {
  const char* const variable = std::getenv("PATH");
  const std::string path = variable != nullptr ? variable : "";
  setenv("PATH", "/none", 1);
  EXPECT_EQ(Sandbox::Create({}, {}).status().code(), absl::StatusCode::kFailedPrecondition);
  setenv("PATH", path.c_str(), 1);
}

TEST(Languages, TheManualGivesEachOnesCommands) {
  std::ifstream file(BLIZZARD_SOURCE_DIR "/docs/solutions.md");
  const std::string manual(std::istreambuf_iterator<char>(file), {});
  const Languages built_in;
  for (const Language& language : built_in.all()) {
    EXPECT_THAT(manual,
                testing::HasSubstr("| `" + language.build + "` | `" + language.run + "` |"));
  }
}

// Release 1.0.0 stored this label for a command that names a file of 200,000 x's.
TEST(Digest, OfAFileIsTheSameInEveryRelease) {
  const test::TempFolder folder;
  folder.Write("big", std::string(200'000, 'x'));
  Digest digest;
  digest.Add("cat big");
  digest.Add("");
  digest.AddFile(folder / "big");
  EXPECT_EQ(digest.Hex(), "460e9da991d9be15cd0b0ec8f240c90c17941c2dbfc43fb802f5e1cc741b164d");
}

}  // namespace
}  // namespace blizzard::service
