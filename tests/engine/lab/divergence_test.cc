#include "engine/lab/watch/divergence.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "engine/lab/boundary_search.h"
#include "engine/lab/random.h"
#include "engine/lab/traps.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

using testing::ElementsAre;

constexpr std::array kFunctions = {"strike", "close_up", "explode", "transform"};

using Spelling = std::string (*)(const Line&, int size);

std::string ListText(const Line& line) {
  std::string text = "[";
  for (const int marble : line) text += std::to_string(marble) + ' ';
  return text + ']';
}

std::string AsList(const Line& line, int /*size*/) {
  return "set 0 board " + ListText(line) + '\n';
}

std::string AsPaddedGrid(const Line& line, int size) {
  std::vector<Line> rows(size + 1, Line(size + 1));
  for (int i = 0; i < std::min(static_cast<int>(line.size()), Capacity(size)); ++i)
    rows[CellAt(size, i) / size + 1][CellAt(size, i) % size + 1] = line[i];
  std::string text = "set 0 board [";
  for (const Line& row : rows) text += ListText(row);
  return text + "]\n";
}

// After the shark's cell, and before rubbish that only a count keeps out.
std::string AsCountedArray(const Line& line, int /*size*/) {
  Line array = {-1};
  array.insert(array.end(), line.begin(), line.end());
  array.insert(array.end(), {2, 1, 3});
  return "set 0 board " + ListText(array) + "\nset 0 count " + std::to_string(line.size()) + '\n';
}

// The recording of a program with a function for each phase. Each is on lines of its own: 10 to 19,
// 20 to 29 and so on. It checks for explosions once more than there are any.
std::string RecordingText(const EditableCase& draft, const Flaw& flaw, Spelling spell) {
  std::string text = "call main a.c\nline 1\n" + spell(draft.line, draft.size);
  const auto add_call = [&text](int phase, const std::string& changes) {
    text += "line " + std::to_string(2 + phase) + "\ncall " + kFunctions[phase] + " a.c\nline " +
            std::to_string(10 * phase + 10) + "\nline " + std::to_string(10 * phase + 11) + '\n' +
            changes + "return\n";
  };
  const auto observe = [&](const Game& game, Phase phase) {
    if (phase == Phase::kTransform && !game.last_wave) add_call(2, "");
    add_call(static_cast<int>(phase),
             spell(game.line, game.size) + "set 0 score " + std::to_string(game.score) + '\n');
  };
  Game{Rules::kBoj, observe}.Play(draft, flaw);
  return text + "line 6\nreturn\nend\n";
}

// The trap of `mistake` first, and then small cases of the corpus.
std::vector<EditableCase> CasesFor(const Mistake* mistake) {
  std::vector<EditableCase> cases = {
      std::ranges::find(Traps(Rules::kBoj), mistake, &Trap::mistake)->draft};
  std::array<int, 2> room = {6, 3};  // For those that it passes, and those that it fails.
  for (const EditableCase& draft : Corpus()) {
    const bool fails = Play(draft, Rules::kBoj, mistake->flaw) != Play(draft, Rules::kBoj);
    if (draft.size <= 7 && room[fails ? 1 : 0]-- > 0) cases.push_back(draft);
  }
  return cases;
}

std::vector<WatchedRun> Watch(
    const std::string& name, Spelling spell = AsList,
    const std::function<std::string(std::string)>& edit = std::identity()) {
  const Mistake* const mistake = MistakeNamed(name, Rules::kBoj);
  std::vector<WatchedRun> runs;
  for (const EditableCase& draft : CasesFor(mistake)) {
    runs.emplace_back(draft, Rules::kBoj,
                      Recording::Parse(edit(RecordingText(draft, mistake->flaw, spell))),
                      Play(draft, Rules::kBoj, mistake->flaw).score);
  }
  return runs;
}

TEST(Divergence, GivesTheStepTheValuesAndTheLine) {
  for (const Spelling spell : {AsList, AsPaddedGrid, AsCountedArray}) {
    const std::optional<Divergence> found = FindDivergence(Watch("stale-tail", spell));
    ASSERT_TRUE(found);
    EXPECT_EQ(found->spell, 1);
    EXPECT_EQ(found->stage, Stage::kTransform);
    EXPECT_EQ(found->variable, "board");
    EXPECT_THAT(found->expected, ElementsAre(3, 1, 3, 3));
    EXPECT_THAT(found->got, ElementsAre(3, 1, 3, 3, 3, 3));
    EXPECT_EQ(found->place.line, 41);
    EXPECT_THAT(found->suspects, ElementsAre("transform"));
    EXPECT_EQ(found->sightings.back().cells, found->got);
  }
}

// Some of these write nothing wrong, or are first seen in a later phase.
TEST(Divergence, BlamesTheFunctionThatHasTheMistake) {
  for (const auto& [name, function] :
       std::vector<std::pair<std::string, std::string>>{{"strike-one-short", "strike"},
                                                        {"struck-marbles-scored", "strike"},
                                                        {"outermost-cell", "close_up"},
                                                        {"three-explode", "explode"},
                                                        {"four-stay", "explode"},
                                                        {"last-run-stays", "explode"},
                                                        {"last-run-late", "explode"},
                                                        {"four-at-a-time", "explode"},
                                                        {"last-run-survivor", "explode"},
                                                        {"one-point-a-marble", "explode"},
                                                        {"no-chain-reaction", "main"},
                                                        {"length-number-swapped", "transform"},
                                                        {"last-group-dropped", "transform"},
                                                        {"overflow-pair-short", "transform"},
                                                        {"overflow-kept", "transform"},
                                                        {"lone-marble-dropped", "transform"},
                                                        {"phantom-marble", "transform"},
                                                        {"emptied-line", "transform"}}) {
    const std::optional<Divergence> found = FindDivergence(Watch(name));
    EXPECT_THAT(found ? found->suspects : std::set<std::string>(), ElementsAre(function)) << name;
  }
}

// One of the mistakes writes wrong marbles, and the other misses a step.
TEST(Divergence, AlsoSuspectsAHelperThatHasServedWellElsewhere) {
  for (const char* name : {"three-explode", "four-stay"}) {
    const auto use_helper = [](const std::string& text) {
      return std::regex_replace(text, std::regex("line 30\n"),
                                "$&call run_end a.c\nline 60\nreturn\n");
    };
    const std::optional<Divergence> found = FindDivergence(Watch(name, AsList, use_helper));
    ASSERT_TRUE(found) << name;
    EXPECT_EQ(found->place.function, "explode") << name;
    EXPECT_THAT(found->suspects, ElementsAre("explode", "run_end")) << name;
  }
}

TEST(Divergence, AStrikeThatGoesAstrayMayHaveBeenGivenTheWrongSpell) {
  for (const char* name : {"up-down-swapped", "strike-while-shifting"}) {
    const std::optional<Divergence> found = FindDivergence(Watch(name));
    ASSERT_TRUE(found) << name;
    EXPECT_EQ(found->place.function, "strike") << name;
    EXPECT_THAT(found->suspects, ElementsAre("main", "strike")) << name;
  }
}

TEST(Divergence, RightMarblesLeaveOnlyTheScoring) {
  const std::optional<Divergence> found = FindDivergence(Watch("one-point-a-marble"));
  ASSERT_TRUE(found);
  EXPECT_EQ(found->kind, Divergence::Kind::kScore);
  EXPECT_EQ(found->variable, "score");
}

TEST(Divergence, NeedsASecondCaseToFailAtTheSamePlace) {
  std::vector<WatchedRun> runs = Watch("stale-tail");
  const auto fails = [](const WatchedRun& run) { return run.printed != run.score; };
  runs.erase(std::remove_if(runs.begin() + 1, runs.end(), fails), runs.end());
  EXPECT_FALSE(FindDivergence(runs));
}

TEST(Divergence, IsWhereMostRunsPoint) {
  std::vector<WatchedRun> runs = Watch("up-down-swapped");
  runs.insert(runs.begin(), Watch("stale-tail").front());
  const std::optional<Divergence> found = FindDivergence(runs);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->place.function, "strike");
  EXPECT_THAT(found->suspects, ElementsAre("main", "strike"));
  EXPECT_EQ(found->run, 1);
}

TEST(Divergence, SaysNothingOfAProgramWhoseMarblesItCannotFind) {
  const auto in_secret = [](const Line& line, int /*size*/) {
    return "set 0 board " + std::to_string(EditableCase{.line = line}.Fingerprint() % 1000) + '\n';
  };
  EXPECT_FALSE(FindDivergence(Watch("stale-tail", in_secret)));
}

// A student's program can print any recording. The sanitizers make this test more than it seems.
TEST(Divergence, WhatAGarbledRecordingGivesIsWithinItsCase) {
  Random random(3);
  int found_some = 0;
  for (int round = 0; round < 150; ++round) {
    const auto& known = KnownMistakes(Rules::kBoj);
    const Mistake* const mistake = known[random.Next() % known.size()];
    std::vector<WatchedRun> runs;
    for (const EditableCase& draft : CasesFor(mistake)) {
      std::istringstream text(
          RecordingText(draft, mistake->flaw, round % 2 == 0 ? AsList : AsCountedArray));
      std::vector<std::string> lines;
      for (std::string line; std::getline(text, line);) lines.push_back(line + '\n');
      std::string garbled;
      for (const std::string& line : lines) {
        if (!random.OneIn(3 + round)) garbled += line;
        if (random.OneIn(3 + round)) garbled += lines[random.Next() % lines.size()];
      }
      runs.emplace_back(draft, Rules::kBoj, Recording::Parse(garbled),
                        random.OneIn(9) ? std::nullopt : std::optional(-1));
    }
    const std::optional<Divergence> found = FindDivergence(runs);
    if (!found) continue;
    ++found_some;
    EXPECT_LE(found->spell, std::ssize(runs[found->run].draft.spells));
    EXPECT_LE(std::ssize(found->got), Capacity(runs[found->run].draft.size) + 1);
  }
  EXPECT_GT(found_some, 20);
}

TEST(Recording, AnEndlessLoopIsTheOutermostThatStillTurns) {
  std::string text = "call main a.c\nline 3\ncall settle b.c\nline 20\n";
  for (int turn = 0; turn < 500; ++turn)
    text += "line 21\nline 22\ncall scan a.c\nline 9\nline 10\nreturn\n";
  const std::optional<Place> loop = Recording::Parse(text).EndlessLoop();
  ASSERT_TRUE(loop);
  EXPECT_EQ(loop->function + ' ' + loop->file + ':' + std::to_string(loop->line), "settle b.c:21");
  EXPECT_FALSE(Recording::Parse(text + "end\n").EndlessLoop());
}

}  // namespace
}  // namespace blizzard::lab
