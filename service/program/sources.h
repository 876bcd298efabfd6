#ifndef BLIZZARD_SERVICE_PROGRAM_SOURCES_H_
#define BLIZZARD_SERVICE_PROGRAM_SOURCES_H_

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proto/hand_in.h"
#include "service/program/language.h"

namespace blizzard::service {

// Each file's text, by its path below the solution's folder.
using SourceFiles = std::map<std::string, std::string>;

// One program, with its files named as its compiler needs them.
struct Sources {
  Language language;
  SourceFiles files;
  std::vector<std::string> units;                // The files to pass to the compiler.
  std::string main;                              // The file with the entry point.
  std::string main_class;                        // In Java.
  std::map<std::string, std::string> own_paths;  // What each of `files` was called by its author.
};

// The text to give the compiler for a file that was saved as `bytes`: UTF-8 with no byte-order
// mark.
std::string DecodeSource(const std::string& name, std::string bytes);

// Works out the one program in `files`. NOT_FOUND if there is none, and ALREADY_EXISTS if there are
// several, since a guess might grade the wrong one. `named` is the one of them that a person has
// said the program starts in, if any.
absl::StatusOr<Sources> ArrangeSources(SourceFiles files, const Languages& languages,
                                       const std::string& named = "");

// The same for files as they were saved or uploaded: in any encoding, and perhaps among others that
// are not the student's source code.
absl::StatusOr<Sources> ProgramIn(const Files& files, const Languages& languages,
                                  const v1::StudentSettings& choice = {});

// INVALID_ARGUMENT unless ProgramIn finds a program that is neither empty nor binary. Handing in
// the wrong file must not replace a good submission.
absl::Status CheckHoldsProgram(const Files& files, const Languages& languages,
                               const v1::StudentSettings& choice);

// The choice of a checker's program among its files.
inline v1::StudentSettings ChoiceOf(const v1::Checker& checker) {
  v1::StudentSettings choice;
  choice.set_file(checker.main_file());
  return choice;
}

// The file whose path is `name`, or else the only one whose path ends in it. Null if there is none.
const v1::File* FileCalled(const Files& files, const std::string& name);

// The error of a submission that has only these files, none of them source code.
absl::Status NoSourceAmong(const std::vector<std::string>& names, const Languages& languages);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_SOURCES_H_
