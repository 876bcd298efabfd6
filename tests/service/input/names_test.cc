#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <string>
#include <vector>

#include "proto/files/file_name.h"
#include "proto/print/columns.h"
#include "service/input/case_file.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;

std::vector<std::string> Names(const std::vector<std::string>& paths) {
  const Folder here = {&Disk(), ""};
  std::deque<CaseFile> files;
  for (const std::string& path : paths) files.push_back({.file = {&here, path.c_str()}});
  MakeNamesUnique(files);
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const CaseFile& file : files) names.push_back(file.Name());
  return names;
}

TEST(Names, SortAsPeopleCount) {
  const std::vector<std::string> sorted = {
      "",  "0",    "01",    "1",   "1a", "2", "10", "99999999999999999999",
      "a", "a2b3", "a2b10", "a10", "가"};
  for (size_t i = 0; i < sorted.size(); ++i) {
    for (size_t j = 0; j < sorted.size(); ++j) {
      EXPECT_EQ(NaturallyBefore(sorted[i], sorted[j]), i < j) << sorted[i] << ' ' << sorted[j];
    }
  }
}

TEST(Names, DropTheSuffixUnlessThatWouldClash) {
  EXPECT_THAT(Names({"v1.2/a.in", "v1.2/b", "v1.2/a.in"}), ElementsAre("v1.2/a", "v1.2/b"));
  EXPECT_THAT(Names({"a.in", "a.txt", "b.in"}), ElementsAre("a.in", "a.txt", "b"));
  EXPECT_THAT(Names({"all.in", "all#2.in", "b#2.in"}), ElementsAre("all", "all#2.in", "b#2"));
}

TEST(Names, StayUniqueWhenEscapedOrShortened) {
  EXPECT_THAT(Names({"\xBF.in", "\\xbf.in"}), ElementsAre("\\xbf.in", "\\xbf.in~2"));
  const std::string tail(600, 'x');
  const std::vector<std::string> names = Names({"a/" + tail + ".in", "b/" + tail + ".in"});
  EXPECT_NE(names.at(0), names.at(1));
  EXPECT_LT(names.at(1).size(), 500U);
}

TEST(Names, TakeTheColumnsThatATerminalGivesThem) {
  EXPECT_EQ(DisplayWidth("a예제"), 5);
  EXPECT_EQ(DisplayWidth("\u1112\u1161\u11AB"), 2);
  EXPECT_EQ(DisplayWidth("e\u0301"), 1);
}

}  // namespace
}  // namespace blizzard::service
