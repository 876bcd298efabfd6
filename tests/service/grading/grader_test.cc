// Grading with the real judge and store, and solutions that are functions.

#include "service/grading/grader.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <latch>
#include <memory>
#include <string>
#include <vector>

#include "blizzard/text.h"
#include "engine/lab/generator.h"
#include "service/base/status_macros.h"
#include "service/batch/workers.h"
#include "service/judge/judge_case.h"
#include "service/store/sqlite.h"
#include "tests/support/cases.h"
#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ScriptedSolution final : public Solution {
 public:
  using Script = std::function<absl::StatusOr<int64_t>(const std::string& input)>;

  ScriptedSolution(std::string version, Script script)
      : version_(std::move(version)), script_(std::move(script)) {}

  Labels Identify() const override { return {{kSolutionLabel, version_}}; }

  absl::Status Build() override {
    built = true;
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& /*test*/,
                                      const std::string& input) const override {
    EXPECT_TRUE(built);
    ++runs;
    ASSIGN_OR_RETURN(const int64_t score, script_(input));
    v1::Attempt attempt = base;
    attempt.set_output(std::to_string(score));
    return attempt;
  }

  v1::Attempt base;  // What each attempt holds besides its output.
  std::atomic<bool> built = false;
  mutable std::atomic<int> runs = 0;

 private:
  const std::string version_;
  const Script script_;
};

std::shared_ptr<ScriptedSolution> Printing(int score) {
  return std::make_shared<ScriptedSolution>(std::to_string(score),
                                            [score](const std::string&) { return score; });
}

// Plays the game with the mistake of this name, or correctly if there is none.
std::shared_ptr<ScriptedSolution> Playing(const std::string& name) {
  const lab::Mistake* const mistake = lab::MistakeNamed(name, Rules::kBoj);
  return std::make_shared<ScriptedSolution>(name, [mistake](const std::string& input) {
    const lab::Draft draft = lab::Draft::Of(ParseCase(input)->puzzle);
    return lab::Play(draft, Rules::kBoj, mistake ? mistake->phases : lab::Phases()).score;
  });
}

absl::Status JudgeHere(const ChunkSource& source, const ResultSink& sink) {
  ASSIGN_OR_RETURN(const std::vector<Chunk> chunks, ReadAllChunks(source));
  Results results;
  for (const Chunk& chunk : chunks) {
    for (const v1::Case& test : chunk.cases) *results.Add() = JudgeCase(test, results.size());
  }
  return sink(results, 1);
}

v1::Case TextCase(const std::string& name, const std::string& text) {
  v1::Case test;
  test.set_name(name);
  test.set_text(text);
  return test;
}

// Two cases to a chunk.
TestSet Validated(const std::vector<v1::Case>& cases, std::vector<std::string>* notes = nullptr) {
  std::vector<Chunk> chunks((cases.size() + 1) / 2);
  for (size_t i = 0; i < cases.size(); ++i) *chunks[i / 2].cases.Add() = cases[i];
  chunks.back().last = true;
  return ValidateTests(SourceOf(chunks), JudgeHere,
                       [notes](std::string_view note) {
                         if (notes != nullptr) notes->emplace_back(note);
                       })
      .value();
}

constexpr const char* kWorthZero = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n";
constexpr const char* kWithGap = "3 1\n0 0 0\n0 0 0\n0 1 0\n1 1\n";

class GraderTest : public testing::Test {
 protected:
  // Each mark as "STUDENT PASSED/TOTAL", with its batch and its mistakes if it has any.
  std::vector<std::string> Grade(std::vector<Submission> submissions) {
    std::vector<std::string> rows;
    Grader grader(tests_, options_, calls_);
    status_ = grader.Grade(std::move(submissions), [&rows](const Mark& mark) {
      std::string& row = rows.emplace_back(
          absl::StrCat(mark.student, " ", mark.summary.passed(), "/", mark.summary.total()));
      if (!mark.batch.empty()) row += ' ' + mark.batch;
      if (!mark.summary.mistakes().empty()) row += ' ' + MistakeNames(mark.summary.mistakes());
      return absl::OkStatus();
    });
    summary_ = grader.summary();
    return rows;
  }

  TestSet tests_ =
      Validated({test::SampleCase("1"), TextCase("2", kWorthZero), test::SampleCase("3")});
  GraderOptions options_ = {.jobs = 4};
  GraderCalls calls_ = {.judge = JudgeHere};
  absl::Status status_;
  ClassSummary summary_;
};

TEST(ValidateTests, LeavesOutUnfairCasesAndDropsAnswers) {
  std::vector<std::string> notes;
  const TestSet tests =
      Validated({test::SampleCase("wrong answer file", 7), TextCase("fine", kWorthZero),
                 TextCase("gap", kWithGap), TextCase("invalid", "4 1")},
                &notes);
  EXPECT_EQ(tests.size, 2);
  EXPECT_EQ(tests.left_out, 1);
  EXPECT_EQ(tests.invalid, 1);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("the answer file says 7"),
                                 HasSubstr("gap is outside the contest's guarantees"),
                                 HasSubstr("the test invalid is invalid")));
  ASSERT_EQ(tests.chunks.size(), 1U);
  EXPECT_TRUE(tests.chunks[0].last);
  EXPECT_FALSE(tests.chunks[0].cases[0].has_expected_score());
  EXPECT_FALSE(tests.chunks[0].cases[0].has_attempt());
}

TEST(ValidateTests, TheDigestFollowsTheCasesAndNotTheirAnswers) {
  const std::string digest = Validated({test::SampleCase("a")}).digest;
  EXPECT_EQ(Validated({test::SampleCase("a", 7), TextCase("gap", kWithGap)}).digest, digest);
  EXPECT_NE(Validated({test::SampleCase("b")}).digest, digest);
  EXPECT_NE(Validated({TextCase("a", kWorthZero)}).digest, digest);
}

TEST_F(GraderTest, MarksComeInOrderThoughALaterStudentRunsFirst) {
  // The first student cannot finish until the second has run every chunk.
  std::latch second_ran(tests_.size);
  const auto waits = [&](const std::string&) {
    second_ran.wait();
    return 20;
  };
  const auto signals = [&](const std::string&) {
    second_ran.count_down();
    return 0;
  };
  EXPECT_THAT(Grade({{"a", "", std::make_shared<ScriptedSolution>("", waits)},
                     {"b", "", std::make_shared<ScriptedSolution>("", signals)},
                     {"c", "", Playing("")}}),
              ElementsAre("a 2/3", "b 1/3", "c 3/3"));
  EXPECT_EQ(summary_.Sentence(), "3 students on 3 tests: 1 with full marks");
}

TEST_F(GraderTest, AFaultOfTheMachineIsNeverAMark) {
  const auto fails = [](const std::string&) { return absl::UnavailableError("no room"); };
  EXPECT_THAT(Grade({{"a", "", Printing(20)},
                     {"b", "", std::make_shared<ScriptedSolution>("", fails)},
                     {"c", "", Printing(20)}}),
              ElementsAre("a 2/3"));
  EXPECT_EQ(status_, absl::UnavailableError("no room"));
  EXPECT_THAT(summary_.Sentence(), testing::EndsWith("grading did not finish"));
}

TEST_F(GraderTest, AFaultOfTheJudgeIsNeverAMark) {
  const std::vector<std::function<void(Results&)>> faults = {
      [](Results& results) { results[1].set_verdict(v1::VERDICT_JUDGE_ERROR); },
      [](Results& results) { results[1].set_verdict(v1::VERDICT_CANCELLED); },
      [](Results& results) { results[1].set_verdict(v1::VERDICT_INVALID_INPUT); },
      [](Results& results) { results.RemoveLast(); }};
  for (const auto& fault : faults) {
    calls_.judge = [&fault](const ChunkSource& source, const ResultSink& sink) {
      return JudgeHere(source, [&](const Results& results, double progress) {
        Results changed = results;
        fault(changed);
        return sink(changed, progress);
      });
    };
    EXPECT_THAT(Grade({{"a", "", Printing(20)}}), IsEmpty());
    EXPECT_EQ(status_.code(), absl::StatusCode::kAborted);
  }
}

TEST_F(GraderTest, NamesEachStudentsOwnMistake) {
  std::vector<v1::Case> traps;
  for (const auto& [name, draft] : lab::Generator({.families = {"trap"}}).TakeDefaultSet()) {
    traps.push_back(TextCase(name, WriteCase(draft.ToPuzzle(Rules::kBoj))));
  }
  tests_ = Validated(traps);
  EXPECT_THAT(Grade({{"a", "", Playing("stack-cascade")},
                     {"b", "", Playing("")},
                     {"c", "", Playing("last-run-stays")},
                     {"d", "", Printing(-1)},
                     {"e", "", Playing("last-run-stays")}}),
              ElementsAre(testing::MatchesRegex("a [0-9/]+ stack-cascade or stack-cascade-inward"),
                          testing::MatchesRegex("b [0-9/]+"),
                          testing::MatchesRegex("c [0-9/]+ last-run-stays"),
                          testing::MatchesRegex("d 0/[0-9]+"),
                          testing::MatchesRegex("e [0-9/]+ last-run-stays")));
  ASSERT_EQ(summary_.mistakes.size(), 3U);
  EXPECT_EQ(summary_.mistakes[0].first->name, "last-run-stays");
  EXPECT_EQ(summary_.mistakes[0].second, 2);
}

class StoringGraderTest : public GraderTest {
 protected:
  StoringGraderTest() {
    options_.batch_prefix = "w";
    options_.labels = {{"course", "cs"}};
    calls_.get_batch = [this](const std::string& id) { return store_->GetBatch({"", id}); };
    calls_.list_results = [this](const v1::Batch& batch, const std::vector<v1::Verdict>& verdicts,
                                 const ResultSink& sink) {
      const store::ResultQuery query = {.limit = 100,
                                        .verdicts = {verdicts.begin(), verdicts.end()}};
      return sink(store_->ListResults({"", batch.id()}, query)->results, 1);
    };
    calls_.store = std::bind_front(&StoringGraderTest::StoreAndWait, this);
  }

  absl::Status StoreAndWait(const std::string& id, const Labels& labels, const ChunkSource& source,
                            const ResultSink& sink) {
    ASSIGN_OR_RETURN(const std::vector<Chunk> chunks, ReadAllChunks(source));
    v1::SubmitCasesRequest request;
    request.mutable_labels()->insert(labels.begin(), labels.end());
    for (const Chunk& chunk : chunks) {
      if (chunk.last && drop_last_chunk_) return absl::UnavailableError("cut off");
      *request.mutable_cases() = chunk.cases;
      request.set_keep_open(!chunk.last);
      RETURN_IF_ERROR(store_->Submit({"", id}, request).status());
      request.set_first_index(request.first_index() + chunk.cases.size());
    }
    for (store::ChangeSignal::Subscription changes = store_->WatchBatch({"", id});;) {
      ASSIGN_OR_RETURN(const store::ResultPage page, store_->ListResults({"", id}, {.limit = 100}));
      if (page.last) return sink(page.results, 1);
      changes.Wait(std::chrono::seconds(1));
    }
  }

  bool drop_last_chunk_ = false;
  const test::TempFolder folder_;
  const std::unique_ptr<store::Store> store_ =
      store::Store::Open(store::OpenSqlite(folder_ / "db").value()).value();
  ThreadPool pool_{1};
  const Workers workers_{*store_, pool_, {}};
};

TEST_F(StoringGraderTest, StoredWorkIsNeitherBuiltNorRunAgain) {
  EXPECT_THAT(Grade({{"a", "", Printing(20)}}), ElementsAre("a 2/3 w/a"));
  const auto again = Printing(20);
  EXPECT_THAT(Grade({{"a", "", again}}), ElementsAre("a 2/3 w/a"));
  EXPECT_FALSE(again->built);
  EXPECT_EQ(again->runs, 0);
  const v1::Batch batch = store_->GetBatch({"", "w/a"}).value();
  EXPECT_EQ(Labels(batch.labels().begin(), batch.labels().end()),
            (Labels{{"blizzard.solution", "20"},
                    {"blizzard.tests", tests_.digest},
                    {"course", "cs"},
                    {"student", "a"}}));
}

TEST_F(StoringGraderTest, OtherCodeOrTestsGetANewBatch) {
  EXPECT_THAT(Grade({{"a", "", Printing(20)}}), ElementsAre("a 2/3 w/a"));
  EXPECT_THAT(Grade({{"a", "", Printing(0)}}), ElementsAre("a 1/3 w/a~2"));
  tests_ = Validated({test::SampleCase("1")});
  EXPECT_THAT(Grade({{"a", "", Printing(20)}}), ElementsAre("a 1/1 w/a~3"));
}

TEST_F(StoringGraderTest, ATestWithAWarningGetsANewBatchWhenItMoves) {
  std::vector<v1::Case> cases = {test::SampleCase("1"),
                                 TextCase("2", std::string("Title\n") + kWorthZero)};
  const auto grade_after_moving = [&](int index) {
    v1::Source& source = *cases[index].mutable_source();
    source.set_first_line(source.first_line() + 5);
    tests_ = Validated(cases);
    return Grade({{"a", "", Printing(20)}});
  };
  EXPECT_THAT(grade_after_moving(0), ElementsAre("a 1/2 w/a"));
  EXPECT_THAT(grade_after_moving(0), ElementsAre("a 1/2 w/a"));
  EXPECT_THAT(grade_after_moving(1), ElementsAre("a 1/2 w/a~2"));
}

TEST_F(StoringGraderTest, StudentsWhoseIdsWouldCollideGetABatchEach) {
  const std::string start(300, 'n');
  const std::string id = "w/" + start.substr(0, 118);
  const std::vector<std::string> rows = {start + "1 2/3 " + id, start + "2 1/3 " + id + "~2",
                                         "a 2/3 w/a~2", "a~2 2/3 w/a~2~2"};
  Grade({{"a", "", Printing(0)}});
  for (const int runs : {3, 0}) {
    const auto last = Printing(20);
    EXPECT_THAT(Grade({{start + "1", "", Printing(20)},
                       {start + "2", "", Printing(0)},
                       {"a", "", Printing(20)},
                       {"a~2", "", last}}),
                testing::ElementsAreArray(rows));
    EXPECT_EQ(last->runs, runs);
  }
}

TEST_F(StoringGraderTest, AStoredResultThatTheMachineMayHaveSpoiltIsNotKept) {
  const auto slow = Printing(20);
  slow->base.set_end(v1::Attempt::END_TIME_LIMIT);
  slow->base.mutable_run()->set_exceeded(v1::RunFigures::LIMIT_WALL_TIME);
  const auto asleep = Printing(20);
  asleep->base = slow->base;
  asleep->base.mutable_run()->set_waited_seconds(0);
  const auto unbuilt = Printing(20);
  unbuilt->base.set_end(v1::Attempt::END_COMPILE_ERROR);
  unbuilt->base.mutable_run()->set_standard_error("ld: final link failed: No space left on device");
  Grade({{"a", "", slow}, {"b", "", asleep}, {"c", "", unbuilt}});
  EXPECT_THAT(Grade({{"a", "", Printing(20)}, {"b", "", Printing(20)}, {"c", "", Printing(20)}}),
              ElementsAre("a 2/3 w/a~2", "b 0/3 w/b", "c 2/3 w/c~2"));
}

TEST_F(StoringGraderTest, AnInterruptedUploadResumesUnlessItWasCancelled) {
  drop_last_chunk_ = true;
  for (const char* student : {"a", "b"})
    EXPECT_THAT(Grade({{student, "", Printing(20)}}), IsEmpty());
  drop_last_chunk_ = false;
  ASSERT_EQ(store_->Cancel({"", "w/b"}).status(), absl::OkStatus());
  const auto resumed = Printing(20);
  const auto restarted = Printing(20);
  EXPECT_THAT(Grade({{"a", "", resumed}, {"b", "", restarted}}),
              ElementsAre("a 2/3 w/a", "b 2/3 w/b~2"));
  EXPECT_EQ(resumed->runs, 1);
  EXPECT_EQ(restarted->runs, 3);
}

}  // namespace
}  // namespace blizzard::service
