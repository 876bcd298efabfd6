// What leaves the user's machine. tests/service/input shows that it is enough for every layout.

#include "client/files/snapshot.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "proto/files/file_role.h"
#include "service/files/sent_files.h"
#include "service/program/language.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

using testing::UnorderedElementsAre;

class Snapshot : public testing::Test {
 protected:
  // Each file holds its name between brackets.
  void Write(const std::vector<std::string>& names) {
    for (const std::string& name : names) folder_.Write(name, '[' + name + ']');
    names_.insert(names.begin(), names.end());
  }

  Files Pieces(Arguments arguments, bool is_in_process = false) {
    for (auto* paths : {&arguments.paths, &arguments.reserved}) {
      for (std::string& path : *paths) path = folder_ / path;
    }
    Files pieces;
    const auto keep = [&pieces](v1::File piece) {
      *pieces.Add() = std::move(piece);
      return absl::OkStatus();
    };
    EXPECT_EQ(TakeSnapshot(arguments, is_in_process, 100, keep), absl::OkStatus());
    return pieces;
  }

  std::set<std::string> Sent(const Arguments& arguments) {
    std::string bytes;
    for (const v1::File& piece : Pieces(arguments)) bytes += piece.content();
    std::set<std::string> sent = names_;
    std::erase_if(sent, [&](const std::string& name) {
      return bytes.find('[' + name + ']') == std::string::npos;
    });
    return sent;
  }

  const test::TempFolder folder_;
  std::set<std::string> names_;
};

TEST_F(Snapshot, OfAGivenFileHasOnlyTheNeighboursThatCouldPairWithIt) {
  Write({"1.in", "1.ans", "2.in", "2.ans", "tokens.txt", "out/01.txt", "out/2.txt", "other/1.ans"});
  EXPECT_THAT(Sent({Arguments::Kind::kTests, {"1.in"}}),
              UnorderedElementsAre("1.in", "1.ans", "out/01.txt"));
}

TEST_F(Snapshot, OfTestsHasNoHiddenFileProgramOrDocument) {
  Write({"t/1.in", "t/assignment.yaml", "t/.env", "t/.git/1.in", "t/answer.cpp", "t/notes.pdf",
         "assignment.yaml"});
  EXPECT_THAT(Sent({Arguments::Kind::kTests, {"t"}}),
              UnorderedElementsAre("t/1.in", "t/assignment.yaml"));
}

TEST_F(Snapshot, OfAClassFollowsNoStudentsLinkAndLeavesOutTheStaffsFiles) {
  Write({"c/kim/a.py", "c/kim/venv/b.py", "c/kim/report.pdf", "c/course.db", "secret/key.py",
         "late/lee.py"});
  std::filesystem::create_symlink(folder_ / "secret/key.py", folder_ / "c/kim/key.py");
  std::filesystem::create_directory_symlink(folder_ / "secret", folder_ / "c/kim/more");
  std::filesystem::create_symlink(folder_ / "late/lee.py", folder_ / "c/lee.py");
  EXPECT_THAT(Sent({Arguments::Kind::kClass, {"c"}, {"c/course.db"}}),
              UnorderedElementsAre("c/kim/a.py", "late/lee.py"));
}

TEST_F(Snapshot, CannotMakeAServerReadItsOwnDisk) {
  Write({"1.in"});
  const Files pieces = Pieces({Arguments::Kind::kTests, {"1.in"}}, /*is_in_process=*/true);
  EXPECT_EQ(service::SentFiles::From(pieces, {}).status().code(),
            absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(service::SentFiles::From(pieces, {.disk = true})
                ->tree()
                .Open(folder_ / "1.in")
                ->ReadAtLeast(9),
            "[1.in]");
}

TEST(ProgramNames, AreThoseOfTheBuiltInLanguages) {
  const service::Languages languages;
  for (const service::Language& language : languages.all()) {
    EXPECT_THAT(kBuiltInLanguages, testing::Contains(language.name));
    for (const std::string& suffix : language.suffixes)
      EXPECT_TRUE(IsProgramName("a" + suffix)) << suffix;
  }
  EXPECT_EQ(kBuiltInLanguages.size(), languages.all().size());
}

}  // namespace
}  // namespace blizzard::client
