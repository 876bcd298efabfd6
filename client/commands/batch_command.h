#ifndef BLIZZARD_CLIENT_COMMANDS_BATCH_COMMAND_H_
#define BLIZZARD_CLIENT_COMMANDS_BATCH_COMMAND_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "blizzard/v1/batch_service.pb.h"
#include "client/commands/command_line.h"
#include "client/rpc/connect.h"

namespace blizzard::client {

// What the commands that need a server share.
class BatchCommand : public Command {
 protected:
  // --server and the flags that go with it.
  void DeclareConnection(Flags& flags);

  // The argument ID. One that the schema does not allow is wrong usage.
  static void DeclareId(Flags& flags, std::string& id);

  // --format, for showing batches.
  static void DeclareBatchFormat(Flags& flags, std::string& format);

  absl::StatusOr<Connection> Connect(Console& console, Need need = Need::kExistingData) const;
  const ConnectionOptions& connection_options() const { return connection_options_; }
  ConnectionOptions& connection_options() { return connection_options_; }

  // Interprets a failure of a CaseRequest. If a closed batch has no such case, the user's argument
  // was wrong.
  static absl::Status WhyNoCase(const absl::Status& failure, const v1::Batch& batch);

 private:
  ConnectionOptions connection_options_;
};

// A request for a case and its input: by `name` if there is one, and otherwise by `index`.
v1::GetCaseResultRequest CaseRequest(const std::string& id, const std::optional<std::string>& name,
                                     int index);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_BATCH_COMMAND_H_
