#include "service/program/sources.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/files/composed_name.h"
#include "service/files/decoder.h"
#include "service/program/code_scan.h"

namespace blizzard::service {
namespace {

using Paths = std::vector<std::string>;

absl::Status Ambiguous(std::string_view what, const Paths& paths) {
  return absl::AlreadyExistsError(
      absl::StrCat("ambiguous: ", std::string(what), ": ", absl::StrJoin(paths, ", ")));
}

using Names = std::set<std::string>;

Names BaseNamesOf(const SourceFiles& files) {
  Names names;
  for (const auto& [path, text] : files) names.insert(BaseName(path));
  return names;
}

// "b.py" for the module a.b.
std::string FileOfModule(std::string_view module) {
  return std::string(module.substr(module.rfind('.') + 1)) + ".py";
}

// Whether this is a unit test, an empty file or an editor's scratch file, and so no part of the
// program.
bool IsTestOrScratchFile(const std::string& path, const std::string& text, const Names& names) {
  const std::string name = BaseName(path);
  if (IsHeaderName(name) || name == "__init__.py") return false;
  if (name == "main.py") return absl::StripAsciiWhitespace(text).empty();
  if (name.starts_with("tempCodeRunnerFile.") || absl::StripAsciiWhitespace(text).empty()) {
    return true;
  }
  if (name.ends_with(".java")) {
    return ScanJava(text).type.empty() || absl::StrContains(text, "import org.junit");
  }
  if (!name.ends_with(".py")) return name.ends_with("_test.go") || name.ends_with(".test.js");
  // A solution may be called test_21611.py too, but a test imports what it tests.
  const bool named_as_test = name.starts_with("test_") || name.ends_with("_test.py");
  bool is_test = false;
  ForEachPythonImport(text, [&](std::string_view package, std::string_view module) {
    is_test = is_test || (package.empty() && (module == "unittest" || module == "pytest")) ||
              (named_as_test && names.contains(FileOfModule(module)));
  });
  return is_test;
}

void DropTestAndScratchFiles(SourceFiles& files, const Languages& languages,
                             const std::string& named) {
  const Names names = BaseNamesOf(files);
  Paths dropped;
  bool source_is_left = false;
  for (const auto& [path, text] : files) {
    if (path != named && IsTestOrScratchFile(path, text, names)) {
      dropped.push_back(path);
    } else if (languages.OfFile(path) != nullptr) {
      source_is_left = true;
    }
  }
  if (!source_is_left) return;
  for (const std::string& path : dropped) files.erase(path);
}

// Javadoc and coverage reports come with scripts, which unlike a solution read no input.
bool HasOnlyPageScripts(const SourceFiles& files) {
  return std::ranges::none_of(files, [](const auto& file) {
    const auto says = [&file](const char* word) { return absl::StrContains(file.second, word); };
    return file.first.ends_with("js") &&
           (says("stdin") || says("readFileSync") || says("console.log"));
  });
}

absl::StatusOr<const Language*> OnlyLanguage(const SourceFiles& files, const Languages& languages) {
  std::map<const Language*, std::string> examples;
  for (const auto& [path, text] : files) {
    if (const Language* const language = languages.OfFile(path)) examples.emplace(language, path);
  }
  if (examples.size() > 1 && HasOnlyPageScripts(files))
    examples.erase(languages.Named("javascript"));
  if (examples.size() == 1) return examples.begin()->first;
  Paths paths;
  for (const auto& [language, path] : examples) paths.push_back(path);
  return paths.empty() ? NoSourceAmong({}, languages)
                       : Ambiguous("there is more than one language", paths);
}

// Whether a program in this language starts at a function called main, and not at a file's top.
bool StartsAtMain(const Language& language) {
  const auto names = {"c", "cpp", "go", "java", "kotlin", "rust"};
  return std::ranges::count(names, language.name) > 0;
}

// Those of the base names in `among` that `text` imports or includes.
Names UsedBy(const std::string& text, const Language& language, const Names& among) {
  Names used;
  const auto add = [&](const std::string& name) {
    if (among.contains(name)) used.insert(name);
  };
  if (language.name == "python") {
    ForEachPythonImport(text, [&](auto /*package*/, auto module) { add(FileOfModule(module)); });
  } else if (language.uses_headers()) {
    ForEachLocalInclude(text, [&](std::string_view header) { add(BaseName(header)); });
  } else if (!StartsAtMain(language)) {
    // Scripts name a file in quotes, as in require("./board") or do 'board.pl'.
    for (const absl::string_view part : absl::StrSplit(text, absl::ByAnyChar("'\""))) {
      const std::string name = BaseName({part.data(), part.size()});
      add(name);
      if (!absl::StartsWith(part, ".")) continue;
      for (const std::string& suffix : language.suffixes) add(name + suffix);
    }
  }
  return used;
}

Names UsedByOthers(const Language& language, const SourceFiles& files) {
  const Names all = BaseNamesOf(files);
  Names used;
  for (const auto& [path, text] : files) {
    Names names = UsedBy(text, language, all);
    names.erase(BaseName(path));
    used.merge(names);
  }
  return used;
}

Paths ScriptEntries(const SourceFiles& files, const Names& used) {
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

Paths FilesWithMain(const Language& language, const SourceFiles& files) {
  Paths found;
  Paths newer;  // With only a main that older Java does not know, and which may be a mere method.
  for (const auto& [path, text] : files) {
    if (language.name != "java") {
      if (!IsHeaderName(path) && DefinesMain(text)) found.push_back(path);
    } else if (const JavaFile java = ScanJava(text); java.has_main) {
      (java.has_instance_main ? newer : found).push_back(path);
    }
  }
  return found.empty() ? newer : found;
}

absl::StatusOr<std::string> OnlyEntry(const Language& language, const SourceFiles& files,
                                      const Names& used) {
  Paths all;
  for (const auto& [path, text] : files) {
    if (!IsHeaderName(path)) all.push_back(path);
  }
  Paths entries =
      StartsAtMain(language) ? FilesWithMain(language, files) : ScriptEntries(files, used);
  // Without a main, the compiler or the runtime will say so.
  if (entries.empty() && StartsAtMain(language)) return all.front();
  if (entries.empty()) entries = all;
  if (entries.size() > 1) return Ambiguous("there is more than one program", entries);
  return entries.front();
}

// Removes the files that would be built together with `named`, but are programs of their own.
void DropOtherPrograms(const Language& language, const std::string& named, SourceFiles& files) {
  if (!StartsAtMain(language)) return;
  const std::string& own = files[named];
  const Names included = UsedBy(own, language, BaseNamesOf(files));
  for (const std::string& path : FilesWithMain(language, files)) {
    bool needed = included.contains(BaseName(path));
    if (language.name == "java") {
      const std::string type = ScanJava(files[path]).type;
      needed = type != ScanJava(own).type && UsesName(own, type);
    }
    if (path != named && !needed) files.erase(path);
  }
}

std::string NeededName(const Language& language, const std::string& path, const std::string& text,
                       bool alone) {
  if (IsHeaderName(path)) return path;
  // A file named queue.py, say, would hide Python's own module of that name, and Go passes over
  // one named _1.go.
  if (alone && !language.uses_headers() && language.name != "java")
    return "main" + absl::AsciiStrToLower(std::string(SuffixOf(path)));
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

// A tenth of random bytes are control characters, and more of a compiled program's. Source code
// may have a stray one or two.
bool IsBinary(std::string_view text) {
  const auto controls = std::ranges::count_if(
      text, [](char c) { return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c); });
  return controls > 2 && controls * 50 > std::ssize(text);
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

absl::StatusOr<Sources> ArrangeSources(SourceFiles files, const Languages& languages,
                                       const std::string& named) {
  DropTestAndScratchFiles(files, languages, named);
  ASSIGN_OR_RETURN(const Language* const language,
                   OnlyLanguage(named.empty() ? files : SourceFiles{{named, ""}}, languages));
  std::erase_if(files, [&](const auto& file) {
    return IsHeaderName(file.first) ? !language->uses_headers()
                                    : languages.OfFile(file.first) != language;
  });
  if (!named.empty()) DropOtherPrograms(*language, named, files);
  const Names used = UsedByOthers(*language, files);
  ASSIGN_OR_RETURN(const std::string entry,
                   named.empty() ? OnlyEntry(*language, files, used) : named);

  Sources sources = {.language = *language};
  if (language->name == "java") sources.main_class = ScanJava(files[entry]).main_class;
  for (auto& [path, text] : files) {
    const std::string name = NeededName(*language, path, text, files.size() == 1);
    if (path == entry) sources.main = name;
    sources.own_paths[name] = path;
    const bool included = language->uses_headers() && used.contains(BaseName(path));
    if (!IsHeaderName(name) && !included) sources.units.push_back(name);
    if (!sources.files.emplace(name, std::move(text)).second) {
      return Ambiguous("two files stand for " + name + ", of which one is", {path});
    }
  }
  return sources;
}

absl::StatusOr<Sources> ProgramIn(const Files& files, const Languages& languages,
                                  const v1::StudentSettings& choice) {
  const v1::File* const chosen = FileCalled(files, choice.file());
  std::set<std::string> paths;
  for (const v1::File& file : files) paths.insert(file.name());
  SourceFiles sources;
  std::string named;
  for (const v1::File& file : files) {
    std::string name = ComposedName(file.name());
    // What a named file includes is wanted wherever it lies.
    if (chosen == nullptr &&
        (BaseName(name).starts_with('.') || IsInToolFolder(file.name(), paths)))
      continue;
    const bool has_original = paths.contains(std::string(WithoutSuffix(file.name())));
    if (languages.IsSourceSavedAsText(name) && !has_original) name = WithoutSuffix(name);
    if (&file == chosen) {
      const Language* const given = languages.Named(choice.language());
      if (given != nullptr && languages.OfFile(name) != given) name += given->suffixes.front();
      if (languages.OfFile(name) == nullptr) return NoSourceAmong({file.name()}, languages);
      named = name;
    }
    if (!languages.IsSource(name)) continue;
    if (!sources.emplace(name, DecodeSource(name, file.content())).second)
      return Ambiguous("two files have one name", {name});
  }
  if (sources.empty()) return NoSourceAmong({paths.begin(), paths.end()}, languages);
  return ArrangeSources(std::move(sources), languages, named);
}

const v1::File* FileCalled(const Files& files, const std::string& name) {
  std::vector<const v1::File*> below;
  for (const v1::File& file : files) {
    const std::string path = ComposedName(file.name());
    if (path == name) return &file;
    if (path.ends_with('/' + name)) below.push_back(&file);
  }
  return below.size() == 1 ? below.front() : nullptr;
}

absl::Status NoSourceAmong(const std::vector<std::string>& names, const Languages& languages) {
  constexpr ptrdiff_t kMaxNamed = 5;
  const auto end = names.begin() + std::min(std::ssize(names), kMaxNamed);
  return absl::NotFoundError(absl::StrCat("there is no source file", names.empty() ? "" : ", only ",
                                          absl::StrJoin(names.begin(), end, ", "),
                                          end == names.end() ? "" : " and more",
                                          "; a source file ends in ", languages.Suffixes()));
}

absl::Status CheckHoldsProgram(const Files& files, const Languages& languages,
                               const v1::StudentSettings& choice) {
  const absl::StatusOr<Sources> program = ProgramIn(files, languages, choice);
  if (!program.ok()) return absl::InvalidArgumentError(program.status().message());
  if (absl::StripAsciiWhitespace(program->files.at(program->main)).empty())
    return absl::InvalidArgumentError("the program is empty");
  for (const auto& [name, text] : program->files) {
    if (IsBinary(text)) {
      return absl::InvalidArgumentError(program->own_paths.at(name) +
                                        " holds binary data, not source code");
    }
  }
  return absl::OkStatus();
}

}  // namespace blizzard::service
