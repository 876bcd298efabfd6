#include "client/commands/batch_command.h"

#include <functional>
#include <utility>

#include "client/commands/shared_flags.h"
#include "client/rpc/transfer.h"
#include "client/terminal/batch_table.h"
#include "proto/batch_id.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"
#include "service/rpc/address.h"

namespace blizzard::client {

void BatchCommand::DeclareConnection(Flags& flags) {
  DeclareServer(flags, connection_options_, service::kDefaultAddress);
}

void BatchCommand::DeclareId(Flags& flags, std::string& id) {
  flags.Required({"ID", "", "The batch's id, as submit printed it"}, id);
  flags.Check("ID", CheckBatchId);
}

void BatchCommand::DeclareBatchFormat(Flags& flags, std::string& format) {
  flags.Choice({"--format", "FORMAT", "How to print"}, BatchFormats(), format);
}

absl::StatusOr<BatchClient> BatchCommand::Connect(Console& console) const {
  ASSIGN_OR_RETURN(Connection connection, Connection::Open(connection_options_, console));
  return BatchClient(std::move(connection));
}

v1::GetCaseResultRequest BatchCommand::CaseRequest(const std::string& id,
                                                   const std::optional<std::string>& name,
                                                   int index) {
  v1::GetCaseResultRequest request;
  request.set_batch_id(id);
  request.set_include_input(true);
  if (name) {
    request.set_name(CaseName(*name));
  } else {
    request.set_index(index);
  }
  return request;
}

absl::Status BatchCommand::WhyNoCase(const absl::Status& failure, const v1::Batch& batch) {
  const bool mistyped = absl::IsNotFound(failure) && batch.state() != v1::Batch::STATE_OPEN;
  return mistyped ? absl::InvalidArgumentError(failure.message()) : failure;
}

absl::StatusOr<ExitCode> BatchCommand::ReportBatch(const BatchClient& client,
                                                   const v1::Batch& batch,
                                                   const std::vector<v1::Verdict>& verdicts,
                                                   bool wait, CaseReport& report,
                                                   Console& console) {
  const absl::StatusOr<v1::Batch> reported = (wait ? AwaitResults : ListResults)(
      client, batch, verdicts, std::bind_front(&CaseReport::Add, &report));
  if (!reported.ok()) return report.Finish(reported.status());

  // Without a filter the report has counted what it showed.
  if (!verdicts.empty()) report.summary() = SummaryOf(*reported);
  const std::string why = WhyIncomplete(wait ? *reported : batch);
  if (!why.empty()) report.summary().SetIncomplete();
  const absl::Status finished = report.Finish(absl::OkStatus());
  if (!why.empty()) console.Say(why);
  RETURN_IF_ERROR(finished);
  return ExitCodeFor(report.summary());
}

}  // namespace blizzard::client
