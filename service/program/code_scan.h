#ifndef BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_
#define BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_

#include <string>
#include <string_view>
#include <vector>

// Scans source code for where a program starts and which files it needs. Any text is safe to pass:
// only the compiler decides whether it is valid.
namespace blizzard::service {

// Whether C or C++ code defines main.
bool DefinesMain(std::string_view code);

// The names in its lines `#include "name"`.
std::vector<std::string> LocalIncludes(std::string_view code);

// The modules that Python code may import, with slashes for dots: "a" and "a/b" for
// `from a import b`.
std::vector<std::string> PythonImports(std::string_view code);

struct JavaFile {
  std::string type;        // The public one, or else the first, if any. It names the file.
  std::string main_class;  // As `java` takes it: "boj.Outer$Inner". Without a main, `type`'s.
  bool has_main = false;
};

JavaFile ScanJava(std::string_view code);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_CODE_SCAN_H_
