#include "service/analysis/trace.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "blizzard/text.h"
#include "blizzard/v1/puzzle.pb.h"
#include "engine/spiral.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/finding_words.h"
#include "service/judge/judge_case.h"
#include "service/problem/puzzle.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxSuspects = 64;

v1::ExplainResponse::Frame FrameMessage(const lab::Frame& frame, int size,
                                        const std::vector<int>& cell_at) {
  using Frame = v1::ExplainResponse::Frame;
  constexpr std::array kPhases = {Frame::PHASE_STRIKE, Frame::PHASE_CLOSE_UP,
                                  Frame::PHASE_EXPLOSION, Frame::PHASE_TRANSFORM};
  Frame message;
  message.set_spell(frame.spell);
  message.set_phase(frame.spell == 0 ? Frame::PHASE_START
                                     : kPhases.at(static_cast<size_t>(frame.phase)));
  message.set_wave(frame.wave);
  message.mutable_board()->set_size(size);
  std::string& cells = *message.mutable_board()->mutable_cells();
  cells.resize(cell_at.size() + 1);
  for (size_t i = 0; i < frame.line.size(); ++i)
    cells[cell_at[i]] = static_cast<char>(frame.line[i]);
  for (const int position : frame.removed) message.add_removed(cell_at[position]);
  message.set_score(frame.score);
  message.set_crashed(frame.crashed);
  message.set_kept_off_board(frame.beyond);
  message.set_variable(frame.variable);
  message.set_source_line(frame.source_line);
  return message;
}

absl::StatusOr<const lab::Mistake*> KnownMistake(const std::string& name, Rules rules) {
  if (const lab::Mistake* const mistake = lab::MistakeNamed(name, rules)) return mistake;
  std::vector<std::string> names;
  for (const lab::Mistake* known : lab::KnownMistakes(rules)) names.emplace_back(known->name);
  return absl::InvalidArgumentError(Quoted(name) +
                                    " is not a known mistake under these rules: it is not one of " +
                                    absl::StrJoin(names, ", "));
}

// Null for none.
absl::StatusOr<const lab::Mistake*> MistakeToPlay(const v1::ExplainRequest& request,
                                                  const Puzzle& puzzle,
                                                  const v1::CaseResult& result) {
  if (!request.mistake().empty()) return KnownMistake(request.mistake(), puzzle.rules());
  if (puzzle.size() > lab::kMaxReplaySize || result.verdict() == v1::VERDICT_ACCEPTED)
    return nullptr;
  std::vector<std::string> names(request.suspects().begin(), request.suspects().end());
  for (const auto* list : {&request.diagnosis().mistakes(), &request.diagnosis().partly()}) {
    for (const v1::Mistake& mistake : *list) names.push_back(mistake.name());
  }
  if (names.size() > kMaxSuspects)
    return absl::InvalidArgumentError(
        absl::StrCat("there are more than ", kMaxSuspects, " suspects"));
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const lab::Mistake* const suspect, KnownMistake(name, puzzle.rules()));
    const lab::Ending ending =
        lab::Suspect{suspect}.Play(lab::EditableCase::Of(puzzle), puzzle.rules());
    if (ending.crashed ? result.verdict() == v1::VERDICT_RUNTIME_ERROR
                       : result.has_claimed() && ending.score == result.claimed())
      return suspect;
  }
  return nullptr;
}

// Gives `replay`, which has only the right play, a second side: what the program was seen to hold.
void AddSightings(const v1::Divergence& divergence, lab::Replay& replay) {
  replay.recorded = true;
  replay.wrong.resize(replay.right.size());
  std::vector<uint8_t> last(replay.right[0].line.size());
  for (int step = 0; step < std::ssize(replay.right); ++step) {
    const lab::Frame& right = replay.right[step];
    lab::Frame& held = replay.wrong[step] = {right.spell, right.phase, right.wave, last};
    replay.steps[step].wrong = step;
    const auto seen =
        std::ranges::find(divergence.sightings(), step, &v1::Divergence::Sighting::step);
    if (seen == divergence.sightings().end()) continue;
    for (int i = 0; i < std::ssize(last); ++i)
      last[i] = std::clamp(i < seen->cells_size() ? seen->cells(i) : 0, 0, 255);
    held.line = last;
    held.beyond = std::max(0, seen->cells_size() - static_cast<int>(last.size()));
    held.variable = seen->variable();
    held.source_line = seen->line();
    if (held.line == right.line && held.beyond == 0) {
      held.removed = right.removed;
    } else {
      replay.parting = replay.parting.value_or(step);
    }
  }
}

}  // namespace

absl::StatusOr<lab::Replay> ReplayOf(const v1::ExplainRequest& request, const Puzzle& puzzle,
                                     const v1::CaseResult& result) {
  const auto& failures = request.diagnosis().failures();
  const bool was_seen = request.mistake().empty() && !failures.empty() &&
                        !failures[0].divergence().sightings().empty();
  ASSIGN_OR_RETURN(const lab::Mistake* const mistake, MistakeToPlay(request, puzzle, result));
  Checked<lab::Replay> replay = lab::RecordReplay(puzzle, was_seen ? nullptr : mistake);
  if (!replay.ok()) return absl::InvalidArgumentError(replay.error().message);
  if (was_seen) AddSightings(failures[0].divergence(), *replay);
  return *std::move(replay);
}

absl::StatusOr<v1::ExplainResponse> Trace(const v1::ExplainRequest& request,
                                          const v1::CaseResult& result, size_t max_bytes) {
  if (request.first_step() < 0) return absl::InvalidArgumentError("first_step is negative");

  v1::ExplainResponse reply;
  *reply.mutable_result() = result;
  if (!result.has_score()) return reply;
  const Checked<ParsedCase> parsed = ReadCase(request.input());
  if (!parsed.ok()) return absl::InvalidArgumentError(parsed.error().message);
  const Puzzle& puzzle = parsed->puzzle;
  const absl::StatusOr<lab::Replay> replay = ReplayOf(request, puzzle, result);
  RETURN_IF_ERROR(replay.status());
  const lab::Mistake* const mistake = replay->mistake;

  reply.set_input(WriteCase(puzzle));
  reply.set_rules(ToProto(puzzle.rules()));
  reply.set_attempted(request.input().has_attempt());
  for (const auto [direction, distance] : puzzle.spells()) {
    v1::Spell& spell = *reply.add_spells();
    spell.set_direction(static_cast<v1::Direction>(direction));
    spell.set_distance(distance);
  }
  if (mistake != nullptr) AddWordings(*reply.mutable_mistake() = MistakeMessage(*mistake));
  reply.set_recorded(replay->recorded);
  if (replay->parting) reply.set_first_difference(static_cast<int>(*replay->parting));
  reply.set_step_count(static_cast<int>(replay->steps.size()));

  std::vector<int> cell_at(lab::Capacity(puzzle.size()));
  for (int i = 0; i < std::ssize(cell_at); ++i) cell_at[i] = CellAt(puzzle.size(), i);
  size_t bytes = 0;
  for (int i = request.first_step(); i < reply.step_count() && bytes < max_bytes; ++i) {
    const auto [right, wrong] = replay->steps[i];
    v1::ExplainResponse::Step& step = *reply.add_steps();
    *step.mutable_right() = FrameMessage(replay->right[right], puzzle.size(), cell_at);
    if (replay->has_two_sides())
      *step.mutable_wrong() = FrameMessage(replay->wrong[wrong], puzzle.size(), cell_at);
    bytes += step.ByteSizeLong();
  }
  return reply;
}

v1::ExplainRequest TraceRequest(v1::Case input, v1::Diagnosis diagnosis) {
  v1::ExplainRequest request;
  *request.mutable_input() = std::move(input);
  *request.mutable_diagnosis() = std::move(diagnosis);
  return request;
}

void AddReplays(v1::GetFeedbackResponse& reply, size_t max_bytes) {
  v1::Diagnosis diagnosis = reply.feedback().diagnosis();
  for (const v1::Failure& failure : reply.feedback().diagnosis().failures()) {
    v1::Case board;
    board.set_text(failure.input());
    board.set_rules(reply.feedback().rules());
    board.mutable_attempt()->set_output(failure.output());
    *diagnosis.mutable_failures(0) = failure;
    v1::ExplainResponse replay =
        Trace(TraceRequest(std::move(board), diagnosis), failure.result(), max_bytes)
            .value_or(v1::ExplainResponse());
    if (replay.steps_size() < replay.step_count()) replay.clear_steps();
    *(reply.has_replay() ? reply.add_later_replays() : reply.mutable_replay()) = std::move(replay);
  }
}

}  // namespace blizzard::service
