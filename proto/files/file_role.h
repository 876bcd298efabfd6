#ifndef BLIZZARD_PROTO_FILES_FILE_ROLE_H_
#define BLIZZARD_PROTO_FILES_FILE_ROLE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

// What the names of files and folders say about them. The service finds tests by these rules, and
// the client sends no file that they rule out. docs/rules.md describes them.
namespace blizzard {

inline constexpr std::string_view kStandardInput = "-";
inline constexpr const char* kNotRegularFile =
    "it is not a regular file; to judge a stream, pipe it in and give - as the path";

enum class TestRole : uint8_t {
  kNone,
  kInput,
  kAnswer,
  kJsonTests,  // Inputs with their answers, from Competitive Companion or cph.
  kArchive,
  kUnknownSuffix,  // Its suffix is neither that of a test nor that of a program or document.
};

struct FileRole {
  TestRole role = TestRole::kNone;
  bool certain = false;  // If false, the name could also be that of a note or a program.

  // The name without the suffixes that give its role: "3" for "3.in.txt".
  std::string_view stem;

  // What an input's name shares with its answer's: "3" for both "input_3.txt" and "3.ANS".
  std::string key;
};

// `name` has no folder in it, and must outlive the result. `in_folder` is
// RoleOfFolder for the folder that holds it.
FileRole RoleOfFile(std::string_view name, TestRole in_folder = TestRole::kNone);

// For a name whose role is not kArchive: whether it is an archive of a kind that cannot be read.
bool IsOtherArchive(std::string_view name);

// What to call the format, if the name is that of a file in which people keep cases but from which
// they are not read, such as "TOML". Otherwise empty.
std::string_view UnreadFormatOf(std::string_view name);

// kInput or kAnswer if the nearest of the path's folders with a name such as "in"
// or "output" says so, and otherwise kNone.
TestRole RoleOfFolder(std::string_view path);

// The path above and below that folder. Without one, it is all above.
struct FolderParts {
  std::string above;
  std::string below;
};
FolderParts SplitAtRole(const std::string& path);

// The path without such folders, which is what "a/in/" shares with "a/out/".
std::string KeyOfFolder(std::string_view path);

// A FileRole's key without the leading zeros of its numbers.
std::string WithoutPadding(const std::string& key);

// The folder's absolute path with links resolved, except one whose name gives a folder its role: a
// link named "in" still holds inputs, wherever it leads. `real_path` is as Tree::RealPath.
std::string CanonicalFolder(const std::string& folder,
                            const std::function<std::string(const std::string&)>& real_path);

// The names of an assignment's settings, and of those that a Kattis package has at its top or in a
// folder of tests. The client sends these from the folders above the tests, where the service
// looks.
inline constexpr std::array kAssignmentFiles = {"assignment.yaml", "assignment.yml"};
inline constexpr std::array kPackageFiles = {"problem.yaml", "domjudge-problem.ini", ".timelimit",
                                             "testdata.yaml", "test_group.yaml"};

// An assignment's or a package's settings, which are read along with its tests.
bool IsSettingsName(std::string_view name);

// An assignment's statement is Markdown or a PDF. A Kattis package has its own at one of these.
bool IsStatementName(std::string_view name);
inline constexpr std::array kPackageStatements = {
    "statement/problem.en.md",         "statement/problem.en.pdf",
    "problem_statement/problem.en.md", "problem_statement/problem.en.pdf",
    "problem_statement/problem.pdf",   "problem.pdf"};

// Such as "image/png". Empty unless a statement can show it.
std::string PictureType(std::string_view name);

// The names of the built-in languages, and whether a file is source code in one.
inline constexpr auto kBuiltInLanguages = std::to_array<std::string_view>(
    {"c", "cpp", "python", "java", "javascript", "kotlin", "rust", "go"});
bool IsProgramName(std::string_view name);
bool IsHeaderName(std::string_view name);  // Of C or C++.

// A document, a picture, a key, a database or a compiled program, whose content is never read.
bool IsBinaryName(std::string_view name);

// Whether a folder of this name is hidden or made by a tool, and so holds nobody's work.
bool IsToolFolder(std::string_view name);

// Hidden files, editor backups, READMEs, build files and macOS metadata. A folder's name must end
// in a slash.
bool IsNeverATest(std::string_view name);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_FILES_FILE_ROLE_H_
