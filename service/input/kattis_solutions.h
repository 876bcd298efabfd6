#ifndef BLIZZARD_SERVICE_INPUT_KATTIS_SOLUTIONS_H_
#define BLIZZARD_SERVICE_INPUT_KATTIS_SOLUTIONS_H_

#include <absl/status/statusor.h>

#include <vector>

#include "service/input/settings.h"
#include "service/program/jury_solution.h"
#include "service/program/language.h"

namespace blizzard::service {

// What is in the folders of submissions/, in the order of their names, with what its folder and
// submissions.yaml expect of each. One of which nothing is expected is left out.
absl::StatusOr<std::vector<JurySolution>> ReadJurySolutions(const Package& package,
                                                            const Languages& languages);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_KATTIS_SOLUTIONS_H_
