#ifndef BLIZZARD_CLIENT_SOLUTION_CODE_SCAN_H_
#define BLIZZARD_CLIENT_SOLUTION_CODE_SCAN_H_

#include <string>
#include <string_view>
#include <vector>

// Just enough reading of source code to find where a program starts and what it needs. Any
// text is safe to give; judging whether it is right is left to the compiler.
namespace blizzard::client {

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

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_CODE_SCAN_H_
