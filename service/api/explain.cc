#include "service/api/explain.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string>
#include <utility>

#include "blizzard/codes.h"
#include "blizzard/puzzle.h"
#include "blizzard/v1/case.pb.h"
#include "engine/lab/replay.h"
#include "engine/text/utf8.h"
#include "proto/chunk.h"
#include "proto/conversions.h"
#include "proto/files/file_name.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/analysis/finding_words.h"
#include "service/analysis/trace.h"
#include "service/batch/request_checks.h"
#include "service/files/sent_files.h"
#include "service/input/test_source.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/problem/puzzle.h"
#include "service/report/diagnosis_text.h"
#include "service/report/replay_text.h"
#include "service/report/report_writer.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

absl::StatusOr<v1::Case> ChosenCase(const Call& call, SentFiles sent,
                                    const v1::ExplainRequest& request, const MessageSink& say) {
  const std::string where = sent.paths().size() == 1 ? sent.paths()[0] : "the request";
  ASSIGN_OR_RETURN(const auto tests, TestSource::Open(std::move(sent), {request.reading()}, say));
  RETURN_IF_ERROR(EngineFor("explain", tests.rules()).status());
  const ChunkSource cases = tests.Cases();
  const bool has_key = request.has_name() || request.has_index();
  const std::string name = CaseName(request.name());
  std::string first_name;
  int index = 0;
  for (Chunk chunk; !chunk.last && !call.cancelled() && (has_key || index == 0);) {
    ASSIGN_OR_RETURN(chunk, cases());
    if (index == 0) first_name = chunk.cases[0].name();
    if (!has_key && chunk.last && chunk.cases.size() == 1) return chunk.cases[0];
    for (const v1::Case& test : chunk.cases) {
      if (has_key && (request.has_name() ? test.name() == name : index == request.index()))
        return test;
      ++index;
    }
  }
  return absl::InvalidArgumentError(
      where + (has_key ? " holds no such case" : " holds several cases") +
      "; choose one with --index, or with --case and a name such as " + first_name);
}

absl::StatusOr<v1::ExplainResponse> Written(const v1::ExplainRequest& request,
                                            const v1::CaseResult& result) {
  v1::ExplainResponse reply;
  *reply.mutable_result() = result;
  if (!result.has_score()) {
    if (result.error().code() == codes::kNoCase)
      return absl::InvalidArgumentError(WhyFailed(result));
    reply.add_notes(WhyFailed(result));
    return reply;
  }
  for (const std::string& warning : Warnings(result)) reply.add_notes("warning: " + warning);
  const Puzzle puzzle = ReadCase(request.input())->puzzle;
  ASSIGN_OR_RETURN(const lab::Replay replay, ReplayOf(request, puzzle, result));
  v1::Diagnosis diagnosis = request.diagnosis();
  AddWordings(diagnosis);
  std::string conclusion = ReplayOutcome(replay);
  if (request.input().has_attempt())
    conclusion += " The program's verdict is " + Printable(VerdictWithReason(result)) + '.';
  if (!diagnosis.failures().empty()) conclusion += '\n' + ExplanationText(diagnosis.failures(0));
  reply.set_conclusion(std::string(absl::StripTrailingAsciiWhitespace(conclusion)));
  if (request.format() != "html") {
    reply.set_text(ReplayText(puzzle, replay, request));
  } else if (!diagnosis.failures().empty()) {
    reply.set_text(DiagnosisPage(std::move(diagnosis), ToProto(puzzle.rules())));
  } else {
    ASSIGN_OR_RETURN(*reply.mutable_text(), ReplayPage(request, result));
  }
  return reply;
}

}  // namespace

absl::StatusOr<v1::ExplainResponse> Explain(ThreadPool& pool, const FileSources& files,
                                            const Call& call, const v1::ExplainRequest& request) {
  const auto is_phase = [](const std::string& phase) {
    return std::ranges::count(PhaseNames(), phase) > 0;
  };
  RETURN_IF_ERROR(FirstError(
      {request.format().empty() ? absl::OkStatus()
                                : CheckFormats(request.format(), {}, {"text", "html"}),
       Require(std::ranges::all_of(request.phases(), is_phase), "phases holds an unknown phase"),
       Require(request.files().empty() || !request.has_input(), "give either input or files"),
       Require(request.diagnosis().failures_size() <= 1, "the diagnosis has several failures"),
       Check(request.reading()), EngineFor("explain", request.input().rules()).status()}));
  return WithNotes<v1::ExplainResponse>(
      [&](const MessageSink& say) -> absl::StatusOr<v1::ExplainResponse> {
        v1::ExplainRequest chosen = request;
        if (!request.files().empty()) {
          ASSIGN_OR_RETURN(SentFiles sent, SentFiles::From(request.files(), files.For(call)));
          ASSIGN_OR_RETURN(*chosen.mutable_input(),
                           ChosenCase(call, std::move(sent), request, say));
        }
        // On the pool, which bounds the memory that traces take together.
        absl::StatusOr<v1::ExplainResponse> reply = absl::CancelledError("the call was cancelled");
        const auto play = [&](int /*only*/) {
          const v1::CaseResult result = JudgeCase(chosen.input(), 0);
          reply = chosen.format().empty() ? Trace(chosen, result) : Written(chosen, result);
        };
        pool.ForEach(1, play, [&call] { return call.cancelled(); });
        return reply;
      });
}

}  // namespace blizzard::service
