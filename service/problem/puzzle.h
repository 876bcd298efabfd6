#ifndef BLIZZARD_SERVICE_PROBLEM_PUZZLE_H_
#define BLIZZARD_SERVICE_PROBLEM_PUZZLE_H_

#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "service/problem/problem.h"

namespace blizzard::service {

// The built-in puzzle, whose engine is the authority.
const Problem& PuzzleProblem(Rules rules);

// The case's puzzle as it is judged, strictly if the case says so.
Checked<ParsedCase> ReadCase(const v1::Case& test);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROBLEM_PUZZLE_H_
