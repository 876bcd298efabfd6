#include "client/input/site_names.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace blizzard::client {
namespace {

std::string StudentAndFile(std::string_view site, std::string_view name) {
  const auto uploaded = ReadSiteName(site, name);
  return uploaded ? uploaded->student + "|" + uploaded->file : "no fit";
}

TEST(SiteNames, CanvasGivesTheStudentWhetherLateOrNot) {
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_LATE_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_late_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_2_su_11_901_try_3_4_b.py"), "kim_2_su_11|try_3_4_b.py");
}

TEST(SiteNames, CanvasDropsOnlyTheNumberOfARepeatedUpload) {
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_main-12.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_hw-3-1.py"), "kim_11|hw-3.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_Makefile-1"), "kim_11|Makefile");
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_.gitignore-1"), "kim_11|.gitignore");
  for (const std::string file : {"hw-3b.py", "main-.py", "-1.py", "main2.py", ".gitignore"}) {
    EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_" + file), "kim_11|" + file);
  }
}

TEST(SiteNames, MoodleNamesAFileOrAFolder) {
  EXPECT_EQ(StudentAndFile("moodle", "Kim Su_7_assignsubmission_file_a-1.py"), "Kim Su_7|a-1.py");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_2_7_assignsubmission_file_"), "Kim_2_7|");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_7_assignsubmission_file"), "Kim_7|");
}

TEST(SiteNames, OtherNamesDoNotFit) {
  for (const char* name : {"", "kim.py", "kim_11_main.py", "kim_11_901_", "_11_901_a.py"}) {
    EXPECT_EQ(StudentAndFile("canvas", name), "no fit") << name;
  }
  EXPECT_EQ(StudentAndFile("moodle", "kim_11_901_main.py"), "no fit");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_7_assignsubmission_onlinetext_"), "no fit");
  EXPECT_EQ(StudentAndFile("", "Kim_7_assignsubmission_file_a.py"), "no fit");
}

}  // namespace
}  // namespace blizzard::client
