// The messages come from the code that makes them, so that rewording one cannot lose its Korean.

#include "service/report/korean.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "proto/hand_in.h"
#include "service/course/hand_in.h"
#include "service/marks/standing.h"

namespace blizzard::service {
namespace {

using testing::HasSubstr;

std::string KoreanOf(const absl::Status& refusal) {
  return RefusalInKorean(std::string(refusal.message()));
}

absl::Status RefusalOfFiles(const std::vector<v1::File>& files) {
  return ProgramFiles({files.begin(), files.end()}, Languages()).status();
}

TEST(RefusalInKorean, SaysWhatIsWrongWithTheFiles) {
  const std::string c = "int main() {}";
  const std::vector<std::pair<std::vector<v1::File>, const char*>> refused = {
      {{MakeFile("a.pdf", "%PDF")}, "a.pdf 파일만 있습니다. 소스 파일의 확장자는 .c, .cpp"},
      {{MakeFile("a.py", " ")}, "비어 있습니다"},
      {{MakeFile("a.c", c), MakeFile("b.c", c)}, "프로그램이 여러 개입니다: a.c, b.c"},
      {{MakeFile("a.c", c), MakeFile("b.py", "print(1)")}, "언어가 여러 개입니다: a.c, b.py"},
      {{MakeFile("a.cpp", std::string("\177ELF\2\1\1\0\0\0\3", 11))}, "a.cpp 파일은 소스 코드가"},
      {{MakeFile("a.zip", "PK")}, "손상"},
      {{MakeFile("../a.c", c)}, "파일 이름입니다: \"../a.c\""},
      {{MakeFile("a.c", std::string(4'000'001, ' ') + c)}, "너무 크거나"},
  };
  for (const auto& [files, korean] : refused) {
    const absl::Status refusal = RefusalOfFiles(files);
    EXPECT_THAT(KoreanOf(refusal), HasSubstr(korean)) << refusal;
  }
  EXPECT_TRUE(RefusalOfFiles({MakeFile("a.c", "char* clear = \"\x1b[2J\";\n" + c + "\x1a")}).ok());
}

TEST(RefusalInKorean, SaysWhyAStudentMayNotHandIn) {
  v1::Marking marking;
  marks::Standing standing;
  const auto refusal = [&] { return KoreanOf(marks::CheckMayHandIn(marking, standing, 1)); };
  marking.set_max_attempts(1);
  standing.submissions.emplace_back();
  EXPECT_EQ(refusal(), "제출 기회 1회를 모두 썼습니다");
  marking.mutable_close();
  EXPECT_THAT(refusal(), testing::MatchesRegex("1970-01-01.*에 접수가 끝났습니다"));
  standing.decisions.set_withdraw(true);
  EXPECT_THAT(refusal(), HasSubstr("제외된"));
  EXPECT_EQ(RefusalInKorean("page_size is negative"), "");
}

}  // namespace
}  // namespace blizzard::service
