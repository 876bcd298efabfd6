#ifndef BLIZZARD_SERVICE_FILES_YAML_SIZE_H_
#define BLIZZARD_SERVICE_FILES_YAML_SIZE_H_

#include <string>

namespace blizzard::service {

// Throws YAML::RepresentationException or YAML::ParserException for a text that YAML::LoadAll must
// not be given: one that it would read for ever, or whose aliases stand for far more than any
// settings hold. So does one that is not YAML.
void CheckYamlSize(const std::string& text);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_YAML_SIZE_H_
