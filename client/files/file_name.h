#ifndef BLIZZARD_CLIENT_FILES_FILE_NAME_H_
#define BLIZZARD_CLIENT_FILES_FILE_NAME_H_

#include <string>
#include <string_view>

namespace blizzard::client {

// A name as people type it: composed UTF-8. macOS takes Korean syllables apart, and a zip from
// Korean Windows unpacks to CP949 names.
std::string ComposedName(std::string_view name);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_FILES_FILE_NAME_H_
