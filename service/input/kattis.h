#ifndef BLIZZARD_SERVICE_INPUT_KATTIS_H_
#define BLIZZARD_SERVICE_INPUT_KATTIS_H_

#include <absl/status/status.h>

#include <array>
#include <string>
#include <vector>

#include "proto/report.h"
#include "service/files/yaml_file.h"
#include "service/input/case_file.h"
#include "service/input/settings.h"

// Problem packages in Kattis's legacy format, or a later one.
namespace blizzard::service {

bool IsKattisPackage(const Folder& folder);

// Takes the limits of the package in `top`, and the groups and scores of a scoring problem.
// INVALID_ARGUMENT for a kind of problem that cannot be judged here.
absl::Status ReadKattisPackage(const Folder& top, const CaseFiles& tests, Settings& settings);

// `settings` have only what a package has given.
void SayWhatPackageGives(const Settings& settings, const MessageSink& say);

// For the files that read the rest of a package.

// What a folder of tests says of them. Drafts of the later format kept the legacy name.
inline constexpr std::array kGroupFileNames = {"testdata.yaml", "test_group.yaml"};

// The legacy format has words in one text where later ones have a list.
std::vector<std::string> WordsOf(const YamlEntry& entry);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_KATTIS_H_
