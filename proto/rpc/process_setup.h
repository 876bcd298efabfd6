#ifndef BLIZZARD_PROTO_RPC_PROCESS_SETUP_H_
#define BLIZZARD_PROTO_RPC_PROCESS_SETUP_H_

namespace blizzard {

// What the client and the server do first, before any thread starts or any file is opened.
// After it, a closed pipe, a closed standard stream and a limit on file size all show as
// failed writes, malloc suits messages of megabytes, and TLS stays usable until the process ends.
void SetUpProcess();

// Hands the errors that gRPC and Protobuf would print on standard error to `take`, from any thread.
// GRPC_VERBOSITY leaves gRPC's own log as it is.
void DivertLibraryLogs(void (*take)(const char* message));

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_PROCESS_SETUP_H_
