#ifndef BLIZZARD_PROTO_RPC_LIBRARY_LOGS_H_
#define BLIZZARD_PROTO_RPC_LIBRARY_LOGS_H_

namespace blizzard {

// Hands the errors that gRPC and Protobuf would print on standard error to `take`, from any thread.
// GRPC_VERBOSITY leaves gRPC's own log as it is.
void DivertLibraryLogs(void (*take)(const char* message));

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_LIBRARY_LOGS_H_
