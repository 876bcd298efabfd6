#include "service/report/replay_text.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <iterator>

#include "engine/spiral.h"
#include "engine/text/utf8.h"
#include "proto/report.h"

namespace blizzard::service {
namespace {

using Frames = std::vector<lab::Frame>;

// A line of text, and the columns that it takes without its colours.
struct TextRow {
  std::string text;
  size_t width = 0;
};

std::string PhaseName(Phase phase) { return PhaseNames()[static_cast<int>(phase)]; }

std::string Heading(const Puzzle& puzzle, const lab::Frame& frame) {
  constexpr std::array kDirections = {"up", "down", "left", "right"};
  if (!frame.variable.empty()) {
    return absl::StrCat(
        Printable(frame.variable),
        frame.source_line > 0 ? absl::StrCat(", after line ", frame.source_line) : "",
        frame.beyond > 0 ? ", with more off the board" : "");
  }
  if (frame.spell == 0) return "start";
  std::string text = absl::StrCat("spell ", frame.spell, " ", PhaseName(frame.phase));
  if (frame.phase == Phase::kStrike) {
    const auto [direction, distance] = puzzle.spells()[frame.spell - 1];
    absl::StrAppend(&text, " ", kDirections[static_cast<int>(direction) - 1], " ", distance);
  }
  if (frame.phase == Phase::kExplode) absl::StrAppend(&text, " ", frame.wave);
  if (frame.beyond > 0) absl::StrAppend(&text, ", ", frame.beyond, " kept off the board");
  return frame.crashed ? text + ", crash" : absl::StrCat(text, ", score ", frame.score);
}

// Includes the cells that this phase has just emptied.
size_t CellsInUse(const lab::Frame& frame) {
  const auto last = std::find_if(frame.line.rbegin(), frame.line.rend(), std::identity());
  return std::max<size_t>(frame.line.rend() - last,
                          frame.removed.empty() ? 0 : frame.removed.back() + 1);
}

class Printer {
 public:
  Printer(const Puzzle& puzzle, const v1::ExplainRequest& style)
      : puzzle_(puzzle),
        style_(style),
        colour_(style.colour()),
        positions_(puzzle.cells().size(), -1) {
    for (int i = 0; i < std::ssize(puzzle.line()); ++i) positions_[CellAt(puzzle.size(), i)] = i;
  }

  bool Shows(const lab::Frame& frame) const {
    const std::string name = PhaseName(frame.phase);
    return frame.spell == 0 ||
           (style_.phases().empty() ? name != "close-up"
                                    : std::ranges::count(style_.phases(), name) > 0);
  }

  std::string Alone(const Frames& frames, size_t index) const {
    std::string text;
    for (const TextRow& row : Rows(frames, index)) text += row.text + '\n';
    return text + '\n';
  }

  // A column width that fits any heading or row.
  size_t Width(const Frames& frames) const {
    size_t cells = puzzle_.size();
    for (const lab::Frame& frame : frames) {
      if (style_.as_line()) cells = std::max(cells, CellsInUse(frame));
    }
    return std::max<size_t>(2 * cells, 38);
  }

  // As diff --side-by-side does, a bar marks the rows that differ.
  std::string Together(const lab::Replay& replay, lab::Replay::Step step, size_t width) const {
    const std::vector<TextRow> right = Rows(replay.right, step.right);
    const std::vector<TextRow> wrong = Rows(replay.wrong, step.wrong);
    std::string text;
    for (size_t i = 0; i < right.size(); ++i) {
      const std::string padding(width - std::min(width, right[i].width), ' ');
      const bool is_alike = right[i].text == wrong[i].text || (i == 0 && replay.recorded);
      absl::StrAppend(&text, right[i].text, padding, is_alike ? "   " : " | ", wrong[i].text, "\n");
    }
    return text + '\n';
  }

 private:
  std::vector<TextRow> Rows(const Frames& frames, size_t index) const {
    const std::string heading = Heading(puzzle_, frames[index]);
    std::vector<TextRow> rows = {{Painted("1", heading), heading.size()}};
    if (style_.as_line()) {
      const auto marbles = static_cast<int>(CellsInUse(frames[index]));
      rows.emplace_back();
      for (int i = 0; i < marbles; ++i) AddCell(frames, index, i, rows.back());
      return rows;
    }
    for (size_t cell = 0; cell < positions_.size(); ++cell) {
      if (cell % puzzle_.size() == 0) rows.emplace_back();
      AddCell(frames, index, positions_[cell], rows.back());
    }
    return rows;
  }

  // In colour, a marble that has just gone still shows, reversed.
  void AddCell(const Frames& frames, size_t index, int position, TextRow& row) const {
    constexpr std::array kMarbleCodes = {"2", "33", "36", "35", "1;31"};
    const lab::Frame& frame = frames[index];
    const bool gone = colour_ && std::ranges::binary_search(frame.removed, position);
    const int marble = position < 0 ? 0 : frames[gone ? index - 1 : index].line[position];
    const std::string text = colour_ && position < 0 ? "@" : std::to_string(marble);
    const char* code = position < 0 ? "1" : kMarbleCodes[std::min(marble, kMaxMarble + 1)];
    if (gone) code = frame.phase == Phase::kStrike ? "7;34" : "7;31";
    const char* const space = row.width > 0 ? " " : "";
    absl::StrAppend(&row.text, space, Painted(code, text));
    row.width += (row.width > 0 ? 1 : 0) + text.size();
  }

  std::string Painted(const char* code, const std::string& text) const {
    return colour_ ? absl::StrCat("\x1b[", code, "m", text, "\x1b[0m") : text;
  }

  const Puzzle& puzzle_;
  const v1::ExplainRequest& style_;
  const bool colour_;
  std::vector<int> positions_;  // Of each cell on the spiral; -1 for the centre.
};

std::string BothSides(const Puzzle& puzzle, const lab::Replay& replay, const Printer& printer) {
  const size_t width = printer.Width(replay.right);
  const size_t parting = *replay.parting;
  std::string text = absl::StrFormat(
      "%s: %s\nThe first difference is at %s.\n\n%-*s   %s\n\n", std::string(replay.mistake->name),
      std::string(replay.mistake->advice),
      Heading(puzzle, replay.right[replay.steps[parting].right]), width, "RIGHT", "WRONG");
  for (size_t i = parting - 1; i < replay.steps.size(); ++i) {
    const lab::Replay::Step step = replay.steps[i];
    const bool right_moved = i == 0 || replay.steps[i - 1].right != step.right;
    const lab::Frame& frame = right_moved ? replay.right[step.right] : replay.wrong[step.wrong];
    if (i <= parting || printer.Shows(frame)) text += printer.Together(replay, step, width);
    if (replay.wrong[step.wrong].crashed) break;
  }
  return text;
}

// Only the steps at which the program was seen.
std::string BesideProgram(const lab::Replay& replay, const Printer& printer) {
  const size_t width = printer.Width(replay.right);
  std::string text = absl::StrFormat("%-*s   %s\n\n", width, "RIGHT", "THE PROGRAM");
  for (const lab::Replay::Step step : replay.steps) {
    if (!replay.wrong[step.wrong].variable.empty()) text += printer.Together(replay, step, width);
  }
  return text;
}

}  // namespace

std::string ReplayText(const Puzzle& puzzle, const lab::Replay& replay,
                       const v1::ExplainRequest& style) {
  const Printer printer(puzzle, style);
  if (replay.recorded) return BesideProgram(replay, printer);
  std::string text = replay.parting ? BothSides(puzzle, replay, printer) : "";
  for (size_t i = 0; !replay.mistake && i < replay.right.size(); ++i) {
    if (printer.Shows(replay.right[i])) text += printer.Alone(replay.right, i);
  }
  return text;
}

std::string ReplayOutcome(const lab::Replay& replay) {
  const int64_t score = replay.right.back().score;
  std::string text = absl::StrCat("The score is ", score, ".");
  if (replay.mistake == nullptr) return text;
  const lab::Frame& last = replay.wrong.back();
  absl::StrAppend(&text, " With ", std::string(replay.mistake->name));
  if (last.crashed) return absl::StrCat(text, " the program crashes in spell ", last.spell, ".");
  if (last.score != score) return absl::StrCat(text, " it is ", last.score, ".");
  return text + (replay.parting ? " the boards differ, but the score is the same."
                                : " every spell ends the same: this case does not expose it.");
}

}  // namespace blizzard::service
