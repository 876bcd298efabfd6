#include <gtest/gtest.h>

#include <string>

#include "service/judge/wording.h"
#include "service/runner/attempt.h"

namespace blizzard::service {
namespace {

std::string Located(const std::string& path, const std::string& errors) {
  StackTraceReader reader;
  reader.Add(path, "own/" + path, "");
  v1::RunFigures run;
  reader.Locate(errors, run);
  return run.has_location() ? LocationText(run.location()) : "nowhere";
}

TEST(StackTraceReader, LocatesTheInnermostLineThatIsTheProgramsOwn) {
  EXPECT_EQ(Located("main.py",
                    "Traceback (most recent call last):\n"
                    "  File \"main.py\", line 9, in <module>\n"
                    "  File \"main.py\", line 4, in read\n"
                    "  File \"/usr/lib/python3/heapq.py\", line 70, in pop\n"),
            "own/main.py:4");
  EXPECT_EQ(Located("boj/Main.java",
                    "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n"
                    "\tat boj.Main.step(Main.java:31)\n\tat boj.Main.main(Main.java:8)\n"),
            "own/boj/Main.java:31");
  EXPECT_EQ(Located("main.rs", "thread 'main' panicked at main.rs:12:5:\n"), "own/main.rs:12");
  EXPECT_EQ(Located("main.go", "main.main()\n\tmain.go:7 +0x1d\n"), "own/main.go:7");
  EXPECT_EQ(Located("a.c",
                    "==1==ERROR: AddressSanitizer: global-buffer-overflow\n"
                    "    #0 0x7f in memset /usr/src/a.c:799\n    #1 0x40 in main a.c:15\n"),
            "own/a.c:15: an access outside an array");
  EXPECT_EQ(Located("a.c", "b.c:3\na.c:99999999999\n" + std::string(30'000, 'a') + ".c:1"),
            "nowhere");
}

TEST(StackTraceReader, KnowsADataFileFromAMentionOfOne) {
  const auto opens = [](const std::string& path, const std::string& text) {
    StackTraceReader reader;
    reader.Add(path, path, text);
    return reader.OpensFile("");
  };
  EXPECT_TRUE(opens("a.c", R"(freopen("input.txt", "r", stdin);)"));
  EXPECT_TRUE(opens("a.py", "half = n // 2; f = open('tests/sample_input.in')"));
  EXPECT_FALSE(opens("a.c", R"(// freopen("input.txt", "r", stdin);)"));
  EXPECT_FALSE(opens("a.py", "# sys.stdin = open('input.txt')"));
  EXPECT_FALSE(opens("a.c", "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif"));
  EXPECT_FALSE(opens("a.py", "'"));
}

}  // namespace
}  // namespace blizzard::service
