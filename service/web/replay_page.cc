#include "service/web/replay_page.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "engine/spiral.h"
#include "engine/text/utf8.h"
#include "page_text.h"
#include "service/grading/diagnosis.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxPageBytes = 2'000'000;

// Adds a position to a flat list of pairs: a first position and a count.
void Extend(std::vector<int>& ranges, int position) {
  if (ranges.empty() || ranges[ranges.size() - 2] + ranges.back() != position) {
    ranges.insert(ranges.end(), {position, 0});
  }
  ++ranges.back();
}

// The marbles as a string of digits, or as an array if a mistake has made one over 9.
Json Literal(std::vector<uint8_t> marbles) {
  while (!marbles.empty() && marbles.back() == 0) marbles.pop_back();
  if (std::ranges::any_of(marbles, [](uint8_t marble) { return marble > 9; })) return marbles;
  std::string digits;
  for (const uint8_t marble : marbles) digits += static_cast<char>('0' + marble);
  return digits;
}

// A frame as an edit of the one before, which page/trace.js describes and applies.
Json Edit(const lab::Frame& frame, const lab::Frame& before) {
  std::vector<int> ranges;
  auto rest = frame.line.begin();
  if (frame.phase == Phase::kCloseUp) {
    for (int i = 0; i < std::ssize(before.line); ++i) {
      if (before.line[i] == 0 || before.line[i] != *rest) continue;
      Extend(ranges, i);
      ++rest;
    }
  } else if (frame.phase != Phase::kTransform) {
    for (const int position : frame.removed) Extend(ranges, position);
    rest = frame.line.end();
  }
  return {frame.spell, static_cast<int>(frame.phase),     frame.wave,  frame.score,
          ranges,      Literal({rest, frame.line.end()}), frame.beyond};
}

Json SideOf(const std::vector<lab::Frame>& frames) {
  Json edits = Json::array();
  for (size_t i = 0; i < frames.size(); ++i) edits.push_back(Edit(frames[i], frames[i - (i > 0)]));
  return {{"edits", std::move(edits)}, {"crashes", frames.back().crashed}};
}

Json TraceOf(const std::string& name, const Puzzle& puzzle, const lab::Replay& replay) {
  Json trace = {{"name", Printable(name)},
                {"size", puzzle.size()},
                {"rules", puzzle.rules() == Rules::kCodeTree ? "CodeTree" : "Baekjoon 21611"},
                {"outcome", ReplayOutcome(replay)},
                {"spells", Json::array()},
                {"warnings", Json::array()}};
  for (int i = 0; i < std::ssize(puzzle.line()); ++i) {
    trace["spiral"].push_back(CellAt(puzzle.size(), i));
  }
  for (const auto [direction, distance] : puzzle.spells()) {
    trace["spells"].push_back({static_cast<int>(direction), distance});
  }
  for (const Diagnostic& warning : puzzle.warnings()) trace["warnings"].push_back(warning.message);
  trace["sides"].push_back(SideOf(replay.right));
  if (replay.mistake == nullptr) return trace;
  trace["sides"].push_back(SideOf(replay.wrong));
  trace["mistake"] = {{"name", replay.mistake->name}, {"advice", replay.mistake->advice}};
  for (const auto [right, wrong] : replay.steps) trace["steps"].push_back({right, wrong});
  if (replay.parting) trace["parting"] = *replay.parting;
  return trace;
}

}  // namespace

absl::StatusOr<std::string> ReplayPage(const std::string& name, const Puzzle& puzzle,
                                       const lab::Replay& replay) {
  // Escape "<", so that a name cannot close the script element that holds the data.
  const std::string data =
      absl::StrReplaceAll(Dump(TraceOf(name, puzzle, replay)), {{"<", "\\u003c"}});
  std::string page = absl::StrReplaceAll(
      kPageHtml, {{"{{style}}", kPageStyle}, {"{{script}}", kPageScript}, {"{{trace}}", data}});
  if (page.size() < kMaxPageBytes) return page;
  return absl::InvalidArgumentError(
      absl::StrCat("the case is too large for a page: its ", replay.steps.size(), " steps need ",
                   page.size(), " bytes, and the limit is 2 MB; without --html it prints as text"));
}

}  // namespace blizzard::service
