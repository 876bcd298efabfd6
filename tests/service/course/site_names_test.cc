#include "service/course/site_names.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace blizzard::service {
namespace {

std::string StudentAndFile(std::string_view site, std::string_view name) {
  const auto uploaded = ReadSiteName(site, name);
  return uploaded ? uploaded->student + "|" + uploaded->file : "no fit";
}

TEST(SiteNames, CanvasGivesTheStudentWhetherLateOrNot) {
  EXPECT_EQ(StudentAndFile("canvas", "kim_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_LATE_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_late_11_901_main.py"), "kim_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "_LATE_11_901_main.py"), "_11|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "kim_2_su_11_901_try_3_4_b.py"), "kim_2_su_11|try_3_4_b.py");
}

TEST(SiteNames, CanvasHasAnonymousStudentsAndEntriesThatAreNotFiles) {
  EXPECT_EQ(StudentAndFile("canvas", "anon_aB3xZ_901_main.py"), "anon_aB3xZ|main.py");
  EXPECT_EQ(StudentAndFile("canvas", "LATE_anon_12345_903_1_a.py"), "anon_12345|1_a.py");
  EXPECT_EQ(StudentAndFile("canvas", "anon_LATE_7_903_a.py"), "anon_7|a.py");
  EXPECT_EQ(StudentAndFile("canvas", "choi_LATE_1045_text.html"), "choi_1045|text.html");
  EXPECT_TRUE(ReadSiteName("canvas", "LATE_anon_Qw9Rt_link.html")->late);
  EXPECT_FALSE(ReadSiteName("canvas", "chocolate_11_901_late.py")->late);
}

TEST(SiteNames, OnlyCanvassMarkOfARepeatedUploadIsDropped) {
  EXPECT_EQ(WithoutRepeatMark("main-7.py"), "main.py");
  EXPECT_EQ(WithoutRepeatMark("main-3f2a9c1e-7b4d-4e0a-9c55-0d1e2f3a4b5c.py"), "main.py");
  EXPECT_EQ(WithoutRepeatMark("hw-3-1.py"), "hw-3.py");
  EXPECT_EQ(WithoutRepeatMark("Makefile-1"), "Makefile");
  for (const char* file : {"boj-21611.c", "a-8.py", "hw-3b.py", "main-.py", "-1.py", "main2.py"}) {
    EXPECT_EQ(WithoutRepeatMark(file), file);
  }
}

TEST(SiteNames, BlackboardNamesAnAttemptsFilesAndItsReceipt) {
  const std::string attempt = "HW_attempt_1_lee_attempt_2026-03-01-11-00-00";
  EXPECT_EQ(StudentAndFile("blackboard", attempt + "_a_b.py"), "HW_attempt_1_lee|a_b.py");
  EXPECT_EQ(StudentAndFile("blackboard", attempt + ".txt"), "HW_attempt_1_lee|");
  EXPECT_EQ(StudentAndFile("blackboard", "lee_attempt_2.py"), "no fit");
}

TEST(SiteNames, MoodleNamesAFileOrAFolder) {
  EXPECT_EQ(StudentAndFile("moodle", "Kim Su_7_assignsubmission_file_a-1.py"), "Kim Su_7|a-1.py");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_2_7_assignsubmission_file_"), "Kim_2_7|");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_7_assignsubmission_file"), "Kim_7|");
  EXPECT_EQ(StudentAndFile("moodle", "Kim_7_assignsubmission_onlinetext_"), "Kim_7|");
}

TEST(SiteNames, OtherNamesDoNotFit) {
  for (const char* name : {"", "kim.py", "kim_11_main.py", "kim_11_901_"}) {
    EXPECT_EQ(StudentAndFile("canvas", name), "no fit") << name;
  }
  EXPECT_EQ(StudentAndFile("moodle", "kim_11_901_main.py"), "no fit");
  EXPECT_EQ(StudentAndFile("gradescope", "submission_metadata.yml"), "no fit");
  EXPECT_EQ(StudentAndFile("", "Kim_7_assignsubmission_file_a.py"), "no fit");
}

}  // namespace
}  // namespace blizzard::service
