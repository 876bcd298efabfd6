#include "service/program/code_scan.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>

#include "service/base/file_name.h"

namespace blizzard::service {
namespace {

using Tokens = std::vector<std::string_view>;

bool InName(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || static_cast<uint8_t>(c) >= 0x80;
}

// The length of the comment or literal that `code` starts with, or 0.
size_t SkippedLength(std::string_view code) {
  const auto through = [code](std::string_view closer, size_t from) {
    const size_t found = code.find(closer, from);
    return found == std::string_view::npos ? code.size() : found + closer.size();
  };
  if (code.starts_with("//")) return std::min(code.find_first_of("\r\n"), code.size());
  if (code.starts_with("/*")) return through("*/", 2);
  if (code.starts_with(R"(""")")) return through(R"(""")", 3);
  if (code[0] != '"' && code[0] != '\'') return 0;
  // A single quote with no partner nearby is a digit separator, as in 1'000.
  const size_t most = code[0] == '"' ? code.size() : std::min<size_t>(code.size(), 8);
  for (size_t i = 1; i < most; i += code[i] == '\\' ? 2 : 1) {
    if (code[i] == code[0] || code[i] == '\n') return i + 1;
  }
  return code[0] == '"' ? code.size() : 1;
}

// The identifiers and punctuation of C, C++ or Java, followed by two empty tokens so that looking
// ahead is safe.
Tokens Tokenize(std::string_view code) {
  Tokens tokens;
  while (!code.empty()) {
    size_t length = absl::ascii_isspace(code[0]) ? 1 : SkippedLength(code);
    if (length == 0) {
      length = std::max<size_t>(std::ranges::find_if_not(code, InName) - code.begin(), 1);
      tokens.push_back(code.substr(0, length));
    }
    code.remove_prefix(length);
  }
  tokens.resize(tokens.size() + 2);
  return tokens;
}

std::vector<std::string> SplitAtAny(std::string_view text, const char* separators) {
  return absl::StrSplit(std::string(text), absl::ByAnyChar(separators), absl::SkipEmpty());
}

class JavaScan {
 public:
  explicit JavaScan(std::string_view code) : tokens_(Tokenize(code)) {
    for (size_t i = 0; i + 2 < tokens_.size(); ++i) Take(i);
  }

  JavaFile Result() const {
    if (is_compact_) return {.type = "Main", .main_class = "Main", .has_main = true};
    const std::vector<std::string>& mains = static_mains_.empty() ? instance_mains_ : static_mains_;
    JavaFile file = {.type = type_, .has_main = !mains.empty()};
    file.has_instance_main = file.has_main && static_mains_.empty();
    std::string chosen = file.has_main ? mains.front() : type_.empty() ? "Main" : type_;
    for (const std::string& preferred : {std::string("Main"), public_type_}) {
      if (std::ranges::count(mains, preferred) > 0) chosen = preferred;
    }
    file.main_class = package_.empty() ? chosen : package_ + '.' + chosen;
    return file;
  }

 private:
  void Take(size_t i) {
    const std::string_view token = tokens_[i];
    if (token == "{" || token == "}" || token == ";") {
      if (token == "{") open_.push_back(declared_);
      if (token == "}" && !open_.empty()) open_.pop_back();
      declared_.clear();
      is_public_ = is_static_ = in_package_ = false;
    } else if (in_package_) {
      package_ += token;
    } else if (DeclaresType(i)) {
      Declare(tokens_[i + 1]);
    } else if (token == "void" && tokens_[i + 1] == "main" && tokens_[i + 2] == "(") {
      DeclareMain(/*parameter=*/tokens_[i + 3]);
    }
    in_package_ = in_package_ || (token == "package" && package_.empty());
    is_public_ = is_public_ || token == "public";
    is_static_ = is_static_ || token == "static";
  }

  bool DeclaresType(size_t i) const {
    const std::string_view token = tokens_[i];
    if (tokens_[i + 1].empty() || !InName(tokens_[i + 1][0])) return false;
    if (token == "record") return tokens_[i + 2] == "(" || tokens_[i + 2] == "<";
    return token == "class" || token == "interface" || token == "enum";
  }

  void Declare(std::string_view name) {
    declared_ = name;
    if (!open_.empty()) return;
    if (is_public_) public_type_ = name;
    if (is_public_ || type_.empty()) type_ = name;
  }

  void DeclareMain(std::string_view parameter) {
    const bool can_start = parameter == ")" || parameter == "String" || parameter == "final";
    if (!is_static_ && !can_start) return;
    is_compact_ = is_compact_ || open_.empty();
    std::vector<std::string>& mains = is_static_ ? static_mains_ : instance_mains_;
    if (mains.size() < kMaxMains) mains.push_back(absl::StrJoin(open_, "$"));
  }

  static constexpr size_t kMaxMains = 16;

  const Tokens tokens_;
  std::vector<std::string> open_;  // For each open brace, the type that it began, if any.
  std::vector<std::string> static_mains_;
  std::vector<std::string> instance_mains_;
  bool is_compact_ = false;
  std::string package_;
  std::string type_;
  std::string public_type_;
  std::string declared_;  // This and the rest are about the current declaration.
  bool is_public_ = false;
  bool is_static_ = false;
  bool in_package_ = false;
};

}  // namespace

bool DefinesMain(std::string_view code) {
  const Tokens tokens = Tokenize(code);
  int depth = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == "{") ++depth;
    if (tokens[i] == "}") --depth;
    if (depth == 0 && tokens[i] == "main" && tokens[i + 1] == "(") return true;
  }
  return false;
}

std::vector<std::string> LocalIncludes(std::string_view code) {
  std::vector<std::string> names;
  for (const std::string& line : SplitAtAny(code, "\r\n")) {
    const std::vector<std::string> parts = absl::StrSplit(line, '"');
    if (parts.size() > 2 && absl::StrJoin(SplitAtAny(parts[0], " \t"), "") == "#include") {
      names.push_back(parts[1]);
    }
  }
  return names;
}

std::vector<std::string> PythonImports(std::string_view code) {
  std::vector<std::string> modules;
  for (const std::string& line : SplitAtAny(code, "\r\n;")) {
    const std::vector<std::string> words = SplitAtAny(line.substr(0, line.find('#')), " \t,()");
    if (words.size() < 2 || (words[0] != "import" && words[0] != "from")) continue;
    const auto add = [&modules](const std::string& name) {
      modules.push_back(absl::StrJoin(SplitAtAny(name, "."), "/"));
    };
    add(words[1]);
    for (size_t i = 2; i < words.size(); ++i) {
      if (words[i] == "import" || words[i] == "as" || words[i - 1] == "as") continue;
      add(words[0] == "from" ? words[1].substr(0, 256) + '.' + words[i] : words[i]);
    }
  }
  return modules;
}

bool UsesName(std::string_view code, std::string_view word) {
  return !word.empty() && std::ranges::count(Tokenize(code), word) > 0;
}

bool NamesDataFile(std::string_view code, bool is_python) {
  while (!code.empty()) {
    size_t length = SkippedLength(code);
    if (is_python && code[0] == '/') length = 1;
    if (is_python && (code[0] == '#' || code[0] == '\''))
      length = std::min(code.find(code[0] == '#' ? '\n' : '\'', 1), code.size() - 1) + 1;
    const std::string_view text = code.substr(0, length);
    if (length > 2 && (text[0] == '"' || text[0] == '\'')) {
      const std::string_view suffix = SuffixOf(text.substr(1, length - 2));
      if (suffix == ".txt" || suffix == ".in" || suffix == ".inp" || suffix == ".dat") return true;
    }
    code.remove_prefix(std::max<size_t>(length, 1));
  }
  return false;
}

JavaFile ScanJava(std::string_view code) { return JavaScan(code).Result(); }

}  // namespace blizzard::service
