#include "proto/files/file_role.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <initializer_list>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"

namespace blizzard {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string Lower(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

bool IsNumber(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

// `word` is in lower case.
TestRole RoleOfWord(std::string_view word) {
  if (IsAmong(word, {"in", "inp", "input", "inputs", "stdin", "입력"})) return TestRole::kInput;
  const bool answer = IsAmong(word, {"ans", "answer", "answers", "out", "output", "outputs",
                                     "expected", "stdout", "출력", "정답"});
  return answer ? TestRole::kAnswer : TestRole::kNone;
}

bool MeansTests(std::string_view word) {
  return IsAmong(word, {"case", "cases", "data", "file", "files", "tc", "test", "testcase",
                        "testcases", "testdata", "tests"});
}

// These have other uses too, so a file's content must confirm them.
bool MayMarkAnswer(std::string_view word) {
  return IsAmong(word, {"correct", "exp", "ok", "res", "result", "sol", "solution"});
}

bool IsProgramOrDocument(std::string_view name) {
  return IsProgramName(name) || IsBinaryName(name) ||
         IsAmong(Lower(SuffixOf(name)), {".cs", ".css", ".h", ".hpp", ".html", ".md", ".sh", ".svg",
                                         ".tex", ".ts", ".xml", ".yaml", ".yml"});
}

// The length of the number or word that `text` starts with; 0 at punctuation. A word also ends
// before a capital, as in "sampleInput". A non-ASCII byte counts as a word by itself, unless it
// starts a Korean word for input or answer.
size_t WordLength(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) >= 0x80) {
    constexpr size_t kTwoSyllables = 6;
    const bool marks_role = text.size() >= kTwoSyllables &&
                            RoleOfWord(text.substr(0, kTwoSyllables)) != TestRole::kNone;
    return marks_role ? kTwoSyllables : 1;
  }
  size_t length = 0;
  const auto pass = [&](bool (*belongs)(unsigned char)) {
    while (length < text.size() && belongs(text[length])) ++length;
  };
  pass(absl::ascii_isdigit);
  if (length > 0) return length;
  pass(absl::ascii_isupper);
  pass(absl::ascii_islower);
  return length;
}

// For a word such as "testcaseoutput" or "inputfile", the length of its first part. For any other,
// its whole length. `word` is in lower case.
size_t LengthBeforeJoint(std::string_view word) {
  // Many words happen to begin or end with "in", "out" or "ans".
  const auto marks_role = [](std::string_view part, std::string_view other) {
    return RoleOfWord(part) != TestRole::kNone &&
           (part.size() > 3 || MeansTests(other) || IsAmong(other, {"example", "sample"}));
  };
  if (IsNumber(word) || RoleOfWord(word) != TestRole::kNone) return word.size();
  for (size_t joint = word.size(); joint-- > 1;) {
    const std::string_view head = word.substr(0, joint);
    const std::string_view tail = word.substr(joint);
    if (marks_role(head, tail) || marks_role(tail, head)) return joint;
  }
  return word.size();
}

struct NameWords {
  TestRole role = TestRole::kNone;  // An answer's word wins, as in "output_for_input3".
  std::string rest;                 // The others, in lower case, each with a space after it.
  bool only_numbers = true;
  bool may_be_answer = false;
};

NameWords SplitWords(std::string_view name) {
  // Of a name from Korean Windows, only the words that have a meaning here need decoding.
  const std::string composed =
      IsUtf8(name) ? CaseName(name)
                   : absl::StrReplaceAll(std::string(name), {{"\xC0\xD4\xB7\xC2", "입력"},
                                                             {"\xC3\xE2\xB7\xC2", "출력"},
                                                             {"\xC1\xA4\xB4\xE4", "정답"},
                                                             {"\xBF\xB9\xC1\xA6", "예제"}});
  NameWords words;
  for (std::string_view text = composed; !text.empty();) {
    std::string word = Lower(text.substr(0, WordLength(text)));
    word.resize(LengthBeforeJoint(word));
    text.remove_prefix(std::max<size_t>(word.size(), 1));
    if (const TestRole role = RoleOfWord(word); role != TestRole::kNone) {
      words.role = std::max(words.role, role);
    } else if (MayMarkAnswer(word)) {
      words.may_be_answer = true;
    } else if (!word.empty()) {
      words.rest += word + ' ';
      words.only_numbers = words.only_numbers && IsNumber(word);
    }
  }
  return words;
}

bool IsArchiveName(std::string_view name, std::string_view suffix) {
  return IsAmong(suffix, {".zip", ".kpp", ".tar", ".tgz"}) ||
         (suffix == ".gz" && Lower(SuffixOf(WithoutSuffix(name))) == ".tar");
}

// Such as "3.in", "a.out2" or Polygon's "03.a". Otherwise the role is kNone.
FileRole RoleBySuffix(std::string_view name) {
  const std::string suffix = Lower(SuffixOf(name));
  if (suffix.empty()) return {};
  const std::string_view stem = WithoutSuffix(name);
  const size_t number = suffix.find_last_not_of(kDigits) + 1;
  if (suffix == ".a") return {TestRole::kAnswer, IsNumber(stem), stem, SplitWords(stem).rest};
  if (suffix == ".i" || suffix == ".o") {
    return {suffix == ".i" ? TestRole::kInput : TestRole::kAnswer, false, stem,
            SplitWords(stem).rest};
  }
  const std::string word = suffix.substr(1, number - 1);
  if (MayMarkAnswer(word)) return {TestRole::kAnswer, false, stem, SplitWords(name).rest};
  const TestRole role = RoleOfWord(word);
  return role == TestRole::kNone ? FileRole() : FileRole{role, true, stem, SplitWords(name).rest};
}

FileRole RoleByWords(std::string_view stem, TestRole in_folder) {
  NameWords words = SplitWords(stem);
  if (words.role != TestRole::kNone) return {words.role, words.only_numbers, stem, words.rest};
  // Not certain: a distant parent folder named "out" may also hold inputs.
  if (in_folder == TestRole::kAnswer || words.may_be_answer)
    return {TestRole::kAnswer, false, stem, words.rest};
  return {TestRole::kInput, IsNumber(stem), stem, words.rest};
}

// Such as "in", "test_inputs", "expected-output" or "out.zip", but not "built-in".
TestRole RoleOfFolderName(std::string_view name) {
  const NameWords words = SplitWords(name);
  if (words.role == TestRole::kNone || words.may_be_answer) return TestRole::kNone;
  for (const absl::string_view word : absl::StrSplit(words.rest, ' ', absl::SkipEmpty())) {
    const std::string_view text(word.data(), word.size());
    if (!MeansTests(text) && !IsAmong(text, {"gz", "tar", "tgz", "zip"})) return TestRole::kNone;
  }
  return words.role;
}

// The name of the last folder in `path` that has a role, or nothing.
std::string_view FolderWithRole(std::string_view path) {
  while (!path.empty()) {
    path.remove_suffix(1);  // The slash.
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (RoleOfFolderName(name) != TestRole::kNone) return name;
    path.remove_suffix(name.size());
  }
  return {};
}

}  // namespace

FileRole RoleOfFile(std::string_view name, TestRole in_folder) {
  const std::string suffix = Lower(SuffixOf(name));
  if (IsArchiveName(name, suffix)) return {TestRole::kArchive, true};
  if (suffix == ".json" || suffix == ".prob") return {TestRole::kJsonTests, suffix == ".prob"};
  const bool plain = suffix == ".txt" || suffix == ".dat";
  const std::string_view inner = plain ? WithoutSuffix(name) : name;
  if (FileRole by_suffix = RoleBySuffix(inner); by_suffix.role != TestRole::kNone) {
    by_suffix.certain = by_suffix.certain && !(plain && Lower(SuffixOf(inner)) == ".a");
    return by_suffix;
  }
  if (plain || suffix.size() < 2 || absl::ascii_isdigit(suffix[1])) {
    return RoleByWords(inner, in_folder);
  }
  return {IsProgramOrDocument(name) ? TestRole::kNone : TestRole::kUnknownSuffix, false,
          WithoutSuffix(name), SplitWords(WithoutSuffix(name)).rest};
}

bool IsOtherArchive(std::string_view name) {
  return IsAmong(Lower(SuffixOf(name)),
                 {".7z", ".alz", ".bz2", ".egg", ".gz", ".rar", ".xz", ".zst"});
}

std::string_view UnreadFormatOf(std::string_view name) {
  constexpr auto kFormats = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".toml", "TOML"},
      {".yaml", "YAML"},
      {".yml", "YAML"},
      {".xml", "XML"},
      {".htm", "HTML"},
      {".html", "HTML"},
      {".jsonl", "JSON Lines"},
      {".ipynb", "Jupyter notebooks"},
      {"__tests", "FastOlympicCoding's JSON"},
      {":tests", "FastOlympicCoding's JSON"},
      {".pdf", "PDF"},
      {".rtf", "RTF"},
      {".docx", "Word documents"},
      {".hwp", "Hangul documents"},
      {".hwpx", "Hangul documents"},
      {".xlsx", "Excel workbooks"},
  });
  const std::string lower = Lower(name);
  for (const auto& [ending, format] : kFormats) {
    if (lower.ends_with(ending)) return format;
  }
  return {};
}

TestRole RoleOfFolder(std::string_view path) { return RoleOfFolderName(FolderWithRole(path)); }

FolderParts SplitAtRole(const std::string& path) {
  const std::string_view name = FolderWithRole(path);
  if (name.empty()) return {path, ""};
  const auto begin = static_cast<size_t>(name.data() - path.data());
  return {path.substr(0, begin), path.substr(begin + name.size() + 1)};
}

std::string KeyOfFolder(std::string_view path) {
  std::string key = path.starts_with('/') ? "/" : "";
  for (const absl::string_view part : absl::StrSplit(std::string(path), '/', absl::SkipEmpty())) {
    const std::string name(part);
    if (name != "." && RoleOfFolderName(name) == TestRole::kNone) key += name + '/';
  }
  return key;
}

std::string WithoutPadding(const std::string& key) {
  std::string bare;
  for (size_t i = 0; i < key.size(); ++i) {
    const bool starts_word = bare.empty() || bare.back() == ' ';
    if (key[i] != '0' || !starts_word || key[i + 1] == ' ') bare += key[i];
  }
  return bare;
}

std::string CanonicalFolder(const std::string& folder,
                            const std::function<std::string(const std::string&)>& real_path) {
  const FolderParts parts = SplitAtRole(folder);
  const std::string head = parts.below.find("../") == std::string::npos ? parts.above : folder;
  const std::filesystem::path real = real_path(head);
  return real.empty() ? folder : AsFolder((real / folder.substr(head.size())).lexically_normal());
}

bool IsSettingsName(std::string_view name) {
  return name.ends_with(".yaml") || name.ends_with(".yml") || name == ".timelimit" ||
         name == "domjudge-problem.ini";
}

bool IsProgramName(std::string_view name) {
  return IsAmong(Lower(SuffixOf(name)), {".c", ".c++", ".cc", ".cjs", ".cpp", ".cxx", ".go",
                                         ".java", ".js", ".kt", ".mjs", ".py", ".rs"});
}

bool IsStatementName(std::string_view name) {
  return IsAmong(Lower(SuffixOf(name)), {".markdown", ".md", ".pdf"});
}

std::string PictureType(std::string_view name) {
  const std::string suffix = Lower(SuffixOf(name));
  if (suffix == ".jpg") return "image/jpeg";
  return IsAmong(suffix, {".gif", ".jpeg", ".png", ".webp"}) ? "image/" + suffix.substr(1) : "";
}

bool IsHeaderName(std::string_view name) {
  return IsAmong(Lower(SuffixOf(name)),
                 {".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp"});
}

bool IsBinaryName(std::string_view name) {
  return IsAmong(Lower(SuffixOf(name)),
                 {".a",   ".class", ".db",   ".dll", ".docx", ".exe",    ".gif",  ".hwp",
                  ".jar", ".jpeg",  ".jpg",  ".mp4", ".o",    ".obj",    ".pdb",  ".pdf",
                  ".pem", ".png",   ".pptx", ".pyc", ".so",   ".sqlite", ".webp", ".xlsx"});
}

bool IsToolFolder(std::string_view name) {
  const auto names = {"CMakeFiles",   "__MACOSX",      "__pycache__",
                      "node_modules", "site-packages", "venv"};
  return name.starts_with('.') || std::ranges::count(names, name) > 0;
}

bool IsNeverATest(std::string_view name) {
  if (name.ends_with('/')) return name == "__MACOSX/" || (name[0] == '.' && name != ".cph/");
  const std::string lower = Lower(name);
  if (name.starts_with('.')) return name.starts_with("._") || !lower.ends_with(".prob");
  const std::string_view suffix = SuffixOf(lower);
  const bool backup = name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) ||
                      name.starts_with("~$") || IsAmong(suffix, {".bak", ".orig", ".swp"});
  const bool readme = lower.starts_with("readme") && !IsAmong(suffix, {".in", ".ans", ".out"});
  const bool is_build_file =
      lower.ends_with(".h.in") || lower.ends_with(".cmake.in") ||
      IsAmong(lower, {"readme.in", "makefile.in", "manifest.in", "requirements.in",
                      "requirements.txt", "cmakelists.txt"});
  return backup || readme || is_build_file;
}

}  // namespace blizzard
