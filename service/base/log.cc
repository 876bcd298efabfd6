#include "service/base/log.h"

#include <absl/strings/str_replace.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <utility>

#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

// Never destroyed, since gRPC's threads may log while the process exits.
spdlog::logger* logger = nullptr;

void AppendField(std::string& line, const LogField& field) {
  const std::string value =
      Printable(absl::StrReplaceAll(field.value, {{"\\", "\\\\"}, {"\"", "\\\""}}));
  const bool bare = !value.empty() && value.find_first_of(" =\\") == std::string::npos;
  const char* const quote = bare ? "" : "\"";
  absl::StrAppend(&line, line.empty() ? "" : " ", field.key, "=", quote, value, quote);
}

std::string LineOf(const char* event, std::initializer_list<LogField> fields) {
  std::string line;
  AppendField(line, {"event", event});
  for (const LogField& field : fields) AppendField(line, field);
  return line;
}

}  // namespace

void StartLogging() {
  logger = new spdlog::logger("server", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ level=%l %v", spdlog::pattern_time_type::utc);
}

void Log(Level level, const char* event, std::initializer_list<LogField> fields) {
  if (logger == nullptr) return;
  const auto problem = level == Level::kError ? spdlog::level::err : spdlog::level::warn;
  logger->log(level == Level::kInfo ? spdlog::level::info : problem, LineOf(event, fields));
}

void LogRateLimited(const char* event, std::initializer_list<LogField> fields) {
  constexpr int kLinesPerSecond = 5;
  static std::mutex mutex;  // Guards the next three.
  static std::chrono::steady_clock::time_point second_began;
  static int logged = 0;
  static int64_t dropped = 0;
  if (logger == nullptr) return;

  const std::lock_guard lock(mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - second_began >= std::chrono::seconds(1)) {
    second_began = now;
    logged = 0;
  }
  if (logged == kLinesPerSecond) {
    ++dropped;
    return;
  }
  ++logged;
  std::string line = LineOf(event, fields);
  if (dropped > 0) AppendField(line, {"dropped_lines", std::exchange(dropped, 0)});
  logger->warn(line);
}

}  // namespace blizzard::service
