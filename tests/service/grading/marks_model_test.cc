// Random hand-ins, decisions, revisions and faults, against a trivial model of the rules.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "service/grading/gradebook.h"
#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

// It keeps no result, and works out everything afresh from the rules as they stand.
struct MarksModel {
  struct Work {
    std::string id;
    int passes;  // -1 if it does not compile, and -2 if it is no program.
    int time;
  };

  struct Student {
    std::vector<Work> works;
    int due = 0;
    std::optional<int> points;
    std::string chosen;
    bool withdrawn = false;
  };

  int tests = 2;
  int due = 5;
  int penalty = 50;
  bool best = false;
  std::map<std::string, Student> students;

  // Nothing if it is no program.
  std::optional<double> PointsOf(const Student& student, const Work& work) const {
    if (work.passes == -2) return std::nullopt;
    return std::clamp(work.passes, 0, tests) * (IsLate(student, work) ? 1 - penalty / 100.0 : 1);
  }

  bool IsLate(const Student& student, const Work& work) const {
    return work.time > std::max(due, student.due);
  }

  const Work& Counted(const Student& student) const {
    const Work* counted = &student.works.front();
    for (const Work& work : student.works) {
      if (work.id == student.chosen) return work;
      const bool ordinary = !best && work.passes >= 0 && !IsLate(student, work);
      if (ordinary || PointsOf(student, work) >= PointsOf(student, *counted)) counted = &work;
    }
    return *counted;
  }

  std::string Rows() const {
    std::vector<std::string> rows;
    for (const auto& [name, student] : students) {
      if (student.withdrawn) continue;
      const Work& work = Counted(student);
      const auto points = student.points ? *student.points : PointsOf(student, work);
      rows.push_back(absl::StrCat(name, " ",
                                  points ? absl::StrCat(PointsText(*points), "/", tests) : "review",
                                  " #", work.id));
    }
    return absl::StrJoin(rows, ", ");
  }
};

class MarksModelTest : public CourseTest {
 protected:
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

  void Revise() {
    model_.tests = 1 + Below(4);
    model_.due = 1 + Below(9);
    model_.penalty = 25 * Below(5);
    model_.best = Below(4) == 0;
    Put(model_.tests, absl::StrCat("marking {due {seconds: ", model_.due, "} late_penalty: ",
                                   model_.penalty, model_.best ? " counts: COUNTS_BEST}" : "}"));
  }

  void HandInSomething(const std::string& name) {
    const int passes = Below(7) - 2;
    const int time = Below(12);
    const char* const kind = passes == -2 ? "report " : passes == -1 ? "broken " : "passes ";
    const v1::Submission taken = HandIn(name, absl::StrCat(kind, passes, " ", Below(3)),
                                        absl::StrCat("hand_in_time {seconds: ", time, "}"));
    model_.students[name].works.push_back({taken.id(), passes, time});
  }

  std::string DecideSomething(MarksModel::Student& student) {
    switch (Below(7)) {
      case 0:
      case 1:
        return absl::StrCat("due {seconds: ", student.due = 1 + Below(11), "}");
      case 2:
        return absl::StrCat("points: ", *(student.points = Below(3)));
      case 3:
        student.points.reset();
        student.chosen = student.works[Below(student.works.size())].id;
        return "submission_id: '" + student.chosen + "'";
      case 4:
        student.withdrawn = true;
        return "withdraw: true";
      default:
        student = {student.works};
        return "reset: true";
    }
  }

  // A worker does one job, or fails at it in one of the ways that it can.
  void WorkALittle() {
    using Report = v1::ReportAttemptsRequest;
    const std::vector<std::optional<Report::Outcome>> outcomes = {
        std::nullopt, std::nullopt, Report::OUTCOME_FAULT, Report::OUTCOME_GIVEN_UP,
        Report::OUTCOME_RELEASED};
    WorkOnce({.toolchain = Below(2) == 0 ? "usual" : "other",
              .only_reports = outcomes[Below(outcomes.size())]});
  }

  void Act() {
    const std::string name(1, static_cast<char>('a' + Below(3)));
    const int kind = Below(10);
    if (kind < 4 || !model_.students.contains(name)) {
      HandInSomething(name);
    } else if (kind < 7) {
      ASSERT_TRUE(Decide(name, DecideSomething(model_.students[name])).ok());
    } else if (kind < 9) {
      Revise();
    } else {
      Rejudge(Below(2) == 0 ? name : "");
    }
    for (int jobs = Below(3); jobs > 0; --jobs) WorkALittle();
  }

  void Play(int seed) {
    random_.seed(seed);
    model_ = {};
    Revise();
    std::map<int64_t, std::string> past;
    for (int round = 0; round < 12; ++round) {
      for (int acts = 1 + Below(4); acts > 0; --acts) Act();
      Advance(absl::Seconds(1));
      WorkAll({.name = absl::StrCat("worker ", seed, " ", round)});
      ASSERT_EQ(Rows(), model_.Rows()) << "round " << round;
      ASSERT_TRUE(Book().summary().complete()) << "round " << round;
      past[now()] = model_.Rows();
    }
    for (const auto& [time, rows] : past) EXPECT_EQ(Rows(time), rows) << "in the past";
    for (const auto& [name, student] : model_.students) {
      v1::FreeSpaceRequest request;
      request.set_student(name);
      ASSERT_TRUE(Call<v1::FreeSpaceResponse>(request).ok());
    }
    WorkAll();
    EXPECT_EQ(Rows(), model_.Rows()) << "once space has been freed";
    ASSERT_TRUE(Call<v1::DeleteAssignmentResponse>(v1::DeleteAssignmentRequest()).ok());
  }

  std::mt19937 random_;
  MarksModel model_;
};

INSTANTIATE_TEST_SUITE_P(On, MarksModelTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

TEST_P(MarksModelTest, TheGradebookIsTheModelsNowAndInThePast) {
  const char* const asked = std::getenv("BLIZZARD_TEST_SEEDS");
  const int seeds = asked != nullptr ? std::stoi(asked) : 5;
  for (int seed = 1; seed <= seeds; ++seed) {
    SCOPED_TRACE(seed);
    ASSERT_NO_FATAL_FAILURE(Play(seed));
  }
}

}  // namespace
}  // namespace blizzard::service
