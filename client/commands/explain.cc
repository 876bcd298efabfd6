#include <absl/strings/str_join.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/codes.h"
#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/transfer.h"
#include "client/terminal/output_file.h"
#include "client/terminal/replay_text.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/file_name.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/web/saved_pages.h"

namespace blizzard::client {
namespace {

absl::StatusOr<const lab::Mistake*> FindMistake(const std::optional<std::string>& name,
                                                Rules rules) {
  if (!name) return nullptr;
  if (const lab::Mistake* const mistake = lab::MistakeNamed(*name, rules)) return mistake;
  std::vector<std::string> names;
  for (const lab::Mistake* known : lab::KnownMistakes(rules)) names.emplace_back(known->name);
  return absl::InvalidArgumentError("--mistake: " + Quoted(*name) + " is not one of " +
                                    absl::StrJoin(names, ", "));
}

class Explain final : public BatchCommand {
 public:
  Help help() const override {
    return {"explain", "Replay a case step by step, as text or as a page", R"(
  blizzard explain case.in
  blizzard explain case.in --mistake stale-tail --html replay.html
  blizzard explain tests/ --case secret/03 --steps transform --line
  blizzard explain --batch week-3 --case secret/03)"};
  }

  void Declare(Flags& flags) override {
    flags.Text({"FILE", "", "A test file, folder or archive; by default standard input"}, path_);
    flags.Text({"--batch", "ID", "Take the case from this stored batch"}, batch_);
    flags.Check("--batch", CheckBatchId);
    flags.AtMostOne({"FILE", "--batch"});
    flags.Text({"--case", "NAME", "Which case, if there are several"}, case_name_);
    flags.Integer({"--index", "N", "The same by its index, from 0"}, 0, kMaxCasesPerBatch - 1,
                  index_);
    flags.AtMostOne({"--case", "--index"});
    flags.Text({"--mistake", "NAME", "Show a known mistake beside the right play"}, mistake_);
    flags.Text({"--html", "FILE", "Write a page in place of the text"}, report_.output);
    flags.Choices({"--steps", "PHASES", "Which to print; by default all but close-up"},
                  PhaseNames(), style_.phases);
    flags.Switch("--line", "Print the marbles in spiral order, not the board", style_.as_line);
    DeclareRules(flags, case_options_);
    flags.AtMostOne({"--batch", "--rules"});
    for (const char* text_only : {"--steps", "--line"}) flags.AtMostOne({"--html", text_only});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (style_.phases.empty()) style_.phases = {"strike", "explosion", "transform"};
    ASSIGN_OR_RETURN(const v1::Case test, batch_ ? FromBatch(console) : FromFile(console));
    const v1::CaseResult result = service::JudgeCase(test, 0);
    if (!result.has_score()) {
      console.Say(service::WhyFailed(result));
      return result.error().code() == codes::kNoCase ? ExitCode::kUsage : ExitCode::kFailed;
    }
    for (const std::string& warning : service::Warnings(result)) console.Say("warning: " + warning);
    const Puzzle puzzle = service::ReadCase(test)->puzzle;
    ASSIGN_OR_RETURN(const lab::Mistake* const mistake, FindMistake(mistake_, puzzle.rules()));
    const Checked<lab::Replay> replay = lab::RecordReplay(puzzle, mistake);
    if (!replay.ok()) return absl::InvalidArgumentError(replay.error().message);
    RETURN_IF_ERROR(report_.output ? WritePage(test, result, *replay, console)
                                   : PrintReplay(puzzle, *replay, style_, console));
    return ExitCode::kPassed;
  }

 private:
  absl::StatusOr<v1::Case> FromBatch(Console& console) const {
    if (!case_name_ && index_ < 0) return absl::InvalidArgumentError("give --case or --index too");
    RETURN_IF_ERROR(CheckReportPath(report_));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    ASSIGN_OR_RETURN(const v1::Batch batch, GetBatch(connection, *batch_));
    const absl::StatusOr<v1::GetCaseResultResponse> reply =
        connection.Call<v1::GetCaseResultResponse>(CaseRequest(*batch_, case_name_, index_));
    if (!reply.ok()) return WhyNoCase(reply.status(), batch);
    return reply->input();
  }

  absl::StatusOr<v1::Case> FromFile(Console& console) const {
    const std::string path = path_.value_or(std::string(kStandardInput));
    ASSIGN_OR_RETURN(CaseFiles files, FindCases({path}, report_, console));
    const ChunkSource cases = ReadCases(std::move(files), case_options_);
    std::string first_name;
    int index = 0;
    for (Chunk chunk; !chunk.last;) {
      ASSIGN_OR_RETURN(chunk, cases());
      if (index == 0) first_name = chunk.cases[0].name();
      if (!case_name_ && index_ < 0) {
        if (chunk.last && chunk.cases.size() == 1) return chunk.cases[0];
        break;
      }
      for (const v1::Case& test : chunk.cases) {
        if (case_name_ ? test.name() == CaseName(*case_name_) : index == index_) return test;
        ++index;
      }
    }
    return absl::InvalidArgumentError(
        path + (case_name_ || index_ >= 0 ? " holds no such case" : " holds several cases") +
        "; choose one with --index, or with --case and a name such as " + first_name);
  }

  absl::Status WritePage(const v1::Case& test, const v1::CaseResult& result,
                         const lab::Replay& replay, Console& console) const {
    v1::ExplainRequest request;
    *request.mutable_input() = test;
    request.set_mistake(mistake_.value_or(""));
    ASSIGN_OR_RETURN(const std::string page, service::ReplayPage(request, result));
    const std::string& path = *report_.output;
    if (path == "-" || console.WritesTo(path)) return console.Print(page);
    RETURN_IF_ERROR(SaveFile(path, page));
    return console.Print(ReplayOutcome(replay) + " The replay is in " + Printable(path) + '\n');
  }

  std::optional<std::string> path_;
  std::optional<std::string> batch_;
  std::optional<std::string> case_name_;
  int index_ = -1;
  std::optional<std::string> mistake_;
  ReplayStyle style_;
  CaseOptions case_options_;
  ReportOptions report_;  // Only for the page's path.
};

}  // namespace

std::unique_ptr<Command> ExplainCommand() { return std::make_unique<Explain>(); }

}  // namespace blizzard::client
