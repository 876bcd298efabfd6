#ifndef BLIZZARD_PROTO_SUPPORT_STATUS_MACROS_H_
#define BLIZZARD_PROTO_SUPPORT_STATUS_MACROS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <utility>

// Evaluates an absl::Status, and returns it from the enclosing function unless it is OK.
#define RETURN_IF_ERROR(...) \
  BLIZZARD_RETURN_IF_ERROR(BLIZZARD_CONCAT(status_, __LINE__), __VA_ARGS__)

// Evaluates an absl::StatusOr. Returns its error from the enclosing function, or else moves its
// value into `target`, which may be a declaration:
//
//   ASSIGN_OR_RETURN(const v1::Batch batch, client.GetBatch(id));
//
// It expands to several statements, so an `if` or a loop needs braces around it.
#define ASSIGN_OR_RETURN(target, ...) \
  BLIZZARD_ASSIGN_OR_RETURN(BLIZZARD_CONCAT(status_or_, __LINE__), target, __VA_ARGS__)

// The rest is the implementation.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and declarations.
#define BLIZZARD_RETURN_IF_ERROR(name, ...)                         \
  do {                                                              \
    if (absl::Status name = (__VA_ARGS__); !name.ok()) return name; \
  } while (false)

#define BLIZZARD_ASSIGN_OR_RETURN(name, target, ...) \
  auto name = (__VA_ARGS__);                         \
  if (!name.ok()) return std::move(name).status();   \
  target = *std::move(name)
// NOLINTEND(bugprone-macro-parentheses)

#define BLIZZARD_CONCAT(a, b) BLIZZARD_CONCAT_EXPANDED(a, b)
#define BLIZZARD_CONCAT_EXPANDED(a, b) a##b

#endif  // BLIZZARD_PROTO_SUPPORT_STATUS_MACROS_H_
