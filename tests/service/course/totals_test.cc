// The stored roster and the totals, through the real handlers.

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/print/words.h"
#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

class TotalsTest : public CourseTest {
 protected:
  absl::StatusOr<v1::PutRosterResponse> Store(const std::string& lines,
                                              const std::string& fields = "") {
    Advance(absl::Seconds(1));
    auto request = Parsed<v1::PutRosterRequest>(fields);
    *request.mutable_file() = MakeFile("list", lines);
    return Call<v1::PutRosterResponse>(request);
  }

  // "kim 2/3, lee 0/3 missing".
  std::string Totals(const std::string& link = "") {
    const auto course = Call<v1::GetCourseResponse>(v1::GetCourseRequest(), link).value();
    std::vector<std::string> rows;
    for (const auto& row : course.rows()) {
      std::string& text =
          rows.emplace_back(row.student() + ' ' + OutOf(row.points(), row.max_points()));
      for (const auto& cell : row.cells()) {
        if (cell.state() != v1::GetCourseResponse::Cell::STATE_MARKED)
          text += ' ' + EnumWord(v1::GetCourseResponse::Cell::State_Name(cell.state()), "STATE_");
      }
      if (row.not_on_roster()) text += " stranger";
    }
    return absl::StrJoin(rows, ", ");
  }
};

INSTANTIATE_TEST_SUITE_P(On, TotalsTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

TEST_P(TotalsTest, WorkFromBeforeTheRosterStaysItsStudents) {
  Put(3);
  HandIn("1001_kim", "passes 2");
  HandIn("han", "passes 1");
  WorkAll();
  EXPECT_EQ(Totals(), "1001_kim 2/3, han 1/3");
  EXPECT_THAT(Store("ID,Name\n1001,kim\n1002,lee").value().notes(),
              testing::Contains(testing::HasSubstr("such as han")));
  EXPECT_EQ(Totals(), "kim_1001 2/3, lee_1002 0/3 missing, han 1/3 stranger");
  ASSERT_TRUE(Decide("kim", "points: 3").ok());
  EXPECT_EQ(Rows(), "1001_kim 3/3 #1, han 1/3 #2");
  EXPECT_EQ(Book().missing(0).student(), "lee_1002");
  EXPECT_EQ(Book().rows(1).review().code(), "not_on_roster");
  EXPECT_TRUE(absl::IsInvalidArgument(Decide("kym", "points: 3").status()));
  EXPECT_TRUE(Decide("1002", "points: 1").value().warnings().empty());
}

TEST_P(TotalsTest, ANewRosterAddsAndWithdrawsAndLosesNoWork) {
  Put(3);
  ASSERT_TRUE(Store("ID,Name\n1,kym\n2,lee\n3,han").ok());
  for (const char* student : {"kym_1", "lee_2", "han_3"}) HandIn(student, "passes 2");
  WorkAll();
  ASSERT_TRUE(Decide("lee", "points: 2.5").ok() && Decide("han", "withdraw: true").ok());
  const v1::PutRosterResponse second = Store("ID,Name\n1,kim\n4,lee").value();
  EXPECT_THAT(second.added(), testing::ElementsAre("lee_4"));
  EXPECT_THAT(second.withdrawn(), testing::ElementsAre("lee_2", "han_3"));
  EXPECT_EQ(Totals(), "kym_1 2/3, lee_4 0/3 missing");
  EXPECT_EQ(Rows(), "kym_1 2/3 #1");
  EXPECT_TRUE(absl::IsFailedPrecondition(TryHandIn("lee_2", "passes 3", "", true).status()));

  ASSERT_TRUE(Store("ID,Name\n1,kim\n2,lee\n3,han").ok());
  EXPECT_EQ(Totals(), "kym_1 2/3, lee_2 2.5/3, han_3 0/0 withdrawn");
}

TEST_P(TotalsTest, AListOfNamesCanBecomeOneWithIds) {
  Put(1);
  ASSERT_TRUE(Store("kim\nlee").ok());
  HandIn("kim", "passes 1");
  HandIn("lee", "passes 1");
  WorkAll();
  ASSERT_TRUE(Store("ID,Name\n1,kim\n2,lee\n3,lee").ok());
  EXPECT_EQ(Totals(), "kim 1/1, lee_2 0/1 missing, lee_3 0/1 missing");
}

TEST_P(TotalsTest, IdsThatHaveMovedToOtherPeopleAreRefused) {
  ASSERT_TRUE(Store("ID,Name\n1,kim\n2,lee").ok());
  EXPECT_THAT(std::string(Store("ID,Name\n1,han\n2,kim\n3,lee").status().message()),
              testing::HasSubstr("kim has the id that was lee's"));
}

TEST_P(TotalsTest, ANamesakeGetsNobodysWorkUnlessTheStaffSaySo) {
  Put(1);
  ASSERT_TRUE(Store("ID,Name\n1001,kim").ok());
  HandIn("kim_1001", "passes 1");
  WorkAll();
  const std::string list = "Student,ID,SIS User ID\nkim,599,1099";
  EXPECT_THAT(Store(list).value().notes(),
              testing::Contains(testing::HasSubstr("--same 'kim_1001=kim_599'")));
  EXPECT_EQ(Totals(), "kim_599 0/1 missing");
  EXPECT_FALSE(Store(list, "same {key: '1002' value: '1099'}").ok());
  ASSERT_TRUE(Store(list, "same {key: 'kim_1001' value: 'kim_599'}").ok());
  EXPECT_EQ(Totals(), "kim_1001 1/1");
  UseLinksForTheWholeCourse();
  EXPECT_EQ(Totals("kim_599"), "kim_599 1/1");
  EXPECT_EQ(Store(list).value().added_size(), 0);
}

TEST_P(TotalsTest, ALateCorrectionLeavesNothingBehind) {
  Put(3);
  ASSERT_TRUE(Store("ID,Name\n1001,kim\n1002,lee").ok());
  HandIn("kim_1001", "passes 3");
  const std::string list = "ID,Name\n1091,kim\n1092,lee";
  ASSERT_TRUE(Store(list).ok());
  HandIn("kim_1091", "passes 1");
  HandIn("lee_1092", "passes 2");
  WorkAll();
  const std::string same = "same {key: '1001' value: '1091'} same {key: '1002' value: '1092'}";
  EXPECT_THAT(std::string(Store(list, same).status().message()),
              testing::HasSubstr("w has work or decisions under both kim_1001 and kim_1091"));
  ASSERT_TRUE(Decide("kim_1091", "withdraw: true").ok());
  ASSERT_TRUE(Store(list, same).ok());
  EXPECT_EQ(Totals(), "kim_1001 3/3, lee_1002 2/3");
}

TEST_P(TotalsTest, SomeoneWhoHasLeftIsStillANamesake) {
  Put(1);
  ASSERT_TRUE(Store("ID,Name\n1001,kim").ok() && Store("ID,Name\n1003,kim").ok());
  HandIn("kim", "passes 1");
  WorkAll();
  EXPECT_EQ(Totals(), "kim_1003 0/1 missing, kim 1/1 stranger");
}

TEST_P(TotalsTest, ADecisionAboutOneMemberStandsInPlaceOfTheTeamsRow) {
  Put(3);
  HandIn("kim_1, lee_2, han_3", "passes 3", "site: 'gradescope' site_id: '1,2,3'");
  WorkAll();
  ASSERT_TRUE(Store("ID,Name\n1,kim\n2,lee\n3,han").ok());
  ASSERT_TRUE(Decide("lee", "points: 1").ok() && Decide("han", "withdraw: true").ok());
  EXPECT_EQ(Totals(), "kim_1 3/3, lee_2 1/3, han_3 0/0 withdrawn");
  EXPECT_FALSE(Book().rows(0).has_review());
}

TEST_P(TotalsTest, OrdinaryCorrectionsKeepEveryone) {
  ASSERT_TRUE(Store("ID,Name\n00123,kim\n124,kin").ok());
  const v1::PutRosterResponse reply = Store("ID,Name\n123,kim\n124,kim").value();
  EXPECT_EQ(reply.added_size() + reply.withdrawn_size(), 0);
  EXPECT_THAT(reply.notes(), testing::Contains("kin_124 is now called kim"));
}

TEST_P(TotalsTest, ANewcomerNeverTakesTheNameOfSomeoneWhoLeft) {
  ASSERT_TRUE(Store("Name,Email\nkim,a@example.org").ok());
  const std::string list = "Name,Email\nkim,b@example.org";
  EXPECT_THAT(Store(list).value().added(), testing::ElementsAre("kim_2"));
  EXPECT_EQ(Store(list).value().added_size(), 0);
}

TEST_P(TotalsTest, TwoRowsThatCouldBeOnePersonsAreLeftToTheStaff) {
  Put(3);
  HandIn("1001", "passes 1");
  HandIn("kim", "passes 2");
  WorkAll();
  ASSERT_TRUE(Store("ID,Name\n1001,kim").ok());
  EXPECT_EQ(Totals(), "kim_1001 0/3 to_review");
  ASSERT_TRUE(Decide("1001", "withdraw: true").ok());
  EXPECT_EQ(Totals(), "kim_1001 2/3");
  UseLinksForTheWholeCourse();
  EXPECT_EQ(Totals("kim_1001"), "kim_1001 2/3");
  ASSERT_TRUE(Decide("kim_1001", "points: 1").ok());
  EXPECT_EQ(Rows(), "kim 1/3 #2");
}

TEST_P(TotalsTest, ALinkOfOneWhoHasLeftSaysThatItTakesNoHandIn) {
  ASSERT_TRUE(Store("ID,Name\n1001,kim\n1002,lee").ok());
  ASSERT_TRUE(Store("ID,Name\n1002,lee").ok());
  Put(1);
  const auto may_hand_in = [this](const char* student) {
    return Call<v1::GetLinkResponse>(v1::GetLinkRequest(), student).value().may_hand_in();
  };
  EXPECT_TRUE(may_hand_in("lee_1002"));
  EXPECT_FALSE(may_hand_in("kim_1001"));
}

TEST_P(TotalsTest, ALinkSeesItsOwnRowOnceTheAssignmentOpens) {
  Put(3, absl::StrCat("marking {opens {seconds: ", now() + 100, "}}"));
  HandIn("lee", "passes 3");
  EXPECT_EQ(Totals("kim"), "kim 0/0");
  EXPECT_TRUE(absl::IsNotFound(TryHandIn("kim", "passes 2", "", true).status()));
  EXPECT_TRUE(absl::IsNotFound(Call<v1::GetTaskResponse>(v1::GetTaskRequest(), "kim").status()));
  Advance(absl::Seconds(100));
  ASSERT_TRUE(TryHandIn("kim", "passes 2", "", true).ok());
  EXPECT_EQ(Totals("kim"), "kim 0/3 waiting");
  WorkAll();
  EXPECT_EQ(Totals("kim"), "kim 2/3");
}

TEST_P(TotalsTest, APreviewShowsADecisionsEffectAndRecordsNothing) {
  Put(3);
  HandIn("kim", "passes 2");
  WorkAll();
  const auto request =
      Parsed<v1::UpdateStudentRequest>("student: 'kim' decision {points: 1} validate_only: true");
  EXPECT_EQ(Call<v1::UpdateStudentResponse>(request).value().row().points(), 1);
  EXPECT_EQ(Rows(), "kim 2/3 #1");
  EXPECT_EQ(Assignment().event_count(), 1);
}

TEST_P(TotalsTest, OnlyIdenticalProgramsOfDifferentPartiesArePointedOut) {
  Put(1);
  for (const char* student : {"a", "b"}) HandIn(student, "passes 1");
  HandIn("c", "passes 1 ");
  for (const char* student : {"d", "e"}) HandIn(student, "passes 0", "site: 'team' site_id: 'T'");
  for (const char* student : {"f", "g"}) HandIn(student, "report");
  const v1::ClassSummary summary = Book().summary();
  ASSERT_EQ(summary.identical_size(), 1);
  EXPECT_THAT(summary.identical(0).names(), testing::ElementsAre("a", "b"));
}

}  // namespace
}  // namespace blizzard::service
