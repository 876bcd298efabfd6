#include "service/program/language.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxLanguageNameBytes = 32;
constexpr size_t kMaxCommandBytes = 2000;

std::string LowerSuffix(std::string_view path) {
  return absl::AsciiStrToLower(std::string(SuffixOf(path)));
}

// Solutions written for Baekjoon test ONLINE_JUDGE or BOJ to leave out their local set-up.
const std::vector<Language>& BuiltIn() {
  constexpr const char* kJava =
      "java -XX:+UseSerialGC -XX:NewRatio=9 -XX:-UsePerfData -Xms8m -Xmx{memory}m -Xss64m "
      "-DONLINE_JUDGE=1 -DBOJ=1 ";
  static const std::vector<Language> kLanguages = {
      {.name = "c",
       .title = "C",
       .suffixes = {".c"},
       .cpu_seconds = 1,
       .build = "gcc -std=gnu11 -O2 -w -DONLINE_JUDGE -DBOJ {includes} -o {program} {sources} -lm",
       .run = "{program}",
       .test_program = "#include <stdio.h>\nint main(void) { puts(\"1\"); return 0; }\n"},
      {.name = "cpp",
       .title = "C++",
       .suffixes = {".cpp", ".cc", ".cxx", ".c++"},
       .cpu_seconds = 1,
       .build = "g++ -std=gnu++20 -O2 -w -DONLINE_JUDGE -DBOJ {includes} -o {program} {sources}",
       .run = "{program}",
       .test_program = "#include <cstdio>\nint main() { std::puts(\"1\"); }\n"},
      {.name = "python",
       .title = "Python",
       .suffixes = {".py"},
       .build = "python3 -I -m py_compile {main}",
       .run = "python3 -B {folder}/{main}",
       .test_program = "print(1)\n"},
      {.name = "java",
       .title = "Java",
       .suffixes = {".java"},
       .build = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g "
                "-encoding UTF-8 -proc:none -nowarn -d {folder} {sources}",
       .run = absl::StrCat(kJava, "-cp {folder} {class}"),
       .test_program =
           "class Main { public static void main(String[] a) { System.out.println(1); } }\n"},
      {.name = "javascript",
       .title = "JavaScript",
       .suffixes = {".js", ".cjs", ".mjs"},
       .build = "node --check {main}",
       .run = "node --stack-size=60000 --max-old-space-size={memory} {folder}/{main}",
       .test_program = "console.log(1);\n"},
      {.name = "kotlin",
       .title = "Kotlin",
       .suffixes = {".kt"},
       .build = "kotlinc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g "
                "-nowarn -d {program}.jar {sources}",
       .run =
           absl::StrCat(kJava, "-Xbootclasspath/a:{home}/lib/kotlin-stdlib.jar -jar {program}.jar"),
       .test_program = "fun main() { println(1) }\n",
       .build_seconds = 90},
      {.name = "rust",
       .title = "Rust",
       .suffixes = {".rs"},
       .cpu_seconds = 1,
       .build = "rustc --edition 2021 -O -A warnings -C strip=symbols --crate-name main "
                "-o {program} {main}",
       .run = "{program}",
       .test_program = "fn main() { println!(\"1\"); }\n"},
      // From version 1.20 on, each build also compiles what it uses of the standard library.
      {.name = "go",
       .title = "Go",
       .suffixes = {".go"},
       .cpu_seconds = 1,
       .build = "go build -p 2 '-ldflags=-s -w' -o {program} {sources}",
       .run = "{program}",
       .test_program =
           "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"1\") }\n",
       .build_seconds = 90}};
  return kLanguages;
}

// Returns what is wrong with it, or an empty string.
std::string FaultOfLanguage(const v1::Language& language) {
  const std::string& name = language.name();
  if (name.empty() || name.size() > kMaxLanguageNameBytes || name == kOtherLanguages ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-_#") != std::string::npos) {
    return "needs a short name of lower-case letters and digits, and not \"other\"";
  }
  if (!IsBuiltInLanguage(name) && (language.suffixes().empty() || !language.has_run())) {
    const auto add_name = [](std::string* out, const Language& known) { *out += known.name; };
    return "is not one of " + absl::StrJoin(BuiltIn(), ", ", add_name) +
           "; a new one needs suffixes and run";
  }
  for (const std::string& suffix : language.suffixes()) {
    if (suffix.size() < 2 || SuffixOf('a' + suffix) != suffix || Printable(suffix) != suffix)
      return "has the suffix " + Quoted(suffix) + ", which is not like \".pl\"";
    if (IsHeaderName('a' + suffix))
      return "has the suffix " + Quoted(suffix) + ", which is a header's";
  }
  for (const std::string& command : {language.build(), language.run()}) {
    if (command.size() > kMaxCommandBytes || command.find('\0') != std::string::npos)
      return absl::StrCat("has a command with a NUL, or of over ", kMaxCommandBytes, " bytes");
    if (!SplitCommand(command)) return "has a command that leaves a quote open";
  }
  return language.has_run() && SplitCommand(language.run())->empty() ? "has no command to run" : "";
}

}  // namespace

Languages::Languages() : all_(BuiltIn()) {}

Languages::Languages(const v1::RunSettings& settings) : Languages() {
  for (const v1::Language& given : settings.languages()) {
    if (Named(given.name()) == nullptr) all_.push_back({given.name(), given.name()});
    Language& language = *std::ranges::find(all_, given.name(), &Language::name);
    if (!given.suffixes().empty()) language.suffixes.clear();
    for (const std::string& suffix : given.suffixes()) {
      for (Language& other : all_) std::erase(other.suffixes, absl::AsciiStrToLower(suffix));
      language.suffixes.push_back(absl::AsciiStrToLower(suffix));
    }
    if (given.has_build()) language.build = given.build();
    if (given.has_run()) language.run = given.run();
    if (!given.test_program().empty()) language.test_program = given.test_program();
  }
  std::erase_if(all_, [](const Language& language) { return language.suffixes.empty(); });
}

const Language* Languages::Named(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Language::name);
  return found == all_.end() ? nullptr : &*found;
}

const Language* Languages::OfFile(std::string_view path) const {
  const std::string suffix = LowerSuffix(path);
  for (const Language& language : all_) {
    if (std::ranges::count(language.suffixes, suffix) > 0) return &language;
  }
  return nullptr;
}

bool Languages::IsSource(std::string_view path) const {
  return OfFile(path) != nullptr || IsHeaderName(path);
}

bool Languages::IsSourceSavedAsText(std::string_view path) const {
  return LowerSuffix(path) == ".txt" && IsSource(WithoutSuffix(path));
}

std::string Languages::Suffixes() const {
  std::vector<std::string> all;
  for (const Language& language : all_)
    all.insert(all.end(), language.suffixes.begin(), language.suffixes.end());
  return absl::StrCat(absl::StrJoin(all.begin(), all.end() - 1, ", "), " or ", all.back());
}

std::vector<std::string> WorkerLanguages() {
  std::vector<std::string> names;
  for (const Language& language : BuiltIn()) names.push_back(language.name);
  names.emplace_back(kOtherLanguages);
  return names;
}

bool IsBuiltInLanguage(const std::string& name) {
  return std::ranges::count(BuiltIn(), name, &Language::name) > 0;
}

std::string LanguageTitle(const std::string& name) {
  const auto found = std::ranges::find(BuiltIn(), name, &Language::name);
  return found == BuiltIn().end() ? name : found->title;
}

std::string NameForWorkers(const std::string& language) {
  return IsBuiltInLanguage(language) ? language : kOtherLanguages;
}

v1::Language& EntryFor(const std::string& name, v1::RunSettings& settings) {
  for (v1::Language& language : *settings.mutable_languages()) {
    if (language.name() == name) return language;
  }
  v1::Language& added = *settings.add_languages();
  added.set_name(name);
  return added;
}

absl::Status CheckLanguage(const v1::Language& language) {
  const std::string fault = FaultOfLanguage(language);
  if (fault.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the language " + Quoted(language.name()) + ' ' + fault);
}

std::optional<std::vector<std::string>> SplitCommand(std::string_view command,
                                                     std::string_view also) {
  const auto among = [](char c, std::string_view set) { return set.find(c) < set.size(); };
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && (absl::ascii_isspace(c) || among(c, also))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && among(command[i + 1], "\"\\$`")));
    if (quote == 0 && among(c, "\"'")) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += escapes ? command[++i] : c;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

}  // namespace blizzard::service
