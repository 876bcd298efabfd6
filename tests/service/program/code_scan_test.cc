#include "service/program/code_scan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "service/program/run_options.h"
#include "service/program/sources.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;

std::string Java(const std::string& code) {
  const JavaFile file = ScanJava(code);
  return file.type + ' ' + file.main_class + (file.has_main ? "" : " none");
}

TEST(CodeScan, FindsAJavaFilesNameAndMainClass) {
  const std::string main = " { public static void main(String[] a) {} }";
  EXPECT_EQ(Java("class A {} public final class B" + main), "B B");
  EXPECT_EQ(Java("public class A {} class B" + main), "A B");
  EXPECT_EQ(Java("class T" + main + "class Main" + main), "T Main");
  EXPECT_EQ(Java("class Main" + main + "public class P" + main), "P P");
  EXPECT_EQ(Java("package a . b; import static c.D.*; enum E { X; static class F" + main + "}"),
            "E a.b.E$F");
  EXPECT_EQ(Java("@Uses({X.class}) public record R<T>(T record)" + main), "R R");
  EXPECT_EQ(Java("class A { public class B {} void main(int x) {} }"), "A A none");
  EXPECT_EQ(Java(""), " Main none");
}

TEST(CodeScan, FindsJavasNewerEntryPoints) {
  EXPECT_EQ(Java("import a.B; record P(int x) {} int f() { return 1; } void main() {}"),
            "Main Main");
  EXPECT_EQ(Java("class A {} class B { void main() {} }"), "A B");
  EXPECT_EQ(Java("class A { void main(String[] a) {} } class B { static void main() {} }"), "A B");
}

TEST(CodeScan, IsNotMisledByCommentsOrLiterals) {
  EXPECT_EQ(Java(R"(/* public class X { */ class A { char c = '}', q = '\''; String s = "\"}";
                    String t = """
                      } " """; // }
                    static void main(String[] a) {} })"),
            "A A");
  EXPECT_TRUE(DefinesMain("int n = 1'000; signed main (void) { char c = 'x'; }"));
  EXPECT_FALSE(DefinesMain("// int main() {\nvoid f() { main(); puts(\"main(\"); } int domain();"));
}

TEST(CodeScan, ListsWhatAFileNeeds) {
  std::vector<std::string> found;
  ForEachLocalInclude("#include <a>\r\n # include \"b/c.h\"\n// #include \"d.h\"\n",
                      [&found](std::string_view name) { found.emplace_back(name); });
  ForEachPythonImport("import a as x, b.c  # import d\n  from .e import f; import g",
                      [&found](std::string_view package, std::string_view module) {
                        found.push_back(std::string(package) + ':' + std::string(module));
                      });
  EXPECT_THAT(found, ElementsAre("b/c.h", ":a", ":b.c", ":.e", ".e:f", ":g"));
}

TEST(CodeScan, NoTextGivesAFileNameOutsideTheFolder) {
  const std::vector<std::string> pieces = {
      "public ", "class ", "package ", "record ", "static ", "void ", "main", "(", "{",  "}",
      ";",       "\"",     "'",        "\\",      "/",       "*",     "..",   "A", "\n", "\xFF"};
  const Languages languages;
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string code;
    for (size_t n = random() % 16; n > 0; --n) code += pieces[random() % pieces.size()];
    const std::string name = ArrangeSources({{"a.java", code}}, languages).value().main;
    ASSERT_THAT(name, testing::EndsWith(".java")) << code;
    ASSERT_EQ(name.find_first_of("./"), name.size() - 5) << code;
  }
}

TEST(CommandWords, ReadsQuotesAsAShellDoesAndExpandsNothing) {
  EXPECT_THAT(*SplitCommand(R"( a\ b 'c \d'"e\"\f" '' $x|y )"),
              ElementsAre("a b", R"(c \de"\f)", "", "$x|y"));
  EXPECT_THAT(*SplitCommand("a|b '|'", "|"), ElementsAre("a", "b", "|"));
  EXPECT_EQ(SplitCommand("a 'b"), std::nullopt);
}

}  // namespace
}  // namespace blizzard::service
