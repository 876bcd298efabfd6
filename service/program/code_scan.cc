#include "service/program/code_scan.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "proto/files/file_name.h"

namespace blizzard::service {
namespace {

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

// Walks over the identifiers and punctuation of C, C++ or Java.
class Tokens {
 public:
  explicit Tokens(std::string_view code) : rest_(code) {
    for (size_t i = 0; i < window_.size(); ++i) Advance();
  }

  bool done() const { return window_[0].empty(); }

  // The current token, or one of the next three. Empty past the end.
  std::string_view operator[](size_t ahead) const { return window_[ahead]; }

  void Advance() {
    std::shift_left(window_.begin(), window_.end(), 1);
    window_.back() = {};
    while (!rest_.empty() && window_.back().empty()) {
      size_t length = absl::ascii_isspace(rest_[0]) ? 1 : SkippedLength(rest_);
      if (length == 0) {
        length = std::max<size_t>(std::ranges::find_if_not(rest_, InName) - rest_.begin(), 1);
        window_.back() = rest_.substr(0, length);
      }
      rest_.remove_prefix(length);
    }
  }

 private:
  std::string_view rest_;
  std::array<std::string_view, 4> window_;
};

// Removes the first part from `text` and returns it. Empty if only separators are left.
std::string_view TakePart(std::string_view& text, const char* separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view part = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(part.size());
  return part;
}

class JavaScan {
 public:
  explicit JavaScan(std::string_view code) : tokens_(code) {
    for (; !tokens_.done(); tokens_.Advance()) Take();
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
  void Take() {
    const std::string_view token = tokens_[0];
    if (token == "{" || token == "}" || token == ";") {
      if (token == "{" && ++depth_ <= kMaxDepth) open_.push_back(declared_);
      if (token == "}" && depth_ > 0) {
        if (depth_ <= kMaxDepth) open_.pop_back();
        --depth_;
      }
      declared_.clear();
      is_public_ = is_static_ = in_package_ = false;
    } else if (in_package_) {
      if (package_.size() < kMaxNameBytes) package_ += token.substr(0, kMaxNameBytes);
    } else if (DeclaresType()) {
      Declare(tokens_[1].substr(0, kMaxNameBytes));
    } else if (token == "void" && tokens_[1] == "main" && tokens_[2] == "(") {
      DeclareMain(/*parameter=*/tokens_[3]);
    }
    in_package_ = in_package_ || (token == "package" && package_.empty());
    is_public_ = is_public_ || token == "public";
    is_static_ = is_static_ || token == "static";
  }

  bool DeclaresType() const {
    const std::string_view token = tokens_[0];
    if (tokens_[1].empty() || !InName(tokens_[1][0])) return false;
    if (token == "record") return tokens_[2] == "(" || tokens_[2] == "<";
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
    if (mains.size() < kMaxMains)
      mains.push_back(absl::StrJoin(open_, "$").substr(0, kMaxNameBytes));
  }

  // A class is a file, so no longer name could be built, nor a deeper class with a main.
  static constexpr size_t kMaxNameBytes = 1024;
  static constexpr size_t kMaxDepth = 128;
  static constexpr size_t kMaxMains = 16;

  Tokens tokens_;
  size_t depth_ = 0;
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
  int depth = 0;
  for (Tokens tokens(code); !tokens.done(); tokens.Advance()) {
    if (tokens[0] == "{") ++depth;
    if (tokens[0] == "}") --depth;
    if (depth == 0 && tokens[0] == "main" && tokens[1] == "(") return true;
  }
  return false;
}

void ForEachLocalInclude(std::string_view code,
                         const std::function<void(std::string_view)>& visit) {
  for (std::string_view line; !(line = TakePart(code, "\r\n")).empty();) {
    const size_t open = line.find('"');
    const size_t close = line.find('"', open + 1);
    if (close == std::string_view::npos) continue;
    const Tokens start(line.substr(0, open));
    if (start[0] == "#" && start[1] == "include" && start[2].empty())
      visit(line.substr(open + 1, close - open - 1));
  }
}

void ForEachPythonImport(
    std::string_view code,
    const std::function<void(std::string_view package, std::string_view module)>& visit) {
  for (std::string_view line; !(line = TakePart(code, "\r\n;")).empty();) {
    line = line.substr(0, line.find('#'));
    const auto take_word = [&line] { return TakePart(line, " \t,()"); };
    const std::string_view keyword = take_word();
    if (keyword != "import" && keyword != "from") continue;
    const std::string_view package = keyword == "from" ? take_word() : "";
    if (!package.empty()) visit("", package);
    for (std::string_view word; !(word = take_word()).empty();) {
      if (word == "as") {
        take_word();
      } else if (word != "import") {
        visit(package, word);
      }
    }
  }
}

bool UsesName(std::string_view code, std::string_view word) {
  for (Tokens tokens(code); !tokens.done(); tokens.Advance()) {
    if (tokens[0] == word) return true;
  }
  return false;
}

std::string WithoutCommentsAndLiterals(std::string_view code) {
  std::string bare;
  while (!code.empty()) {
    size_t length = SkippedLength(code);
    if (code.starts_with("'''")) length = std::min(code.find("'''", 3), code.size() - 3) + 3;
    if (code[0] == '#' && !code.starts_with("#define")) {
      const std::string_view line = code.substr(0, code.find('\n'));
      if (const Tokens start(line); start[1] != "include" || start[2] != "<") length = line.size();
    }
    bare += length == 0 ? code[0] : ' ';
    code.remove_prefix(std::max<size_t>(length, 1));
  }
  return bare;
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
