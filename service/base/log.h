#ifndef BLIZZARD_SERVICE_BASE_LOG_H_
#define BLIZZARD_SERVICE_BASE_LOG_H_

#include <absl/strings/str_cat.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

// The server's log: one line of key=value pairs for each event, on standard error.
namespace blizzard::service {

enum class Level : uint8_t { kInfo, kWarning, kError };

struct LogField {
  LogField(const char* name, const absl::AlphaNum& text) : key(name), value(text.Piece()) {}

  const char* key;
  std::string value;
};

// Until this is called, nothing is logged. Call it before any thread starts.
void StartLogging();

// Values may hold anything: they are quoted and escaped where they need it.
void Log(Level level, const char* event, std::initializer_list<LogField> fields = {});

// For what outsiders can cause at will, such as a refused call. Logs a warning, but
// only a few a second; the next one that is logged says how many were not.
void LogRateLimited(const char* event, std::initializer_list<LogField> fields);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BASE_LOG_H_
