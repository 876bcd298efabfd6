// What leaves the user's machine. tests/service/input shows that it is enough for every layout.

#include "client/files/snapshot.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "client/files/save.h"
#include "proto/files/file_role.h"
#include "proto/support/descriptor.h"
#include "service/files/sent_files.h"
#include "service/input/source_reader.h"
#include "service/input/test_source.h"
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

TEST_F(Snapshot, PacksBoardsAndGivesBackEveryByteFromAnyPlace) {
  std::mt19937 random(1);
  std::string bytes;
  // Stretches that pack well take turns with stretches that do not.
  for (int stretch = 0; stretch < 25; ++stretch) {
    for (size_t left = random() % (stretch % 2 == 0 ? 400'000 : 60'000); left > 0; --left) {
      bytes += static_cast<char>(stretch % 2 == 0 ? '0' + random() % 4 : random());
      bytes += ' ';
    }
  }
  folder_.Write("1.in", bytes);
  const Files pieces = Pieces({Arguments::Kind::kTests, {"1.in"}});
  size_t sent_bytes = 0;
  for (const v1::File& piece : pieces) sent_bytes += piece.content().size();
  EXPECT_LT(sent_bytes, bytes.size() / 3);

  const service::SentFiles sent = service::SentFiles::From(pieces, {}).value();
  for (int64_t start = 0; start < std::ssize(bytes); start += 1 + std::ssize(bytes) / 7) {
    const auto file = sent.tree().Open(folder_ / "1.in");
    file->Seek(start, SEEK_SET);
    std::string read;
    for (std::string_view block; !(block = file->NextBlock()).empty();) read += block;
    EXPECT_TRUE(read == bytes.substr(start)) << "from " << start;
  }
}

TEST_F(Snapshot, WithPackedBytesThatAreCutShortIsRefused) {
  v1::DiskEntry entry;
  entry.set_path("/1.in");
  entry.set_packed(true);
  entry.set_data("\x09short");
  Files pieces;
  pieces.Add()->set_is_snapshot(true);
  pieces[0].set_content(static_cast<char>(entry.ByteSizeLong()) + entry.SerializeAsString());
  EXPECT_EQ(service::SentFiles::From(pieces, {}).status(),
            absl::InvalidArgumentError("a piece of the snapshot is damaged"));
}

TEST_F(Snapshot, ThatTheServerCannotReadBackIsNoFaultOfTheFiles) {
  folder_.Write("main.py", std::string(2 << 20, '#'));
  const service::SentFiles sent =
      service::SentFiles::From(Pieces({Arguments::Kind::kHandIn, {"main.py"}}), {}).value();
  ASSERT_EQ(service::ReadHandIn(sent, {}).status(), absl::OkStatus());

  folder_.Write("1.in", std::string(2 << 20, ' '));
  const ChunkSource cases =
      service::TestSource::Open(
          service::SentFiles::From(Pieces({Arguments::Kind::kTests, {"1.in"}}), {}).value(), {},
          [](std::string_view) {})
          .value()
          .Cases();

  const Descriptor unreadable(open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (const auto& open_file : std::filesystem::directory_iterator("/proc/self/fd")) {
    const std::string name = std::filesystem::read_symlink(open_file).filename();
    if (name.starts_with("blizzard-") && name.ends_with("(deleted)"))
      dup2(unreadable.get(), std::stoi(open_file.path().filename()));
  }
  EXPECT_EQ(service::ReadHandIn(sent, {}).status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(cases().status().code(), absl::StatusCode::kResourceExhausted);
}

TEST(SavedPages, AreOnlyPagesInTheFolder) {
  const test::TempFolder folder;
  for (const char* name : {"run.sh", "below/kim.html", "kim.html"}) {
    Files files;
    *files.Add() = MakeFile(name, "text");
    const bool is_page = name == std::string("kim.html");
    EXPECT_EQ(SavePages(folder / "pages", files).ok(), is_page) << name;
    EXPECT_EQ(std::filesystem::exists(folder / "pages/" + name), is_page) << name;
  }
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
