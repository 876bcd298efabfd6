#ifndef BLIZZARD_PROTO_FILES_FILE_NAME_H_
#define BLIZZARD_PROTO_FILES_FILE_NAME_H_

#include <string>
#include <string_view>

namespace blizzard {

// The name as composed UTF-8 (NFC), which is how people type it, and not how macOS stores it. Bytes
// that are not UTF-8 are escaped.
std::string CaseName(std::string_view name);

// With exactly one slash at its end, unless it is empty.
std::string AsFolder(const std::string& path);

// The last part of `path`, and what comes before that, with its slash.
std::string BaseName(std::string_view path);
std::string FolderOf(std::string_view path);

// The suffix of the last part of `path`, dot included, and the path without it.
std::string_view SuffixOf(std::string_view path);
std::string_view WithoutSuffix(std::string_view path);

// Natural order, in which 2 comes before 10. It is a total order that does not depend on the
// locale, so a batch has the same order on every machine.
bool NaturallyBefore(std::string_view a, std::string_view b);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_FILES_FILE_NAME_H_
