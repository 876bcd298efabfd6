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
  const Language* language = nullptr;
  SourceFiles files;
  std::vector<std::string> units;  // The files to pass to the compiler.
  std::string main;                // The file with the entry point.
  std::string main_class;          // In Java.
};

// Whether a file of this name is source code or a header, and is not hidden.
bool IsSourceName(std::string_view name);

// Whether a folder of this name is hidden or made by a tool, and so holds nobody's work.
bool IsToolFolder(std::string_view name);

// The text to give the compiler for a file that was saved as `bytes`: UTF-8 with no byte-order
// mark.
std::string DecodeSource(const std::string& name, std::string bytes);

// Works out the one program in `files`. INVALID_ARGUMENT if there is none, or if there are several,
// since a guess might grade the wrong one. `named` is the file that the user named, if any.
absl::StatusOr<Sources> ArrangeSources(SourceFiles files, const std::string& named = "");

// The same for files as they were saved or uploaded: in any encoding, and perhaps among others that
// are not the student's source code.
absl::StatusOr<Sources> ProgramIn(const Files& files, const std::string& named = "");

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_SOURCES_H_
