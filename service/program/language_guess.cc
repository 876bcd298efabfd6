#include "service/program/language_guess.h"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <array>

#include "service/program/code_scan.h"

namespace blizzard::service {
namespace {

struct Sign {
  const char* language;
  RE2 pattern;
};

// The first that is found decides, since a Kotlin program may import Java's classes, and many
// languages have a print().
const char* LanguageBySigns(const std::string& code) {
  static const std::array<Sign, 8> kSigns = {{
      {"go", {R"(\bfunc\s+main\s*\()"}},
      {"rust", {R"(\bfn\s+main\s*\()"}},
      {"kotlin", {R"(\bfun\s+main\s*\()"}},
      {"java", {R"(\bmain\s*\(\s*(final\s+)?String\b|\bimport\s+java\.|\bSystem\.(in|out)\b)"}},
      {"python", {R"((?m)^\s*def\s+\w+\s*\(.*:)"}},
      {"c", {R"((?s)#\s*include\s*<.*\)\s*\{|\b(int|void|signed)\s+main\s*\()"}},
      {"javascript", {R"(\brequire\s*\(|\bconsole\.log\b|\bprocess\.std)"}},
      {"python", {R"(\b(print|input)\s*\(|\bsys\.std)"}},
  }};
  for (const Sign& sign : kSigns) {
    if (RE2::PartialMatch(code, sign.pattern)) return sign.language;
  }
  return nullptr;
}

// Whether it uses a struct's tag as a type, with no typedef of that name.
bool UsesTagAsType(const std::string& code) {
  constexpr int kMostTags = 20;
  static const RE2 kTag(R"(\b(?:struct|enum|union)\s+(\w{1,64})\s*\{)");
  re2::StringPiece rest = code;
  std::string tag;
  for (int i = 0; i < kMostTags && RE2::FindAndConsume(&rest, kTag, &tag); ++i) {
    if (RE2::PartialMatch(
            code, absl::StrCat(R"((?m)(^|[;{}(,]|\b(const|static)\s)\s*)", tag, R"([\s*]+\w)")) &&
        !RE2::PartialMatch(
            code, absl::StrCat(R"(\btypedef\b[^;{]*(\{[^}]*\})?[^;]*\b)", tag, R"(\s*[,;])")))
      return true;
  }
  return false;
}

// Whether an array outside all functions has a constant, and not a macro, for its length.
bool SizesGlobalArrayByConstant(std::string code) {
  constexpr int kMostPasses = 20;
  static const RE2 kBlock(R"(\{[^{}]*\})");
  static const RE2 kLength(R"(\[[^\]a-zA-Z_]*(\w{1,64}))");
  for (int i = 0; i < kMostPasses; ++i) RE2::GlobalReplace(&code, kBlock, ";");
  re2::StringPiece rest = code;
  std::string name;
  for (int i = 0; i < kMostPasses && RE2::FindAndConsume(&rest, kLength, &name); ++i) {
    if (RE2::PartialMatch(code, absl::StrCat(R"(\bconst\b[^;()]*\b)", name, R"(\s*=)")))
      return true;
  }
  return false;
}

bool IsSurelyCpp(const std::string& code) {
  static const RE2 kSigns(
      R"(#\s*include\s*<(\w+|bits/.*)>|::|\busing\s+\w+|\btemplate\s*<|\bclass\s+\w+\s*[{:])");
  return RE2::PartialMatch(code, kSigns);
}

// Much contest C++ includes only C's headers, and uses a few things that a C compiler refuses. In
// doubt it is C: C++ that is taken for C only fails to compile, which costs the student nothing,
// but C that is taken for C++ can run wrongly.
bool IsLikelyCpp(const std::string& code) {
  static const RE2 kSigns(
      R"(=\s*new\s+\w|\bdelete\s*\[\s*\]|\b(constexpr|nullptr|static_cast)\b)"
      R"(|\bauto\s*&?\s*\w+\s*[=:]|\boperator\s*[-+*<>=]+\s*\(|\bfor\s*\([^;?]*:)"
      R"(|\b(int|long|ll|char|short|bool|double)\s*&\s*\w)"      // A reference.
      R"(|[;{)]\s*\w+(\[[^\]]*\])*\s*=\s*\{[^;]*\}\s*;)"         // Assigning a list.
      R"(|\bstruct\s+\w+\s*\{[^{}]*(=|\)\s*(const\s*)?[{:]))");  // A member's value or body.
  static const RE2 kTruth(R"(\b(bool|true|false)\b)");
  static const RE2 kOwnTruth(
      R"(<stdbool\.h>|(#define|\bint)\s+(bool|true|false)\b|\btypedef\b[^;]*\bbool\s*;)"
      R"(|\benum\b[^;]*\btrue\b)");
  return RE2::PartialMatch(code, kSigns) ||
         (RE2::PartialMatch(code, kTruth) && !RE2::PartialMatch(code, kOwnTruth)) ||
         UsesTagAsType(code) || SizesGlobalArrayByConstant(code);
}

}  // namespace

std::vector<std::string> GuessLanguages(std::string_view text) {
  constexpr size_t kMostBytesRead = 64 << 10;
  const std::string code = WithoutCommentsAndLiterals(text.substr(0, kMostBytesRead));
  const char* const language = LanguageBySigns(code);
  if (language == nullptr) return {};
  if (std::string_view(language) != "c") return {language};
  if (IsSurelyCpp(code)) return {"cpp"};
  if (IsLikelyCpp(code)) return {"cpp", "c"};
  return {"c", "cpp"};
}

}  // namespace blizzard::service
