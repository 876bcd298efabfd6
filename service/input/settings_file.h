#ifndef BLIZZARD_SERVICE_INPUT_SETTINGS_FILE_H_
#define BLIZZARD_SERVICE_INPUT_SETTINGS_FILE_H_

#include <absl/status/status.h>

#include <string>

#include "service/files/text_file.h"
#include "service/files/tree.h"
#include "service/input/settings.h"

namespace blizzard::service {

// Sets the keys of an assignment.yaml over `settings`. The file lies at `path` in `tree`, where its
// checker is looked for. INVALID_ARGUMENT names the line of a mistake.
absl::Status ApplySettingsFile(TextFile& file, const Tree& tree, const std::string& path,
                               Settings& settings);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_SETTINGS_FILE_H_
