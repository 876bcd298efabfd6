#ifndef BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_
#define BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_

#include <functional>
#include <string>
#include <string_view>

// Scans source code for where a program starts and which files it needs. Any text is safe to pass:
// only the compiler decides whether it is valid. No scan keeps a list of what it finds, so its
// memory is within a small multiple of the text's size.
namespace blizzard::service {

// Whether code in C, C++, Go, Kotlin or Rust defines main.
bool DefinesMain(std::string_view code);

// Calls `visit` with the name in each of its lines `#include "name"`.
void ForEachLocalInclude(std::string_view code, const std::function<void(std::string_view)>& visit);

// Calls `visit` with each module that Python code may import. For `from a.b import c` that is "a.b"
// with no package, and then "c" in the package "a.b".
void ForEachPythonImport(
    std::string_view code,
    const std::function<void(std::string_view package, std::string_view module)>& visit);

// Whether `code` has `word` with no letter or digit next to it, outside comments and literals.
bool UsesName(std::string_view code, std::string_view word);

// Python's too: "#" starts a comment, except in #include <...> and #define.
std::string WithoutCommentsAndLiterals(std::string_view code);

// Whether a string outside its comments is the name of a data file, such as "input.txt".
bool NamesDataFile(std::string_view code, bool is_python);

struct JavaFile {
  // The public one, or else the first, if any. It names the file. A compact source file, whose
  // main is in no class, gets "Main".
  std::string type;

  std::string main_class;  // As `java` takes it: "boj.Outer$Inner". Without a main, `type`'s.
  bool has_main = false;
  bool has_instance_main = false;  // Its main is in a class and not static, as Java 25 allows.
};

JavaFile ScanJava(std::string_view code);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_
