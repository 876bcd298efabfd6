#include <absl/time/clock.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/gradebook_output.h"
#include "client/commands/shared_flags.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/grading_client.h"
#include "client/terminal/batch_table.h"
#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/judge/wording.h"

namespace blizzard::client {
namespace {

class ShowResults final : public BatchCommand {
 public:
  Help help() const override {
    return {"results", "Show the results of a stored batch, or an assignment's gradebook", R"(
  blizzard results week-3 --wait
  blizzard results week-3 --verdict wrong_answer,invalid_input --format jsonl
  blizzard results week-3 --case secret/03)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    flags.Text({"--case", "NAME", "Show one case in full, with its input"}, case_name_);
    flags.Integer({"--index", "N", "The same for the case at this index, from 0"}, 0,
                  kMaxCasesPerBatch - 1, index_);
    std::vector<std::string> names;
    for (const v1::Verdict verdict : service::AllVerdicts())
      names.push_back(service::VerdictName(verdict));
    flags.Choices(
        {"--verdict", "VERDICT", "Show only these, such as wrong_answer; may be repeated"}, names,
        verdict_names_);
    flags.AtMostOne({"--case", "--index", "--verdict"});
    flags.Switch("--wait", "Wait for cases that are not judged yet", wait_);
    DeclareReport(flags, report_options_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    RETURN_IF_ERROR(CheckReportPath(report_options_));
    report_options_.all = report_options_.all || !verdict_names_.empty();
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    v1::GetBatchRequest request;
    request.set_batch_id(id_);
    const auto found = connection.Call<v1::GetBatchResponse>(request);
    if (absl::IsNotFound(found.status()) && IsAssignment(connection, id_))
      return ShowClass(connection, console);
    RETURN_IF_ERROR(found.status());
    if (found->has_superseded_by()) console.Say(WhatSupersedes(*found));
    if (case_name_ || index_ >= 0) return ShowOne(connection, report);
    const v1::Batch& batch = found->batch();
    if (wait_ && batch.state() == v1::Batch::STATE_OPEN) console.Say(WhyIncomplete(batch));
    std::vector<v1::Verdict> verdicts;
    for (const v1::Verdict verdict : service::AllVerdicts()) {
      if (std::ranges::count(verdict_names_, service::VerdictName(verdict)) > 0)
        verdicts.push_back(verdict);
    }
    return ReportBatch(connection, batch, verdicts, wait_, report, console);
  }

 private:
  absl::StatusOr<ExitCode> ShowClass(const Connection& connection, Console& console) const {
    if (case_name_ || index_ >= 0 || !verdict_names_.empty() ||
        report_options_.format == "gradescope") {
      return absl::InvalidArgumentError(
          Quoted(id_) + " is an assignment; for one student's cases, name their batch, such as " +
          id_ + "/STUDENT");
    }
    return ShowGradebook(connection, connection_options(), {.id = id_, .wait = wait_},
                         {.format = report_options_.format, .outputs = report_options_.paths()},
                         console);
  }

  absl::StatusOr<ExitCode> ShowOne(const Connection& connection, CaseReport& report) const {
    const v1::GetCaseResultRequest request = CaseRequest(id_, case_name_, index_);
    while (true) {
      // Get the batch first. If it was already closed, a case that is then not found will never
      // come.
      ASSIGN_OR_RETURN(const v1::Batch batch, GetBatch(connection, id_));
      const absl::StatusOr<v1::GetCaseResultResponse> reply =
          connection.Call<v1::GetCaseResultResponse>(request);
      const bool to_come =
          reply.ok() ? reply->result().verdict() == v1::VERDICT_PENDING
                     : absl::IsNotFound(reply.status()) && batch.state() == v1::Batch::STATE_OPEN;
      if (!wait_ || !to_come) {
        if (!reply.ok()) return WhyNoCase(reply.status(), batch);
        RETURN_IF_ERROR(report.Finish(report.AddInFull(reply->result(), reply->input())));
        return ExitCodeFor(report.summary());
      }
      absl::SleepFor(absl::Milliseconds(200));
    }
  }

  std::string id_;
  std::optional<std::string> case_name_;
  int index_ = -1;
  std::vector<std::string> verdict_names_;
  bool wait_ = false;
  ReportOptions report_options_;
};

}  // namespace

std::unique_ptr<Command> ResultsCommand() { return std::make_unique<ShowResults>(); }

}  // namespace blizzard::client
