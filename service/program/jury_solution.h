#ifndef BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_
#define BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_

#include <string>

#include "proto/hand_in.h"

namespace blizzard::service {

// One of the solutions that a Kattis package keeps in submissions/.
struct JurySolution {
  std::string folder;  // The verdict that it should earn: "wrong_answer".
  std::string name;
  Files files;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_JURY_SOLUTION_H_
