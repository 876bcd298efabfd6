#ifndef BLIZZARD_CLIENT_COMMANDS_SERVER_COMMAND_H_
#define BLIZZARD_CLIENT_COMMANDS_SERVER_COMMAND_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "client/commands/command_line.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "proto/files/file_name.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"

namespace blizzard::client {

// What the commands that need a server share.
class ServerCommand : public Command {
 protected:
  // --server and the flags that go with it.
  void DeclareConnection(Flags& flags);

  // The argument ID. One that the schema does not allow is wrong usage.
  static void DeclareId(Flags& flags, std::string& id);

  // --format, for a listing.
  static void DeclareListingFormat(Flags& flags, std::string& format);

  absl::StatusOr<Connection> Connect(Console& console, Need need = Need::kExistingData) const;
  const ServiceOptions& connection_options() const { return connection_options_; }
  ServiceOptions& connection_options() { return connection_options_; }

 private:
  ServiceOptions connection_options_;
};

// Sets the request's key from --case or --index, and says whether either was given.
bool ChooseCase(const std::optional<std::string>& name, int index, auto& request) {
  if (index >= 0) request.set_index(index);
  if (name) request.set_name(CaseName(*name));
  return name || index >= 0;
}

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SERVER_COMMAND_H_
