#include "service/files/statement.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/sizes.h"
#include "proto/support/status_macros.h"
#include "service/files/text_file.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxMarkdownBytes = 256 << 10;

// Markdown would take these for its own marks. In a formula, each is hidden from it as a character
// for private use.
constexpr std::array<std::pair<absl::string_view, absl::string_view>, 6> kHiddenInFormulas = {
    {{"\\", "\U000F0000"},
     {"*", "\U000F0001"},
     {"_", "\U000F0002"},
     {"[", "\U000F0003"},
     {"\n", "\U000F0004"},
     {"\r", "\U000F0005"}}};

// They are for the staff. The lines after one keep their numbers.
std::string WithoutComments(std::string text) {
  for (size_t start = 0; (start = text.find("<!--", start)) != std::string::npos;) {
    const std::string comment =
        text.substr(start, std::min(text.find("-->", start), text.size()) + 3 - start);
    text.replace(start, comment.size(), std::ranges::count(comment, '\n'), '\n');
  }
  return text;
}

// Hides formulas, and leaves out comments. Code stays as it is.
std::string Prepared(const std::string& text) {
  static const RE2 kSpecial(
      R"((?s)(.*?)()"
      R"(```.*?```|`[^`\n]+`|\\\$|)"  // Code, or a plain dollar sign.
      R"(<!--.*?(?:-->|$)|)"
      R"(\$\$(?:\n?[^`\r\n]|\r)*?\n?\$\$|\$[^\s$`](?:[^$`\n]*[^\s$`])?\$|)"  // $$a$$ or $a$.
      R"(\\\((?:[^`\n\\]|\\[^(\n])*?\\\)))",                                 // \(a\).
      RE2::Latin1);
  std::string prepared;
  re2::StringPiece rest(text);
  for (std::string plain, part; RE2::Consume(&rest, kSpecial, &plain, &part);) {
    if (part.starts_with('$') || part.starts_with("\\("))
      absl::StrReplaceAll(kHiddenInFormulas, &part);
    absl::StrAppend(&prepared, plain, part.starts_with('`') ? part : WithoutComments(part));
  }
  return prepared.append(rest.data(), rest.size());
}

class Markdown {
 public:
  explicit Markdown(const v1::File& file) {
    static std::once_flag registered;
    std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
    for (const char* name : {"table", "strikethrough", "autolink"})
      cmark_parser_attach_syntax_extension(parser_.get(), cmark_find_syntax_extension(name));
    const std::string text =
        Prepared(TextFile(file.name(), file.content()).ReadAtLeast(kMaxMarkdownBytes));
    cmark_parser_feed(parser_.get(), text.data(), text.size());
    root_.reset(cmark_parser_finish(parser_.get()));
  }

  std::vector<cmark_node*> All(cmark_node_type type) const {
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root_.get()),
                                                                       cmark_iter_free);
    std::vector<cmark_node*> found;
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
      cmark_node* const node = cmark_iter_get_node(walk.get());
      if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER &&
          cmark_node_get_type(node) == type)
        found.push_back(node);
    }
    return found;
  }

  // The library leaves out any HTML that is still there, and addresses such as "javascript:".
  std::string Html() const {
    const std::unique_ptr<char, decltype(&std::free)> html(
        cmark_render_html(root_.get(), CMARK_OPT_DEFAULT,
                          cmark_parser_get_syntax_extensions(parser_.get())),
        std::free);
    std::string shown = html.get();
    for (const auto& [mark, hidden] : kHiddenInFormulas)
      absl::StrReplaceAll({{hidden, mark}}, &shown);
    return shown;
  }

 private:
  // One tilde is a range, as in 1~5.
  std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser_{
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE),
      cmark_parser_free};
  std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root_{nullptr, cmark_node_free};
};

bool IsPdf(const v1::File& file) { return absl::EndsWithIgnoreCase(file.name(), ".pdf"); }

bool IsPath(std::string_view url) { return url.find(':') == std::string_view::npos; }

// A picture's address, with each %XX as its byte. The server's HTTP library could do this, but
// loading that adds an eighth to the start of every command.
std::string PathOf(cmark_node* image) {
  std::string path;
  for (std::string_view rest = cmark_node_get_url(image); !rest.empty();) {
    uint8_t byte = 0;
    const bool is_escape = rest.size() >= 3 && rest[0] == '%' &&
                           std::from_chars(&rest[1], &rest[1] + 2, byte, 16).ptr == &rest[1] + 2;
    path += is_escape ? static_cast<char>(byte) : rest[0];
    rest.remove_prefix(is_escape ? 3 : 1);
  }
  return path;
}

// So that "vector<int>" stays as it is written.
void ShowAsText(cmark_node* html, cmark_node_type type) {
  cmark_node* const shown = cmark_node_new(type);
  cmark_node_set_literal(shown, WithoutComments(cmark_node_get_literal(html)).c_str());
  cmark_node_insert_before(html, shown);
  cmark_node_free(html);
}

// Returns how many bytes that adds.
absl::StatusOr<size_t> EmbedPicture(cmark_node* image, const Files& files) {
  const std::string path = PathOf(image);
  if (path.starts_with("data:")) return 0;
  if (!IsPath(path)) {
    cmark_node_set_type(image, CMARK_NODE_LINK);
    return 0;
  }
  const auto file = std::ranges::find(files, path, &v1::File::name);
  if (file == files.end() || PictureType(path).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(files[0].name(), ":", cmark_node_get_start_line(image), ": the picture ",
                     Quoted(path), " is missing, or is not PNG, JPEG, GIF or WebP"));
  }
  const std::string url =
      absl::StrCat("data:", PictureType(path), ";base64,", absl::Base64Escape(file->content()));
  cmark_node_set_url(image, url.c_str());
  return file->content().size();
}

}  // namespace

std::vector<std::string> PicturesIn(const v1::File& statement) {
  std::vector<std::string> paths;
  if (IsPdf(statement) || statement.content().size() > kMaxMarkdownBytes) return paths;
  const Markdown markdown(statement);
  for (cmark_node* const image : markdown.All(CMARK_NODE_IMAGE)) {
    const std::string url = PathOf(image);
    if (IsPath(url) && std::ranges::count(paths, url) == 0) paths.push_back(url);
  }
  return paths;
}

absl::StatusOr<v1::File> RenderStatement(const Files& files) {
  const v1::File& statement = files[0];
  const auto refuse = [&statement](const std::string& why) {
    return absl::InvalidArgumentError(Printable(statement.name()) + ": " + why);
  };
  const std::string& content = statement.content();
  const size_t most = IsPdf(statement) ? kMaxStatementBytes : kMaxMarkdownBytes;
  if (!IsStatementName(statement.name())) return refuse("a statement is a .md or a .pdf file");
  if (content.size() > most) return refuse("it is over " + SizeText(static_cast<int64_t>(most)));
  if (IsPdf(statement)) {
    if (!absl::StrContains(content.substr(0, 1024), "%PDF-")) return refuse("it is not a PDF");
    return MakeFile("statement.pdf", content);
  }

  const Markdown markdown(statement);
  for (cmark_node* const html : markdown.All(CMARK_NODE_HTML_INLINE))
    ShowAsText(html, CMARK_NODE_TEXT);
  for (cmark_node* const html : markdown.All(CMARK_NODE_HTML_BLOCK))
    ShowAsText(html, CMARK_NODE_CODE_BLOCK);
  size_t bytes = content.size();
  for (cmark_node* const image : markdown.All(CMARK_NODE_IMAGE)) {
    ASSIGN_OR_RETURN(const size_t added, EmbedPicture(image, files));
    bytes += added;
    if (bytes > kMaxStatementBytes)
      return refuse("with its pictures, it is over " + SizeText(kMaxStatementBytes));
  }
  return MakeFile("statement.html", markdown.Html());
}

}  // namespace blizzard::service
