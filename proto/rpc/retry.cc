#include "proto/rpc/retry.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

namespace blizzard {
namespace {

// INTERNAL is either a fault of the server, which will not mend, or gRPC's code for a stream that a
// proxy has reset because its replica died or stayed quiet. Only trying again tells them apart.
constexpr int kMaxInternalErrors = 4;

// CANCELLED comes from a server that has stopped, or that needed an idle call's place.
bool IsRetryable(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || absl::IsResourceExhausted(failure) ||
         absl::IsCancelled(failure) || absl::IsDeadlineExceeded(failure);
}

}  // namespace

absl::Status Retry::Wait(const absl::Status& failure) {
  if (absl::IsUnimplemented(failure)) {
    return absl::UnimplementedError("the server at " + server_.name +
                                    " is not a blizzard-server, or is older than this client");
  }
  if (absl::IsUnauthenticated(failure)) {
    return absl::UnauthenticatedError(
        "the server at " + server_.name +
        (server_.gets_token ? " does not accept this token"
                            : " needs a token; give one with --token-file or BLIZZARD_TOKEN"));
  }
  if (absl::IsInternal(failure) ? ++internal_errors_ > kMaxInternalErrors : !IsRetryable(failure)) {
    return failure;
  }
  // The next call goes to the next replica, which may well be fine.
  if (++failures_ < server_.replicas) return absl::OkStatus();
  const std::string trouble = absl::StrCat("the server at ", server_.name, ": ", failure.message());
  const auto now = std::chrono::steady_clock::now();
  const absl::Duration waited = absl::FromChrono(now - failing_since_.value_or(now));
  if (waited >= timeout_) return absl::UnavailableError("gave up on " + trouble);
  if (!failing_since_) {
    failing_since_ = now;
    if (say_) {
      say_(absl::StrCat("trouble with ", trouble, " (retrying for up to ",
                        absl::FormatDuration(timeout_), ")"));
    }
  }
  // The pause grows the longer the failures last. Jitter keeps clients from all retrying at once.
  const absl::Duration pause = std::clamp(waited / 2, absl::Milliseconds(50), absl::Seconds(2));
  sleep_(std::min(pause * absl::Uniform(absl::BitGen(), 0.5, 1.0), timeout_ - waited));
  return absl::OkStatus();
}

}  // namespace blizzard
