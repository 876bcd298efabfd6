#include "engine/lab/mistakes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "engine/lab/boundary_search.h"
#include "engine/lab/evidence.h"
#include "engine/lab/replay.h"
#include "engine/lab/traps.h"
#include "tests/support/puzzles.h"

namespace blizzard::lab {
namespace {

using enum Direction;

constexpr std::array kBothRules = {Rules::kBoj, Rules::kCodeTree};

TEST(LabGame, WithNoMistakePlaysAsTheReferenceDoes) {
  test::Random random(6);
  for (int round = 0; round < 600; ++round) {
    const Rules rules = kBothRules[round % 2];
    const int size = 3 + 2 * (round % 5);
    const Puzzle puzzle = round % 3 == 0   ? test::Restless(random, size, 6, rules)
                          : round % 3 == 1 ? test::MeetingChains(random, size, 6)
                                           : test::Legal(random, size, round % 9, 12, rules);
    ASSERT_EQ(Play(EditableCase::Of(puzzle), puzzle.rules()), Ending{Simulate(puzzle).score})
        << round;
    ASSERT_EQ(EditableCase::Of(puzzle).IsLegal(), puzzle.warnings().empty()) << round;
  }
}

TEST(KnownMistakes, EachDiffersFromTheReferenceOnASmallLegalCase) {
  for (const Rules rules : kBothRules) {
    EXPECT_GE(KnownMistakes(rules).size(), 30U);
    ASSERT_EQ(Traps(rules).size(), KnownMistakes(rules).size());
    for (const auto& [mistake, draft] : Traps(rules)) {
      SCOPED_TRACE(mistake->name);
      const Puzzle puzzle = draft.ToPuzzle(rules);
      EXPECT_TRUE(puzzle.warnings().empty());
      EXPECT_LE(puzzle.size(), 7);
      EXPECT_NE(Play(draft, rules, mistake->flaw), Ending{Simulate(puzzle).score});
      EXPECT_EQ(MistakeNamed(mistake->name, rules), mistake);
      EXPECT_THAT(std::string(mistake->advice), testing::MatchesRegex("[A-Zd][^;]+; [^;]+\\."));
    }
  }
}

// The line after one spell, and the score, worked out by hand.
TEST(KnownMistakes, DoWhatTheirNamesSay) {
  const auto after = [](const char* name, int size, const Line& line, Spell spell) {
    Game game;
    game.Play({size, line, {spell}}, MistakeNamed(name, Rules::kBoj)->flaw);
    std::string text;
    for (const int marble : game.line) text += std::to_string(marble);
    return game.crashed ? "crash" : text + '=' + std::to_string(game.score);
  };
  const Line chain = {1, 1, 2, 2, 3, 2, 2, 1, 1, 3};  // The strike to the right hits the first 3.
  EXPECT_EQ(after("no-chain-reaction", 5, chain, {kRight, 1}), "4113=8");
  EXPECT_EQ(after("struck-marbles-scored", 5, chain, {kRight, 1}), "13=15");
  EXPECT_EQ(after("one-point-a-marble", 5, chain, {kRight, 1}), "13=8");
  EXPECT_EQ(after("length-number-swapped", 5, chain, {kRight, 1}), "31=12");
  EXPECT_EQ(after("lone-marble-dropped", 5, chain, {kRight, 1}), "=12");
  EXPECT_EQ(after("lone-marble-crash", 5, chain, {kRight, 1}), "crash");
  EXPECT_EQ(after("four-stay", 5, chain, {kRight, 1}), "21422113=0");
  EXPECT_EQ(after("last-group-dropped", 5, chain, {kLeft, 1}), "1122132221=0");
  EXPECT_EQ(after("strike-while-shifting", 5, {1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 3}, {kLeft, 2}),
            "121112111211121112=0");
  const Line five = {2, 2, 1, 2, 2, 2};
  EXPECT_EQ(after("last-run-stays", 3, five, {kDown, 1}), "52=0");
  EXPECT_EQ(after("four-at-a-time", 3, five, {kDown, 1}), "12=8");
  EXPECT_EQ(after("phantom-marble", 3, five, {kDown, 1}), "1=10");
  EXPECT_EQ(after("empty-cells-as-group", 3, five, {kDown, 1}), "8=10");
  EXPECT_EQ(after("stale-tail", 3, {1, 1, 1, 3, 3, 3}, {kUp, 1}), "313333=0");
  EXPECT_EQ(after("stale-tail-after-strike", 5, chain, {kRight, 1}), "1322022113=12");
  EXPECT_EQ(after("stale-tail-after-close-up", 5, chain, {kRight, 1}), "132222113=12");
  EXPECT_EQ(after("last-run-survivor", 3, five, {kDown, 1}), "12=10");
  const Line full = {1, 2, 3, 1, 2, 3};
  EXPECT_EQ(after("overflow-pair-short", 3, full, {kUp, 1}), "111213=0");
  EXPECT_EQ(after("overflow-one-long", 3, full, {kUp, 1}), "111213111=0");
  EXPECT_EQ(after("overflow-kept", 3, full, {kUp, 1}), "111213111213=0");
  EXPECT_EQ(after("overflow-crash", 3, full, {kUp, 1}), "crash");
  EXPECT_EQ(after("outermost-cell", 3, {1, 1, 2, 2, 2, 3, 1, 3}, {kLeft, 1}), "11321311=0");
  EXPECT_EQ(after("one-short-of-full", 3, {1, 1, 2, 1, 1, 3, 3, 2}, {kDown, 1}), "23=4");
}

TEST(Evidence, TellsEveryMistakeFromEveryOther) {
  for (const Rules rules : kBothRules) {
    std::vector<Suspect> suspects;
    for (const Mistake* mistake : KnownMistakes(rules)) suspects.push_back({mistake});
    const std::vector<EditableCase> cases = DistinguishingCases(suspects, rules);
    Evidence evidence(rules);
    for (const EditableCase& draft : cases) evidence.Add(draft);
    const auto sightings_of = [&](const Flaw& flaw) {
      std::vector<Observation> observations;
      for (const EditableCase& draft : cases) {
        const auto [score, crashed] = Play(draft, rules, flaw);
        observations.push_back({observations.size(),
                                crashed ? Observation::Kind::kCrash : Observation::Kind::kScore,
                                score});
      }
      return observations;
    };
    EXPECT_THAT(evidence.Explain(sightings_of({})), testing::IsEmpty());
    for (const Mistake* mistake : KnownMistakes(rules)) {
      std::vector<Observation> observations = sightings_of(mistake->flaw);
      EXPECT_THAT(evidence.Explain(observations), testing::ElementsAre(Suspect{mistake}))
          << mistake->name;
      observations.back() = {observations.size() - 1, Observation::Kind::kScore, -1};
      EXPECT_THAT(evidence.Explain(observations), testing::IsEmpty()) << mistake->name;
    }
  }
}

TEST(Replay, KeepsBothSidesInStepAndPartsWhereTheyFirstDiffer) {
  for (const auto& [mistake, draft] : Traps(Rules::kBoj)) {
    SCOPED_TRACE(mistake->name);
    const Replay replay = *RecordReplay(draft.ToPuzzle(Rules::kBoj), mistake);
    ASSERT_TRUE(replay.parting);
    std::set<size_t> right_seen;
    std::set<size_t> wrong_seen;
    for (size_t i = 0; i < replay.steps.size(); ++i) {
      const Frame& right = replay.right[*right_seen.insert(replay.steps[i].right).first];
      const Frame& wrong = replay.wrong[*wrong_seen.insert(replay.steps[i].wrong).first];
      const bool same = right.line == wrong.line && right.score == wrong.score && !wrong.crashed &&
                        wrong.beyond == 0;
      if (i + 1 == *replay.parting || i == *replay.parting) {
        EXPECT_EQ(same, i < *replay.parting);
      }
      if (wrong.crashed) continue;
      EXPECT_EQ(right.spell, wrong.spell);
      EXPECT_EQ(right.phase == Phase::kTransform, wrong.phase == Phase::kTransform);
    }
    EXPECT_EQ(right_seen.size(), replay.right.size());
    EXPECT_EQ(wrong_seen.size(), replay.wrong.size());
  }
}

TEST(Evidence, NamesWhatExplainsMostCrashesAndMostWrongAnswers) {
  const auto partly = [](const std::vector<const char*>& names, int also_wrong_from) {
    std::vector<Flaw> flaws(names.size());
    std::ranges::transform(names, flaws.begin(),
                           [](const char* name) { return MistakeNamed(name, Rules::kBoj)->flaw; });
    Evidence evidence(Rules::kBoj);
    std::vector<Observation> observations;
    for (const EditableCase& draft : Corpus()) {
      const auto [score, crashed] = Game().Play(draft, flaws);
      observations.push_back({evidence.Add(draft),
                              crashed ? Observation::Kind::kCrash : Observation::Kind::kScore,
                              score + (score >= also_wrong_from ? 1 : 0)});
    }
    EXPECT_THAT(evidence.Explain(observations), testing::IsEmpty());
    std::vector<std::string_view> found;
    for (const Mistake* mistake : evidence.SuggestPartly(observations))
      found.push_back(mistake->name);
    return found;
  };
  EXPECT_THAT(partly({"last-run-stays"}, 100), testing::ElementsAre("last-run-stays"));
  EXPECT_THAT(partly({"empty-board-crash"}, 40), testing::ElementsAre("empty-board-crash"));
  EXPECT_THAT(partly({}, 40), testing::IsEmpty());
}

}  // namespace
}  // namespace blizzard::lab
