#include "service/program/language_guess.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(GuessLanguages, ReadsNeitherCommentsNorStrings) {
  for (const auto& [language, text] : {
           std::pair("python", "# include the last run\nprint(1)"),
           {"python", "n = 7 // 2  # int main() { isn't here\ns = \"void main(\"\nprint(n)"},
           {"python", "'''\n#include \"a\"\n'''\nimport sys\nsys.stdout.write('1')"},
           {"python", "# include <last run>\n#include <stdio.h> was in C\nprint(1)"},
           {"python", "'''int main() {}'''\ndef require(x):\n  pass"},
           {"java", "// print(1)\nclass A { public static void main(String[] a) {} }"},
           {"kotlin", "import java.util.*\nfun main() { print(1) }"},
           {"go", "package main\nfunc main() { print(1) }"},
           {"rust", "#[derive(Clone)]\nstruct A;\nfn main() { std::process::exit(0) }"},
           {"javascript", "const input = require('fs').readFileSync(0);\nprint(input())"},
       })
    EXPECT_THAT(GuessLanguages(text), ElementsAre(language)) << text;
  for (const char* text : {"", "it is a secret", "// int main() {}", "#include"})
    EXPECT_THAT(GuessLanguages(text), IsEmpty()) << text;
}

std::string WithCHeaders(const char* code) {
  return std::string("#include <stdio.h>\n") + code + "\nint main() { return 0; }\n";
}

TEST(GuessLanguages, KnowsCppThatHasOnlyCsHeaders) {
  for (const char* code : {
           "struct Pos { int y, x; };\n#define MOST 9\nconst Pos steps[MOST];",
           "struct Pos { int y, x; } q[9];\nvoid f(int n) { q[n++] = {1, 2}; }",
           "const int kLeft = 0, kMost = 50; int a[kMost];",
           "struct Pos { int y = 0; };",
           "bool seen[9];",
           "void Swap(int &a, int& b) {}",
           "struct Cell { int y, x; };\nCell cells[9];",
           "struct Cell { int y; Cell() : y(0) {} };",
           "const int kMost = 50;\nint board[kMost + 1][kMost];",
           "void f() { int a[2]; for (int x : a) {} }",
           "void f() { int* a = new int[2]; }",
       })
    EXPECT_THAT(GuessLanguages(WithCHeaders(code)), ElementsAre("cpp", "c")) << code;
  for (const char* code : {"#include <vector>", "using namespace std;", "template <int> int a;"})
    EXPECT_THAT(GuessLanguages(WithCHeaders(code)), ElementsAre("cpp")) << code;
}

TEST(GuessLanguages, TakesCForCFirst) {
  for (const char* code : {
           "/* using namespace std; */ const char* s = \"a::b\";",
           "const int true = 1;\nconst int n = 5;\nvoid f() {\nint a[n];\n}",
           "struct Pos { int y, x; } steps[2] = {{0, 1}, {1, 0}};\nint dy[] = {1}, dx[] = {0};",
           "#include <stdbool.h>\nbool seen = true;",
           "typedef enum { false, true } bool;\nbool seen;",
           "typedef struct Cell { int y, x; } Cell;\nCell cells[9];",
           "struct Cell { int y; };\ntypedef struct Cell Cell;\nCell cells[9];",
           "struct Cell { int y; };\nstruct Cell cells[9];",
           "void f() {\n  const int n = 5;\n  int a[n], new = 1, class = new & 1;\n}",
           "void f(int a) { for (a = a ? 1 : 2; a && a; --a) scanf(\"%d\", &a); }",
       })
    EXPECT_THAT(GuessLanguages(WithCHeaders(code)), ElementsAre("c", "cpp")) << code;
}

}  // namespace
}  // namespace blizzard::service
