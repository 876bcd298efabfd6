#ifndef BLIZZARD_SERVICE_INPUT_FILE_ROLE_H_
#define BLIZZARD_SERVICE_INPUT_FILE_ROLE_H_

#include <cstdint>
#include <string>
#include <string_view>

// What the names of files and folders say about them. docs/layouts.md has the rules.
namespace blizzard::client {

enum class Role : uint8_t {
  kNone,
  kInput,
  kAnswer,
  kJsonTests,  // Inputs with their answers, from Competitive Companion or cph.
  kArchive,
  kUnknownSuffix,  // Its suffix is neither that of a test nor that of a program or document.
};

struct FileRole {
  Role role = Role::kNone;
  bool certain = false;  // If false, the name could also be that of a note or a program.

  // The name without the suffixes that give its role: "3" for "3.in.txt".
  std::string_view stem;

  // What an input's name shares with its answer's: "3" for both "input_3.txt" and "3.ANS".
  std::string key;
};

// `name` has no folder in it, and must outlive the result. `in_folder` is
// RoleOfFolder for the folder that holds it.
FileRole RoleOfFile(std::string_view name, Role in_folder = Role::kNone);

// For a name whose role is not kArchive: whether it is an archive of a kind that cannot be read.
bool IsOtherArchive(std::string_view name);

// What to call the format, if the name is that of a file in which people keep cases but from which
// they are not read, such as "TOML". Otherwise empty.
std::string_view UnreadFormatOf(std::string_view name);

// kInput or kAnswer if the nearest of the path's folders with a name such as "in"
// or "output" says so, and otherwise kNone.
Role RoleOfFolder(std::string_view path);

// The path above and below that folder. Without one, it is all above.
struct FolderParts {
  std::string above;
  std::string below;
};
FolderParts SplitAtRole(const std::string& path);

// The path without such folders, which is what "a/in/" shares with "a/out/".
std::string KeyOfFolder(std::string_view path);

// Hidden files, editor backups, READMEs, build files and macOS metadata. A folder's name must end
// in a slash.
bool IsNeverATest(std::string_view name);

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_INPUT_FILE_ROLE_H_
