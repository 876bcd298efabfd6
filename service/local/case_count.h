#ifndef BLIZZARD_SERVICE_LOCAL_CASE_COUNT_H_
#define BLIZZARD_SERVICE_LOCAL_CASE_COUNT_H_

#include <memory>
#include <string>

#include "blizzard/puzzle.h"
#include "service/runner/solution.h"

// Programs for Samsung's practice format, which read a number of cases and print "#1 28" for each.
namespace blizzard::service {

// What such a program reads before the case that is judged: the count 2, and a first case that
// leaves marbles on the board and points of every kind.
std::string BeforeCountedCase(Rules rules);

// Its attempts have only the second answer as their output.
std::unique_ptr<Solution> WithCaseCount(std::unique_ptr<Solution> solution);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_CASE_COUNT_H_
