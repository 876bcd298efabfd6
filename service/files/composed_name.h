#ifndef BLIZZARD_SERVICE_FILES_COMPOSED_NAME_H_
#define BLIZZARD_SERVICE_FILES_COMPOSED_NAME_H_

#include <string>
#include <string_view>

namespace blizzard::service {

// The name as composed UTF-8 (NFC), which is how people type it. macOS stores Korean syllables
// decomposed, and a zip from Korean Windows unpacks to CP949 names.
std::string ComposedName(std::string_view name);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_COMPOSED_NAME_H_
