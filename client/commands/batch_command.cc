#include "client/commands/batch_command.h"

#include "client/commands/shared_flags.h"
#include "client/terminal/batch_table.h"
#include "proto/batch_id.h"
#include "proto/rpc/address.h"
#include "service/files/file_name.h"

namespace blizzard::client {

void BatchCommand::DeclareConnection(Flags& flags) {
  DeclareServer(flags, connection_options_, kDefaultAddress);
}

void BatchCommand::DeclareId(Flags& flags, std::string& id) {
  flags.Required({"ID", "", "The batch's id, as submit printed it"}, id);
  flags.Check("ID", CheckBatchId);
}

void BatchCommand::DeclareBatchFormat(Flags& flags, std::string& format) {
  flags.Choice({"--format", "FORMAT", "How to print"}, BatchFormats(), format);
}

absl::StatusOr<Connection> BatchCommand::Connect(Console& console, Need need) const {
  return client::Connect(connection_options_, need, console);
}

v1::GetCaseResultRequest CaseRequest(const std::string& id, const std::optional<std::string>& name,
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

}  // namespace blizzard::client
