// Reading class lists, and telling who a name means.

#include "service/course/roster.h"

#include <gmock/gmock.h>

#include <string>

#include "absl/strings/str_join.h"

namespace blizzard::service {
namespace {

// The students' names with "|" between, or the error.
std::string Listed(const std::string& text, const std::string& id = "",
                   const std::string& name = "") {
  v1::RosterColumns columns;
  columns.set_id(id);
  columns.set_name(name);
  const absl::StatusOr<Roster> roster = Roster::Read("list", text, columns);
  if (!roster.ok()) return std::string(roster.status().message());
  return absl::StrJoin(roster->people.all(), "|",
                       [](std::string* out, auto& person) { *out += person.student(); });
}

std::string Whose(const std::string& list, const std::string& student, const std::string& site = "",
                  const std::string& site_id = "") {
  v1::LinkHolder row;
  row.set_student(student);
  row.set_site(site);
  row.set_site_id(site_id);
  const People people = Roster::Read("list", list).value().people;
  return absl::StrJoin(people.Find(row), "|",
                       [&](std::string* out, size_t place) { *out += people.all()[place].id(); });
}

TEST(RosterTest, FindsTheColumnsOfATeachersOwnTable) {
  for (const char* text : {
           "학번,이름,이메일\n20260001,학생가,a@example.org\n",
           "번호\t성명(Name)\t학과\t학 번\n1\t학생가\t전산\t20260001\n",
           "2026학년도 명단;;\n;;\nStudent ID;Username;Name\n20260001;ga;학생가\n",
           "학번,성,이름\r20260001,학,생가\r",
           "1,20260001,학생가,a@example.org\n",
           "20260001, 학생가\n",
       })
    EXPECT_EQ(Listed(text), "학생가_20260001") << text;
  EXPECT_EQ(Listed("Surname,First name,ID\nKim,Su,s1\n"), "Su Kim_s1");
  EXPECT_EQ(Listed("ID,Name,Email,Year\nstudent1,Su,a@b,2\n"), "Su_student1");
  EXPECT_EQ(Listed("Student,ID\nSu,s1\n"), "Su_s1");
  EXPECT_EQ(Listed("학번\n20260001\n"), "20260001");
  EXPECT_EQ(Listed("Email address\na@example.org\n"), "a@example.org");
  EXPECT_EQ(Listed("번호,이름\n1,학생가\n"), "학생가");
  EXPECT_EQ(Listed("Han, Su\nKim, Jo\n"), "Han, Su|Kim, Jo");
}

TEST(RosterTest, ReadsAnIdAsASpreadsheetShowsIt) {
  for (const std::string id :
       {"20260001.0", "20260001,00", "20,260,001", "20.260.001", "20 260 001",
        "20\u00A0260\u00A0001", "２０２６０００１", "2.0260001E+07"})
    EXPECT_EQ(Listed("학번;이름\n" + id + ";\"Kim\n Su\""), "Kim Su_20260001") << id;
  EXPECT_EQ(Listed("ID,Name\n2026.001,Su\n2026-1,Jo\n007,Bo"), "Su_2026.001|Jo_2026-1|Bo_007");
}

TEST(RosterTest, PassesOverTotalsAndTheTitlesOfSections) {
  EXPECT_EQ(Listed("학번,이름\n-,-\n1,가\n2분반,\n학번,이름\n2,나\n합계,2명\nTotal,2\n```\n3,"
                   "\n20260004,Sum"),
            "가_1|나_2|3|Sum_20260004");
  EXPECT_EQ(Listed("번호,학번,이름\n1,20260001,가\n합계,,1명"), "가_20260001");
}

TEST(RosterTest, TwoStudentsWithOneNameStayTwo) {
  EXPECT_EQ(Listed("학번,이름\n1,학생\n2,학생\n"), "학생_1|학생_2");
  EXPECT_EQ(Listed("Name,Email\nSu,a@x\nSu,b@x\n"), "Su|Su_b@x");
}

TEST(RosterTest, AsksForAFlagWhereItWouldHaveToGuess) {
  using testing::HasSubstr;
  const std::string two_ids = "학번,수험번호,이름\n20260001,7001,학생가\n";
  EXPECT_THAT(
      Listed(two_ids),
      HasSubstr("the ids could be in column 1 or 2; give its heading or number as --id-column"));
  EXPECT_EQ(Listed(two_ids, "수험번호"), "학생가_7001");
  EXPECT_THAT(Listed(two_ids, "학과"), HasSubstr("there is no column"));
  EXPECT_THAT(Listed("ID,Name,이름\n1,Su,수\n"), HasSubstr("--name-column"));
  const std::string unknown = "Matrikel,Wer\n20260001,Su\n";
  EXPECT_THAT(Listed(unknown), HasSubstr("cannot tell which column"));
  EXPECT_EQ(Listed(unknown, "1", "2"), "Su_20260001");
  EXPECT_EQ(Listed(unknown, "Matrikel", "Wer"), "Su_20260001");
  EXPECT_THAT(Listed("Matrikel,Name\n20260001,Su\n"), HasSubstr("--id-column"));
  EXPECT_THAT(Listed("20260001,학생가,전산\n"), HasSubstr("--name-column"));
}

TEST(RosterTest, NamesTheLineOfAFault) {
  EXPECT_EQ(Listed("학번,이름\n1,가\n1,나\n"), "list:3: the ID 1 is on an earlier row too");
  EXPECT_THAT(Listed("학번,이름\n2.03E+07,가\n"),
              testing::StartsWith("list:2: the spreadsheet has rounded"));
}

constexpr const char* kClass =
    "학번,이름,이메일\n20260001,학생가,ga@x\n20260002,학생나,\n20260003,학생나,\n20260004,Kim "
    "Su,\n20260005,Kim,\n";

TEST(PeopleTest, MatchesAFileByItsIdOrItsName) {
  for (const char* name : {"20260001", "학생가", "20260001_학생가", "학생가(20260001)",
                           "20260001학생가", "hw3-20260001", "20260001_이름", "과제2_학생가", "GA"})
    EXPECT_EQ(Whose(kClass, name), "20260001") << name;
  EXPECT_EQ(Whose(kClass, "학생나_20260003"), "20260003");
  EXPECT_EQ(Whose(kClass, "hw_kim_su"), "20260004");
  EXPECT_EQ(Whose(kClass, "kimsu_20260005", "canvas", "20260005"), "20260004");
}

TEST(PeopleTest, ALineMayHaveAnIdAndAName) {
  for (const char* name : {"20260001", "학생가"})
    EXPECT_EQ(Whose("20260001 학생가\nKim Su 20260002", name), "20260001") << name;
}

TEST(PeopleTest, ANamesakeOnASitesListHasAnotherStudentNumber) {
  const std::string list = "Student,ID,SIS User ID\nSu,599,1099\n";
  EXPECT_EQ(Whose(list, "Su_1099"), "599");
  EXPECT_EQ(Whose(list, "Su_1001"), "");
}

TEST(PeopleTest, ANameThatCouldBeAnothersIsNobodys) {
  for (const char* name : {"학생나", "20260002_학생가", "20269999_학생가", "20260001_20260002",
                           "학생", "Kim Jo", "202600011"})
    EXPECT_EQ(Whose(kClass, name), "") << name;
}

TEST(PeopleTest, MoodlesTeamIsNotTheParticipantWithItsNumber) {
  for (const std::string header : {"Identifier,Full name,Group,Grade,Maximum grade\n",
                                   "ID,Name,Gruppe,Bewertung,Bestwertung\n"}) {
    const std::string sheet = header +
                              "Participant 7,A,Team B,,3.00\nParticipant 8,B,Team: "
                              "A,,3.00\nParticipant 9,C,Team: A,,3.00\n";
    EXPECT_EQ(Whose(sheet, "Team A_7", "moodle", "7"), "8|9");
    EXPECT_EQ(Whose(sheet, "A_7", "moodle", "7"), "7");
  }
  EXPECT_EQ(Whose("Identifier,Full name,Group,Grade\nParticipant 7,Su,Team B,\n", "Renamed_7",
                  "moodle", "7"),
            "");
}

}  // namespace
}  // namespace blizzard::service
