#ifndef BLIZZARD_SERVICE_BASE_TOKEN_H_
#define BLIZZARD_SERVICE_BASE_TOKEN_H_

#include <absl/status/statusor.h>
#include <absl/strings/escaping.h>
#include <unistd.h>

#include <array>
#include <string>

namespace blizzard {

// A secret of 160 random bits. It is in hex, since mail and chat programs drop a "-" or "_" from
// the end of a link.
inline absl::StatusOr<std::string> NewToken() {
  std::array<char, 20> secret = {};
  if (getentropy(secret.data(), secret.size()) != 0)
    return absl::InternalError("the system gives no random bytes");
  return absl::BytesToHexString({secret.data(), secret.size()});
}

}  // namespace blizzard

#endif  // BLIZZARD_SERVICE_BASE_TOKEN_H_
