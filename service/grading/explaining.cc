#include "service/grading/explaining.h"

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "blizzard/v1/judge_service.pb.h"
#include "engine/spiral.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "service/base/status_macros.h"
#include "service/grading/diagnosis.h"
#include "service/judge/judge_case.h"

namespace blizzard::service {
namespace {

constexpr size_t kTraceBytes = 2 << 20;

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
  return message;
}

absl::StatusOr<v1::ExplainResponse> TraceCase(const v1::ExplainRequest& request) {
  if (request.first_step() < 0) return absl::InvalidArgumentError("first_step is negative");
  v1::ExplainResponse reply;
  *reply.mutable_result() = JudgeCase(request.input(), 0);
  if (!reply.result().has_score()) return reply;
  const Puzzle puzzle = ReadCase(request.input())->puzzle;
  const lab::Mistake* const mistake = lab::MistakeNamed(request.mistake(), puzzle.rules());
  if (mistake == nullptr && !request.mistake().empty()) {
    return absl::InvalidArgumentError(Quoted(request.mistake()) +
                                      " is not a known mistake under these rules");
  }
  const Checked<lab::Replay> replay = lab::RecordReplay(puzzle, mistake);
  if (!replay.ok()) return absl::InvalidArgumentError(replay.error().message);
  if (mistake != nullptr) *reply.mutable_mistake() = DiagnosisOf({{mistake}}).mistakes(0);
  if (replay->parting) reply.set_first_difference(static_cast<int>(*replay->parting));
  reply.set_step_count(static_cast<int>(replay->steps.size()));

  std::vector<int> cell_at(lab::Capacity(puzzle.size()));
  for (int i = 0; i < std::ssize(cell_at); ++i) cell_at[i] = CellAt(puzzle.size(), i);
  size_t bytes = 0;
  for (int i = request.first_step(); i < reply.step_count() && bytes < kTraceBytes; ++i) {
    const auto [right, wrong] = replay->steps[i];
    v1::ExplainResponse::Step& step = *reply.add_steps();
    *step.mutable_right() = FrameMessage(replay->right[right], puzzle.size(), cell_at);
    if (mistake != nullptr)
      *step.mutable_wrong() = FrameMessage(replay->wrong[wrong], puzzle.size(), cell_at);
    bytes += step.ByteSizeLong();
  }
  return reply;
}

// Diagnoses a stored batch under the rules of its first failure.
class BatchDiagnoser {
 public:
  BatchDiagnoser(store::Store& store, const Call& call, const std::string& id)
      : store_(store), call_(call), name_{call.owner(), id} {}

  absl::StatusOr<v1::Diagnosis> Run() {
    RETURN_IF_ERROR(
        AddCases({v1::VERDICT_WRONG_ANSWER, v1::VERDICT_RUNTIME_ERROR, v1::VERDICT_NO_OUTPUT,
                  v1::VERDICT_TIME_LIMIT, v1::VERDICT_MEMORY_LIMIT, v1::VERDICT_OUTPUT_LIMIT}));
    if (!diagnoser_) return v1::Diagnosis();
    RETURN_IF_ERROR(AddCases({v1::VERDICT_ACCEPTED}));
    return diagnoser_->Finish();
  }

 private:
  absl::Status AddCases(const std::set<v1::Verdict>& verdicts) {
    ASSIGN_OR_RETURN(
        const store::ResultPage page,
        store_.ListResults(name_,
                           {.limit = kSampleCases, .verdicts = verdicts, .include_pending = true}));
    Cases chunk;
    int first = 0;
    for (const v1::CaseResult& result : page.results) {
      if (call_.cancelled()) return absl::CancelledError("the call was cancelled");
      if (result.index() >= first + chunk.size()) {
        first = result.index();
        ASSIGN_OR_RETURN(chunk, store_.ReadCases(name_, first));
      }
      const v1::Case& test = chunk[result.index() - first];
      if (!diagnoser_) diagnoser_.emplace(rules_ = RulesOf(test));
      if (RulesOf(test) == rules_ && !diagnoser_->Add(test, result)) break;
    }
    return absl::OkStatus();
  }

  store::Store& store_;
  const Call& call_;
  const store::BatchName name_;
  Rules rules_ = Rules::kBoj;
  std::optional<Diagnoser> diagnoser_;
};

}  // namespace

void AddExplain(Service& judge_service, ThreadPool& pool) {
  judge_service.for_readers.insert("Explain");
  judge_service.methods["Explain"] = Unary<v1::ExplainRequest, v1::ExplainResponse>(
      [&pool](const Call& call, const v1::ExplainRequest& request) {
        // On the pool, which bounds the memory that traces take together.
        absl::StatusOr<v1::ExplainResponse> reply = absl::CancelledError("the call was cancelled");
        pool.ForEach(
            1, [&](int /*only*/) { reply = TraceCase(request); },
            [&call] { return call.cancelled(); });
        return reply;
      });
}

void AddDiagnoseBatch(Service& batch_service, store::Store& store) {
  batch_service.for_readers.insert("DiagnoseBatch");
  batch_service.methods["DiagnoseBatch"] =
      Unary<v1::DiagnoseBatchRequest, v1::DiagnoseBatchResponse>(
          [&store](const Call& call, const v1::DiagnoseBatchRequest& request)
              -> absl::StatusOr<v1::DiagnoseBatchResponse> {
            RETURN_IF_ERROR(CheckBatchId(request.batch_id()));
            v1::DiagnoseBatchResponse reply;
            ASSIGN_OR_RETURN(*reply.mutable_diagnosis(),
                             BatchDiagnoser(store, call, request.batch_id()).Run());
            return reply;
          });
}

}  // namespace blizzard::service
