#ifndef BLIZZARD_SERVICE_INPUT_KATTIS_SCORING_H_
#define BLIZZARD_SERVICE_INPUT_KATTIS_SCORING_H_

#include <absl/status/status.h>

#include "service/files/yaml_file.h"
#include "service/input/case_file.h"
#include "service/input/settings.h"

namespace blizzard::service {

// Gives a scoring problem the groups that earn what its format says. If no groups could, it sets
// Settings::unscorable instead. `problem` is the package's problem.yaml.
absl::Status ReadKattisScoring(const YamlFile& problem, const Package& package,
                               const CaseFiles& tests, Settings& settings);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_KATTIS_SCORING_H_
