#ifndef BLIZZARD_CLIENT_SOLUTION_LANGUAGE_H_
#define BLIZZARD_CLIENT_SOLUTION_LANGUAGE_H_

#include <array>
#include <string>
#include <string_view>

namespace blizzard::client {

struct Language {
  std::string_view name;      // As flags and reports spell it.
  std::string_view title;     // As messages do.
  std::string_view suffixes;  // With a space after each.
  double cpu_seconds;

  // docs/solutions.md explains the placeholders.
  std::string_view build;
  std::string_view run;

  // A program that prints 1, to try the toolchain on.
  std::string_view trial;

  bool uses_headers() const { return name == "c" || name == "cpp"; }
};

const std::array<Language, 4>& Languages();

// Both give null if there is none.
const Language* LanguageNamed(std::string_view name);
const Language* LanguageOfFile(std::string_view path);

bool IsHeader(std::string_view path);

// ".c, .cpp, ... or .java", for a message.
std::string SourceSuffixes();

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_LANGUAGE_H_
