#ifndef BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_
#define BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_

#include <absl/status/status.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/settings.pb.h"

namespace blizzard::service {

// The default CPU limit for interpreters, the JVM, and shell commands, whose language is unknown.
inline constexpr double kSlowCpuSeconds = 5;

// What a worker calls all the languages that assignments add.
inline constexpr const char* kOtherLanguages = "other";

struct Language {
  std::string name;   // For flags and reports: "cpp".
  std::string title;  // For messages: "C++".
  std::vector<std::string> suffixes;
  double cpu_seconds = kSlowCpuSeconds;

  // docs/solutions.md explains the placeholders.
  std::string build;
  std::string run;

  // A correct program that prints 1, for checking the toolchain. An added language may have none.
  std::string test_program;

  double build_seconds = 30;  // Of CPU time.

  bool uses_headers() const { return name == "c" || name == "cpp"; }
};

// The built-in languages, as an assignment's settings have changed them and added to them.
class Languages {
 public:
  Languages();
  explicit Languages(const v1::RunSettings& settings);

  const std::vector<Language>& all() const { return all_; }

  // Both return null if there is no such language.
  const Language* Named(std::string_view name) const;
  const Language* OfFile(std::string_view path) const;

  // Whether it is source code or a header.
  bool IsSource(std::string_view path) const;

  // The same for "main.cpp.txt", which is what Notepad makes of "main.cpp".
  bool IsSourceSavedAsText(std::string_view path) const;

  // ".c, .cpp, ... or .go", for a message.
  std::string Suffixes() const;

 private:
  std::vector<Language> all_;
};

// The built-in languages' names, and kOtherLanguages.
std::vector<std::string> WorkerLanguages();

bool IsBuiltInLanguage(const std::string& name);

// "C++" for "cpp". An added language's title is its name.
std::string LanguageTitle(const std::string& name);

// What a worker must offer to be given a program in this language.
std::string NameForWorkers(const std::string& language);

// The entry of that name, which is added if there is none.
v1::Language& EntryFor(const std::string& name, v1::RunSettings& settings);

// INVALID_ARGUMENT unless the schema allows its name, suffixes and commands.
absl::Status CheckLanguage(const v1::Language& language);

// Splits a command at whitespace and at the characters in `also`, and reads quotes and backslashes
// as a shell does. Nothing is expanded. Returns nothing if a quote is left open.
std::optional<std::vector<std::string>> SplitCommand(std::string_view command,
                                                     std::string_view also = "");

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_
