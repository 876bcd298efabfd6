#ifndef BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_
#define BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "proto/hand_in.h"

namespace blizzard::service {

// One of the solutions that a Kattis package keeps in submissions/.
struct JurySolution {
  // Kattis's verdicts, as bits.
  enum : uint8_t { kRight = 1, kWrong = 2, kSlow = 4, kCrashed = 8, kFailed = 14, kAny = 15 };

  struct Expectation {
    unsigned permitted = kAny;  // On every test.
    unsigned required = kAny;   // One of these on some test.
  };

  std::string folder;  // As in "wrong_answer". Empty for a wrong program that the user has named.
  std::string name;
  absl::StatusOr<Files> files = Files();
  std::vector<Expectation> expectations;  // All must hold.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_
