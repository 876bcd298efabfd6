#ifndef BLIZZARD_SERVICE_FILES_FILE_NAME_H_
#define BLIZZARD_SERVICE_FILES_FILE_NAME_H_

#include <string>
#include <string_view>

namespace blizzard {

// The name as composed UTF-8 (NFC), which is how people type it. macOS stores Korean syllables
// decomposed, and a zip from Korean Windows unpacks to CP949 names.
std::string ComposedName(std::string_view name);

// The same for a case's name, except that bytes which are not UTF-8 are escaped, not decoded.
std::string CaseName(std::string_view name);

// With exactly one slash at its end.
std::string AsFolder(const std::string& path);

// The last part of `path`.
std::string BaseName(std::string_view path);

// The suffix of the last part of `path`, dot included, and the path without it.
std::string_view SuffixOf(std::string_view path);
std::string_view WithoutSuffix(std::string_view path);

// Natural order, in which 2 comes before 10. It is a total order that does not depend on the
// locale, so a batch has the same order on every machine.
bool NaturallyBefore(std::string_view a, std::string_view b);

}  // namespace blizzard

#endif  // BLIZZARD_SERVICE_FILES_FILE_NAME_H_
