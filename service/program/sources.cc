#include "service/program/sources.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "engine/text/utf8.h"
#include "service/base/decoder.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"
#include "service/program/code_scan.h"

namespace blizzard::service {
namespace {

using Paths = std::vector<std::string>;

absl::Status Ambiguous(std::string_view what, const Paths& paths) {
  return absl::InvalidArgumentError(
      absl::StrCat("ambiguous: ", std::string(what), ": ", absl::StrJoin(paths, ", ")));
}

std::string BaseName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// Whether this is a unit test, an empty file or an editor's scratch file, and so no part of the
// program.
bool IsTestOrScratchFile(const std::string& path, const std::string& text,
                         const std::set<std::string>& names) {
  const std::string name = BaseName(path);
  if (IsHeader(name) || name == "__init__.py") return false;
  if (name == "main.py") return absl::StripAsciiWhitespace(text).empty();
  if (name.starts_with("tempCodeRunnerFile.") || absl::StripAsciiWhitespace(text).empty()) {
    return true;
  }
  if (name.ends_with(".java")) {
    return ScanJava(text).type.empty() || absl::StrContains(text, "import org.junit");
  }
  if (!name.ends_with(".py")) return false;
  // A solution may be called test_21611.py too, but a test imports what it tests.
  const bool named_as_test = name.starts_with("test_") || name.ends_with("_test.py");
  return std::ranges::any_of(PythonImports(text), [&](const std::string& module) {
    return module == "unittest" || module == "pytest" ||
           (named_as_test && names.contains(BaseName(module) + ".py"));
  });
}

void DropTestAndScratchFiles(SourceFiles& files, const std::string& named) {
  std::set<std::string> names;
  for (const auto& [path, text] : files) names.insert(BaseName(path));
  SourceFiles rest = files;
  std::erase_if(rest, [&](const auto& file) {
    return file.first != named && IsTestOrScratchFile(file.first, file.second, names);
  });
  const auto is_source = [](const auto& file) { return LanguageOfFile(file.first) != nullptr; };
  if (std::ranges::any_of(rest, is_source)) files = std::move(rest);
}

absl::StatusOr<const Language*> OnlyLanguage(const SourceFiles& files) {
  std::set<const Language*> languages;
  Paths examples;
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

// The base names of the files that another file imports or includes.
std::set<std::string> UsedByOthers(const Language& language, const SourceFiles& files) {
  std::set<std::string> used;
  const bool python = language.name == "python";
  for (const auto& [path, text] : files) {
    for (const std::string& needed : python ? PythonImports(text) : LocalIncludes(text)) {
      const std::string name = BaseName(needed) + (python ? ".py" : "");
      if (name != BaseName(path)) used.insert(name);
    }
  }
  return used;
}

Paths PythonEntries(const SourceFiles& files, const std::set<std::string>& used) {
  Paths entries;
  Paths guarded;
  for (const auto& [path, text] : files) {
    if (BaseName(path) == "__init__.py") continue;
    if (!used.contains(BaseName(path))) {
      entries.push_back(path);
    } else if (absl::StrContains(text, "__main__")) {
      guarded.push_back(path);
    }
  }
  // A script that imports a runnable module may be only a test of it, so both stay candidates
  // unless the script is main.py.
  if (entries.size() == 1 && BaseName(entries.front()) == "main.py") return entries;
  entries.insert(entries.end(), guarded.begin(), guarded.end());
  return entries;
}

absl::StatusOr<std::string> OnlyEntry(const Language& language, const SourceFiles& files,
                                      const std::set<std::string>& used) {
  const bool python = language.name == "python";
  Paths all;
  Paths entries = python ? PythonEntries(files, used) : Paths();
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
  // A file named queue.py, say, would hide Python's own module of that name.
  if (language.name == "python" && alone) return "main.py";
  std::filesystem::path name = WithoutSuffix(path);
  if (const std::string type = language.name == "java" ? ScanJava(text).type : ""; !type.empty()) {
    name.replace_filename(type);
  }
  return name.string() + absl::AsciiStrToLower(std::string(SuffixOf(path)));
}

// Whether one of the first two lines is a comment such as "# coding: cp949".
bool DeclaresLegacyCoding(std::string_view bytes) {
  const std::string top =
      absl::AsciiStrToLower(std::string(bytes.substr(0, bytes.find('\n', bytes.find('\n') + 1))));
  return (absl::StrContains(top, "coding:") || absl::StrContains(top, "coding=")) &&
         !absl::StrContains(top, "utf");
}

// A virtual environment may have any name, and is known by its pyvenv.cfg.
bool IsInToolFolder(const std::string& path, const std::set<std::string>& paths) {
  for (size_t start = 0, end = 0; (end = path.find('/', start)) != std::string::npos;
       start = end + 1) {
    if (IsToolFolder(path.substr(start, end - start)) ||
        paths.contains(path.substr(0, end) + "/pyvenv.cfg")) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string DecodeSource(const std::string& name, std::string bytes) {
  // Python obeys the comment, so it would misread the file once that is UTF-8.
  if (absl::EndsWithIgnoreCase(name, ".py") && DeclaresLegacyCoding(bytes)) return bytes;
  std::string text;
  Decoder decoder;
  if (!bytes.empty()) decoder.Decode(bytes, text);
  decoder.Decode("", text);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

bool IsSourceName(std::string_view name) {
  return !name.starts_with('.') && (LanguageOfFile(name) != nullptr || IsHeader(name));
}

bool IsToolFolder(std::string_view name) {
  const auto names = {"CMakeFiles",   "__MACOSX",      "__pycache__",
                      "node_modules", "site-packages", "venv"};
  return name.starts_with('.') || std::ranges::count(names, name) > 0;
}

absl::StatusOr<Sources> ArrangeSources(SourceFiles files, const std::string& named) {
  DropTestAndScratchFiles(files, named);
  ASSIGN_OR_RETURN(const Language* const language, OnlyLanguage(files));
  if (!language->uses_headers()) {
    std::erase_if(files, [](const auto& file) { return IsHeader(file.first); });
  }
  const std::set<std::string> used = UsedByOthers(*language, files);
  ASSIGN_OR_RETURN(const std::string entry, language->name == "python" && !named.empty()
                                                ? named
                                                : OnlyEntry(*language, files, used));

  Sources sources = {.language = language};
  if (language->name == "java") sources.main_class = ScanJava(files[entry]).main_class;
  for (auto& [path, text] : files) {
    const std::string name = NeededName(*language, path, text, files.size() == 1);
    if (path == entry) sources.main = name;
    const bool included = language->uses_headers() && used.contains(BaseName(path));
    if (!IsHeader(name) && !included) sources.units.push_back(name);
    if (!sources.files.emplace(name, std::move(text)).second) {
      return Ambiguous("two files stand for " + name + ", of which one is", {path});
    }
  }
  return sources;
}

absl::StatusOr<Sources> ProgramIn(const Files& files, const std::string& named) {
  std::set<std::string> paths;
  for (const v1::File& file : files) paths.insert(file.name());
  SourceFiles sources;
  for (const v1::File& file : files) {
    const std::string& path = file.name();
    // What a named file includes is wanted wherever it lies.
    if (named.empty() && (!IsSourceName(BaseName(path)) || IsInToolFolder(path, paths))) continue;
    const std::string name = ComposedName(path);
    if (!sources.emplace(name, DecodeSource(name, file.content())).second) {
      return absl::InvalidArgumentError("ambiguous: two files are named " + name);
    }
  }
  return ArrangeSources(std::move(sources), named);
}

}  // namespace blizzard::service
