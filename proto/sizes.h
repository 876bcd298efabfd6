#ifndef BLIZZARD_PROTO_SIZES_H_
#define BLIZZARD_PROTO_SIZES_H_

#include <absl/strings/str_format.h>

#include <cstdint>
#include <string>

namespace blizzard {

// "1.5 MiB", for people.
inline std::string SizeText(int64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (bytes < 1 << 20) return absl::StrFormat("%.0f KiB", size / (1 << 10));
  if (bytes < 1 << 30) return absl::StrFormat("%.1f MiB", size / (1 << 20));
  return absl::StrFormat("%.1f GiB", size / (1 << 30));
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_SIZES_H_
