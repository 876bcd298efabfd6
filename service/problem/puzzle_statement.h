#ifndef BLIZZARD_SERVICE_PROBLEM_PUZZLE_STATEMENT_H_
#define BLIZZARD_SERVICE_PROBLEM_PUZZLE_STATEMENT_H_

#include "service/problem/problem.h"

namespace blizzard::service {

Problem::Statement PuzzleStatement(Rules rules, bool korean);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROBLEM_PUZZLE_STATEMENT_H_
