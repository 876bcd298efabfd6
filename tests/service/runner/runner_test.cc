#include "service/runner/runner.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>

#include "service/base/digest.h"
#include "service/runner/process.h"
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

// Builds with a shell command, which has 0.4 s of wall time.
absl::StatusOr<std::string> FailureOfBuilding(const std::string& script) {
  Sources sources = ArrangeSources({{"a.py", "print(1)"}}, Languages()).value();
  sources.language.build = "sh -c '" + script + "'";
  sources.language.run = "true";
  sources.language.test_program.clear();
  sources.language.build_seconds = 0.1;
  const auto solution = Runner({}, std::nullopt).FromSources(sources).value();
  if (absl::Status built = solution->Build(); !built.ok()) return built;
  return solution->build_failure();
}

TEST(Runner, ABuildThatTheMachineSpoilsIsRepeatedAndNeverACompileError) {
  for (const std::string fault :
       {"sleep 100", "kill -9 $$", "exit 137", "(exec sh -c \"kill -TERM \\$$\"); exit 1"}) {
    const test::TempFolder folder;
    const std::string seen = folder / "seen";
    EXPECT_EQ(FailureOfBuilding(absl::StrCat("test -e ", seen, " && exit; : >", seen, "; ", fault))
                  .value_or("no result"),
              "")
        << fault;
    EXPECT_TRUE(IsDisturbed(FailureOfBuilding(fault).status())) << fault;
  }
}

TEST(Runner, AProgramThatIsStillOpenForWritingIsTriedAgainAndNeverARuntimeError) {
  const test::TempFolder folder;
  const std::string program = folder / "program";
  std::filesystem::copy_file("/bin/true", program);
  std::ofstream writer(program, std::ios::app);
  const Launcher launcher({.command = {program}});
  const supervisor::Limits limits = {
      .cpu_seconds = 60, .wall_seconds = 60, .memory_kib = 1 << 20, .output_bytes = 1};
  EXPECT_TRUE(IsDisturbed(launcher.Run(limits, "").status()));
  const std::jthread closing([&writer] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    writer.close();
  });
  EXPECT_TRUE(launcher.Run(limits, "").value().succeeded());
}

TEST(Runner, ACompilerOrInterpreterThatHasGoneGivesNoVerdict) {
  const test::TempFolder folder;
  Sources sources = ArrangeSources({{"a.py", "print(1)"}}, Languages()).value();
  sources.language.build = sources.language.run = folder / "tool";
  sources.language.test_program.clear();
  std::filesystem::copy_file("/bin/true", folder / "tool");
  Runner runner({}, std::nullopt);
  const auto built = runner.FromSources(sources).value();
  const auto unbuilt = runner.FromSources(sources).value();
  ASSERT_TRUE(built->Build().ok());
  std::filesystem::remove(folder / "tool");
  EXPECT_EQ(built->Attempt({}, "").status().code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(unbuilt->Build().code(), absl::StatusCode::kFailedPrecondition);
}

TEST(Runner, TheCompilersWordsDecideNothing) {
  for (const std::string words : {"signal: killed", "Killed signal terminated program cc1",
                                  "No space left on device", "File size limit exceeded"}) {
    EXPECT_EQ(FailureOfBuilding("echo " + words + "; exit 1").value_or("no result"), words + '\n');
  }
}

TEST(Runner, ASignalThatAProgramSendsItselfIsItsOwnFault) {
  for (const std::string command : {"kill -9 $$", "kill -TERM $$", "exit 143"}) {
    const auto solution = Runner({}, std::nullopt).FromCommand("true; " + command).value();
    EXPECT_EQ(solution->Attempt({}, "").value().attempt.end(), v1::Attempt::END_RUNTIME_ERROR)
        << command;
  }
}

TEST(Toolchain, ABuildIsKeptUnderItsExpandedCommand) {
  const auto fingerprint = [](const std::string& build, int memory_mib) {
    Language language = *Languages().Named("c");
    language.build = build;
    return Toolchain::Find(language, {.memory_mib = memory_mib}, std::nullopt)->Fingerprint();
  };
  EXPECT_EQ(fingerprint("gcc {sources}", 64), fingerprint("gcc {sources}", 128));
  EXPECT_NE(fingerprint("gcc -DM={memory}", 64), fingerprint("gcc -DM={memory}", 128));
}

TEST(Toolchain, WhatGccWouldOnlyWarnOfIsNoErrorInAnyVersion) {
  const Sources sources = ArrangeSources({{"a.c", "int main() {}"}}, Languages()).value();
  const Toolchain tools = Toolchain::Find(sources.language, {}, std::nullopt).value();
  EXPECT_THAT(tools.BuildLaunch(sources, "", "")->command, testing::Contains("-fpermissive"));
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
