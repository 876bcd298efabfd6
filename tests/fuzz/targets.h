#ifndef BLIZZARD_TESTS_FUZZ_TARGETS_H_
#define BLIZZARD_TESTS_FUZZ_TARGETS_H_

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

// A target takes any bytes, and aborts if the code under test breaks a promise about them.
namespace blizzard::fuzz {

using Targets = std::map<std::string, void (*)(std::string_view bytes)>;

Targets CourseTargets();
Targets EngineTargets();
Targets ProgramTargets();
Targets RecordingTargets();

inline Targets AllTargets() {
  Targets targets = EngineTargets();
  targets.merge(CourseTargets());
  targets.merge(ProgramTargets());
  targets.merge(RecordingTargets());
  return targets;
}

inline void Require(bool kept, const char* promise) {
  if (kept) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace blizzard::fuzz

#endif  // BLIZZARD_TESTS_FUZZ_TARGETS_H_
