#include "client/commands/server_command.h"

#include "client/commands/shared_flags.h"
#include "client/terminal/listing.h"
#include "proto/batch_id.h"
#include "proto/rpc/address.h"

namespace blizzard::client {

void ServerCommand::DeclareConnection(Flags& flags) {
  DeclareServer(flags, connection_options_, kDefaultAddress);
}

void ServerCommand::DeclareId(Flags& flags, std::string& id) {
  flags.Required({"ID", "", "The batch's id, as submit printed it"}, id);
  flags.Check("ID", CheckBatchId);
}

void ServerCommand::DeclareListingFormat(Flags& flags, std::string& format) {
  flags.Choice({"--format", "FORMAT", "How to print"}, ListingFormats(), format);
}

absl::StatusOr<Connection> ServerCommand::Connect(Console& console, Need need) const {
  return client::Connect(connection_options_, need, console);
}

}  // namespace blizzard::client
