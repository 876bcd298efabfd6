#ifndef BLIZZARD_PROTO_TIMES_H_
#define BLIZZARD_PROTO_TIMES_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/util/time_util.h>

#include <cstdint>
#include <optional>
#include <string>

// Conversions between Abseil's times and the schema's. None can overflow.
namespace blizzard {

// These three keep microseconds, which MicrosOf counts from 1970.
inline google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(time));
}
inline absl::Time ToTime(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Microseconds(time.nanos() / 1000);
}
inline int64_t MicrosOf(const google::protobuf::Timestamp& time) {
  return absl::ToUnixMicros(ToTime(time));
}

// "2026-03-01T14:59:00Z".
inline std::string TimestampText(const google::protobuf::Timestamp& time) {
  return google::protobuf::util::TimeUtil::ToString(time);
}

inline absl::Duration ToDuration(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) + absl::Nanoseconds(duration.nanos());
}

// A time as in RFC 3339, or without its seconds, its offset or its time of day.
std::optional<absl::Time> ReadTime(std::string text, absl::TimeZone zone = absl::LocalTimeZone());

// The same, but a date alone is refused, since people mean its end and programs its start.
std::optional<absl::Time> ReadDeadline(const std::string& text,
                                       absl::TimeZone zone = absl::LocalTimeZone());

// A zone as a request's `time_zone`; and back, with nothing for an empty text. The user's is empty
// if it has summer time but no name.
std::string LocalZoneText();
std::string ZoneText(absl::TimeZone zone);
absl::StatusOr<std::optional<absl::TimeZone>> ReadZone(const std::string& text);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_TIMES_H_
