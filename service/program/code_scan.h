#ifndef BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_
#define BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_

#include <string>
#include <string_view>
#include <vector>

// Scans source code for where a program starts and which files it needs. Any text is safe to pass:
// only the compiler decides whether it is valid.
namespace blizzard::service {

// Whether code in C, C++, Go, Kotlin or Rust defines main.
bool DefinesMain(std::string_view code);

// The names in its lines `#include "name"`.
std::vector<std::string> LocalIncludes(std::string_view code);

// The modules that Python code may import, with slashes for dots: "a" and "a/b" for
// `from a import b`.
std::vector<std::string> PythonImports(std::string_view code);

// Whether `code` has `word` with no letter or digit next to it, outside comments and literals.
bool UsesName(std::string_view code, std::string_view word);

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
