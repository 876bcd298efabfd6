#include "proto/rpc/library_logs.h"

#include <atomic>
#include <cstdlib>
#include <string>

// Each library had a log of its own, and later moved to Abseil's. CMakeLists.txt tells which have.
#ifdef BLIZZARD_PROTOBUF_USES_ABSL_LOG
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif
#ifndef BLIZZARD_GRPC_USES_ABSL_LOG
#include <grpc/support/log.h>
#endif

namespace blizzard {
namespace {

std::atomic<void (*)(const char*)> log_taker;

bool WantsGrpcLog() { return std::getenv("GRPC_VERBOSITY") != nullptr; }

#ifdef BLIZZARD_PROTOBUF_USES_ABSL_LOG

class TakerSink final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    if (entry.log_severity() >= absl::LogSeverity::kError)
      log_taker.load()(std::string(entry.text_message()).c_str());
  }
};

void InstallHandler() {
  if (WantsGrpcLog()) return;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new TakerSink);  // Never freed, since gRPC's threads may log during exit.
}

#else

void InstallHandler() {
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel /*level*/, const char* /*file*/, int /*line*/,
         const std::string& message) { log_taker.load()(message.c_str()); });
}

#endif

}  // namespace

void DivertLibraryLogs(void (*take)(const char* message)) {
  if (log_taker.exchange(take) != nullptr) return;
  InstallHandler();
#ifndef BLIZZARD_GRPC_USES_ABSL_LOG
  if (WantsGrpcLog()) return;
  gpr_set_log_function([](gpr_log_func_args* entry) { log_taker.load()(entry->message); });
#endif
}

}  // namespace blizzard
