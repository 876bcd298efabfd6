#ifndef BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_
#define BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_

#include <array>
#include <string>
#include <string_view>

namespace blizzard::service {

// The default CPU limit for Python, Java, and shell commands, whose language is unknown.
inline constexpr double kSlowCpuSeconds = 5;

struct Language {
  std::string_view name;      // For flags and reports: "cpp".
  std::string_view title;     // For messages: "C++".
  std::string_view suffixes;  // With a space after each.
  double cpu_seconds;

  // docs/solutions.md explains the placeholders.
  std::string_view build;
  std::string_view run;

  // A correct program that prints 1, for checking the toolchain.
  std::string_view test_program;

  bool uses_headers() const { return name == "c" || name == "cpp"; }
};

const std::array<Language, 4>& Languages();

// Both return null if there is no such language.
const Language* LanguageNamed(std::string_view name);
const Language* LanguageOfFile(std::string_view path);

bool IsHeader(std::string_view path);

// ".c, .cpp, ... or .java", for a message.
std::string SourceSuffixes();

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_LANGUAGE_H_
