#include "client/solution/sources.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <filesystem>
#include <set>
#include <utility>
#include <vector>

#include "client/layout/file_role.h"
#include "client/solution/code_scan.h"
#include "engine/text/utf8.h"

namespace blizzard::client {
namespace {

absl::Status Ambiguous(std::string_view what, const std::vector<std::string>& paths) {
  return absl::InvalidArgumentError(
      absl::StrCat("ambiguous: ", std::string(what), ": ", absl::StrJoin(paths, ", ")));
}

absl::StatusOr<const Language*> OnlyLanguage(const SourceFiles& files) {
  std::set<const Language*> languages;
  std::vector<std::string> examples;
  for (const auto& [path, text] : files) {
    const Language* const language = LanguageOfFile(path);
    if (language != nullptr && languages.insert(language).second) examples.push_back(path);
  }
  if (languages.size() > 1) return Ambiguous("there is more than one language", examples);
  if (languages.empty()) {
    return absl::InvalidArgumentError("there is no source file (" + SourceSuffixes() + ")");
  }
  return *languages.begin();
}

// Those that no other file imports.
std::vector<std::string> PythonEntries(const SourceFiles& files) {
  std::vector<std::string> entries;
  std::map<std::string, std::set<std::string>> importers;  // By a module's last name.
  for (const auto& [path, text] : files) {
    for (const std::string& module : PythonImports(text)) {
      importers[module.substr(module.rfind('/') + 1)].insert(path);
    }
  }
  for (const auto& [path, text] : files) {
    const std::string module = std::filesystem::path(path).stem();
    importers[module].erase(path);
    if (importers[module].empty() && module != "__init__") entries.push_back(path);
  }
  return entries;
}

absl::StatusOr<std::string> OnlyEntry(const Language& language, const SourceFiles& files) {
  const bool python = language.name == "python";
  std::vector<std::string> all;
  std::vector<std::string> entries = python ? PythonEntries(files) : std::vector<std::string>();
  for (const auto& [path, text] : files) {
    if (LanguageOfFile(path) == nullptr) continue;
    all.push_back(path);
    if (!python && (language.uses_headers() ? DefinesMain(text) : ScanJava(text).has_main)) {
      entries.push_back(path);
    }
  }
  // Without a main, the compiler or the runtime will say so.
  if (entries.empty() && !python) return all.front();
  if (entries.empty()) entries = all;
  if (entries.size() > 1) return Ambiguous("there is more than one program", entries);
  return entries.front();
}

std::string NeededName(const Language& language, const std::string& path, const std::string& text,
                       bool alone) {
  if (IsHeader(path)) return path;
  // Alone, queue.py would hide Python's own module of that name.
  if (language.name == "python" && alone) return "main.py";
  std::filesystem::path name = EscapeNonUtf8(WithoutSuffix(path));
  if (language.name == "java") name.replace_filename(Utf8Prefix(ScanJava(text).type, 200));
  return name.string() + absl::AsciiStrToLower(std::string(SuffixOf(path)));
}

}  // namespace

absl::StatusOr<Sources> ArrangeSources(SourceFiles files) {
  // An IDE's description of a module or package is no part of a contest program.
  std::erase_if(files, [](const auto& file) {
    return file.first.ends_with("module-info.java") || file.first.ends_with("package-info.java");
  });
  const absl::StatusOr<const Language*> language = OnlyLanguage(files);
  if (!language.ok()) return language.status();
  if (!(*language)->uses_headers()) {
    std::erase_if(files, [](const auto& file) { return IsHeader(file.first); });
  }
  const absl::StatusOr<std::string> entry = OnlyEntry(**language, files);
  if (!entry.ok()) return entry.status();

  Sources sources = {.language = *language};
  if ((*language)->name == "java") sources.main_class = ScanJava(files[*entry]).main_class;
  for (auto& [path, text] : files) {
    const std::string name = NeededName(**language, path, text, files.size() == 1);
    if (path == *entry) sources.main = name;
    if (!sources.files.emplace(name, std::move(text)).second) {
      return Ambiguous("two files stand for " + name + ", of which one is", {path});
    }
  }
  return sources;
}

}  // namespace blizzard::client
