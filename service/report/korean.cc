#include "service/report/korean.h"

#include <re2/re2.h>

#include <array>

namespace blizzard::service {
namespace {

struct Translation {
  RE2 english;
  const char* korean;  // With \1 and \2 for the groups.
};

}  // namespace

std::string RefusalInKorean(const std::string& english) {
  static const std::array<Translation, 25> kTranslations = {{
      {{R"(^the assignment closed at (.*))"}, R"(\1에 접수가 끝났습니다)"},
      {{R"(^the limit of (\d+) attempts? has)"}, R"(제출 기회 \1회를 모두 썼습니다)"},
      {{R"(^the student is withdrawn from this a)"}, "이 과제에서 제외된 학생입니다"},
      {{R"(^the student is withdrawn from this c)"}, "수강이 취소된 학생입니다"},
      {{R"(^the student has made (\d+) sub)"}, R"(제출 한도인 \1회에 이르렀습니다)"},
      {{R"(^the student has (\d+) submissions w)"},
       R"(채점을 기다리는 제출이 \1건입니다. 하나가 채점된 뒤에 다시 하세요)"},
      {{R"(their quota of ([^;]*))"}, R"(저장 공간 한도(\1)를 넘습니다. 담당자에게 알려 주세요)"},
      {{R"(^there is no such assignment, or)"}, "없는 과제이거나 아직 공개되지 않았습니다"},
      {{R"(; try again later$|^too many files are being)"},
       "요청이 많습니다. 잠시 뒤에 다시 하세요"},
      {{R"(^the earlier trial is still)"}, "앞의 시험 실행이 아직 끝나지 않았습니다"},

      {{R"(^there is no source file, only (.*?)(?: and more)?; a source file ends in (.*) or (.*))"},
       R"(소스 파일이 없고 \1 파일만 있습니다. 소스 파일의 확장자는 \2, \3입니다)"},
      {{R"(^there is no source file; a source file ends in (.*) or (.*))"},
       R"(소스 파일이 없습니다. 소스 파일의 확장자는 \1, \2입니다)"},
      {{R"(^ambiguous: there is more than one language: (.*))"}, R"(언어가 여러 개입니다: \1)"},
      {{R"(^ambiguous: there is more than one program: (.*))"}, R"(프로그램이 여러 개입니다: \1)"},
      {{R"(^ambiguous: .*(?:version of|:) (.*))"}, R"(이름이 겹치는 파일이 있습니다: \1)"},
      {{R"(^the program is empty)"}, "프로그램이 비어 있습니다"},
      {{R"(^(.*) holds binary data)"}, R"(\1 파일은 소스 코드가 아닌 바이너리입니다)"},
      {{R"(^a submission has 1 to (\d+) files)"}, R"(파일은 1개에서 \1개까지 낼 수 있습니다)"},
      {{R"(^the (?:files|source) .*over the limit of (\S+))"},
       "파일이 너무 크거나 많습니다. 소스 코드만 제출하세요"},
      {{R"(^the file name (.*") )"}, R"(쓸 수 없는 파일 이름입니다: \1)"},
      {{R"(it needs a password)"}, "압축 파일에 암호가 걸려 있습니다"},
      {{R"(it is damaged|it is cut short)"}, "압축 파일이 손상되었습니다"},

      {{R"(^no test is visible)"}, "공개 테스트가 없으니 입력을 직접 넣으세요"},
      {{R"(^the input is over (.*))"}, R"(입력이 \1를 넘습니다)"},
      {{R"(^the input is not valid: (.*))"}, R"(입력이 문제의 형식에 맞지 않습니다 (\1))"},
  }};
  std::string korean;
  for (const auto& [pattern, rewrite] : kTranslations) {
    if (RE2::Extract(english, pattern, rewrite, &korean)) break;
  }
  return korean;
}

}  // namespace blizzard::service
