#include "service/program/language.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "service/base/file_name.h"

namespace blizzard::service {
namespace {

bool HasSuffixAmong(std::string_view path, std::string_view suffixes) {
  const std::string suffix = absl::AsciiStrToLower(std::string(SuffixOf(path)));
  return !suffix.empty() && suffixes.find(suffix + ' ') != std::string_view::npos;
}

}  // namespace

// Solutions written for Baekjoon test ONLINE_JUDGE or BOJ to leave out their local set-up.
const std::array<Language, 4>& Languages() {
  static constexpr std::array<Language, 4> kLanguages = {{
      {"c", "C", ".c ", 1,
       "gcc -std=gnu11 -O2 -w -DONLINE_JUDGE -DBOJ {includes} -o {program} {sources} -lm",
       "{program}", "#include <stdio.h>\nint main(void) { puts(\"1\"); return 0; }\n"},
      {"cpp", "C++", ".cpp .cc .cxx .c++ ", 1,
       "g++ -std=gnu++20 -O2 -w -DONLINE_JUDGE -DBOJ {includes} -o {program} {sources}",
       "{program}", "#include <cstdio>\nint main() { std::puts(\"1\"); }\n"},
      {"python", "Python", ".py ", kSlowCpuSeconds, "python3 -I -m py_compile {main}",
       "python3 -B {folder}/{main}", "print(1)\n"},
      {"java", "Java", ".java ", kSlowCpuSeconds,
       "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g "
       "-encoding UTF-8 -proc:none -nowarn -d {folder} {sources}",
       "java -XX:+UseSerialGC -XX:NewRatio=9 -XX:-UsePerfData -Xms8m -Xmx{memory}m -Xss64m "
       "-DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {class}",
       "class Main { public static void main(String[] a) { System.out.println(1); } }\n"},
  }};
  return kLanguages;
}

const Language* LanguageNamed(std::string_view name) {
  for (const Language& language : Languages()) {
    if (language.name == name) return &language;
  }
  return nullptr;
}

const Language* LanguageOfFile(std::string_view path) {
  for (const Language& language : Languages()) {
    if (HasSuffixAmong(path, language.suffixes)) return &language;
  }
  return nullptr;
}

bool IsHeader(std::string_view path) {
  return HasSuffixAmong(path, ".h .hh .hpp .hxx .inc .inl .ipp .tpp ");
}

std::string SourceSuffixes() {
  std::string all;
  for (const Language& language : Languages()) all += language.suffixes;
  all.pop_back();
  const size_t last = all.rfind(' ');
  return absl::StrReplaceAll(all.substr(0, last), {{" ", ", "}}) + " or" + all.substr(last);
}

}  // namespace blizzard::service
