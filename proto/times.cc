#include "proto/times.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "engine/text/utf8.h"

namespace blizzard {

std::optional<absl::Time> ReadTime(std::string text, absl::TimeZone zone) {
  if (text.size() > 10 && text[10] == ' ') text[10] = 'T';
  for (const char* format : {"%E4Y-%m-%d%ET%H:%M:%E*S %Ez", "%E4Y-%m-%d%ET%H:%M %Ez",
                             "%E4Y-%m-%d%ET%H:%M:%E*S", "%E4Y-%m-%d%ET%H:%M", "%E4Y-%m-%d"}) {
    absl::Time time;
    const bool parsed = absl::ParseTime(format, text, zone, &time, nullptr);
    if (parsed && time != absl::InfiniteFuture() && time != absl::InfinitePast()) return time;
  }
  return std::nullopt;
}

std::optional<absl::Time> ReadDeadline(const std::string& text, absl::TimeZone zone) {
  return text.find(':') == std::string::npos ? std::nullopt : ReadTime(text, zone);
}

std::string LocalZoneText() {
  const absl::TimeZone zone = absl::LocalTimeZone();
  const absl::Time now = absl::Now();
  // An offset says all of a zone without summer time, and the server then needs no list of zones.
  absl::TimeZone::CivilTransition unused;
  if (zone.NextTransition(now - absl::Hours(24 * 366), &unused)) {
    std::error_code error;
    const std::string name =
        zone.name() != "localtime" && !zone.name().starts_with('/')
            ? zone.name()
            : std::filesystem::canonical(
                  zone.name() == "localtime" ? "/etc/localtime" : zone.name(), error)
                  .string();
    const std::string_view mark = "zoneinfo/";
    if (name.find(mark) != std::string::npos) return name.substr(name.find(mark) + mark.size());
    // No one offset would be right all year.
    return name.starts_with('/') ? "" : name;
  }
  return absl::FormatTime("%Ez", now, zone);
}

std::string ZoneText(absl::TimeZone zone) {
  const bool is_offset = zone.name().starts_with("Fixed/") || zone == absl::UTCTimeZone();
  return is_offset ? absl::FormatTime("%Ez", absl::UnixEpoch(), zone) : zone.name();
}

absl::StatusOr<std::optional<absl::TimeZone>> ReadZone(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (absl::Time midnight; absl::ParseTime("%Ez", text, &midnight, nullptr) && text.size() == 6)
    return absl::FixedTimeZone(-static_cast<int>(absl::ToUnixSeconds(midnight)));
  // Abseil would open any other text as a path.
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("/_+-", c);
  };
  absl::TimeZone zone;
  if (text[0] != '/' && text.size() < 64 && std::ranges::all_of(text, is_plain) &&
      absl::LoadTimeZone(text, &zone))
    return zone;
  return absl::InvalidArgumentError("the server does not know the time zone " + Quoted(text) +
                                    "; install tzdata there, or give an offset such as +09:00");
}

}  // namespace blizzard
