#ifndef BLIZZARD_SERVICE_ANALYSIS_AUDIT_H_
#define BLIZZARD_SERVICE_ANALYSIS_AUDIT_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "engine/lab/events.h"
#include "engine/lab/generator.h"
#include "engine/lab/mistakes.h"
#include "proto/chunk.h"
#include "service/analysis/jury.h"
#include "service/analysis/mutant_tally.h"

namespace blizzard::service {

// A coverage goal: some case exposes `mistake` if that is set, or else triggers `event`.
struct Goal {
  std::string name;
  std::string meaning;
  lab::Event event = {};
  const lab::Mistake* mistake = nullptr;
  std::optional<std::string> met_by;  // The first legal case that does.
};

struct AuditOptions {
  Rules rules = Rules::kBoj;
  Bounds reached;       // Cases should reach these limits. Goals that they rule out are left out.
  Bounds allowed;       // A case outside these is a fault.
  v1::Marking marking;  // If it has groups, the cases name theirs.
};

// A generated case, and the names of the goals that it would meet.
struct Filler {
  lab::Generated generated;
  std::vector<std::string> closes;
};

struct Audit {
  struct Fault {
    std::string name;
    std::string kind;  // docs/test-sets.md lists them.
    std::string code;  // Of the error or the warning, if there is one.
    std::string detail;
  };

  struct SavedFiller {
    std::string file;
    std::vector<std::string> closes;
  };

  // What a program earns that prints the same on every case, at best. Without groups, each case is
  // one point.
  struct Constant {
    int answer = 0;
    double points = 0;
    double max_points = 0;
  };

  AuditOptions options;
  Constant best_constant;
  JuryReport jury;  // Set by the caller.
  int64_t cases = 0;
  int64_t legal = 0;
  int64_t nothing_to_compare = 0;
  std::vector<Fault> faults;
  std::vector<Goal> goals;
  MutantTally mutants;
  std::vector<Filler> hunted;  // Set by the caller: a case for each wrong program that passes.
  std::optional<std::vector<Filler>> fillers;  // Kept if the audit itself had to choose them.
  std::vector<SavedFiller> filled;             // Set by the caller once it has saved the fillers.

  // Whether there is no fault, every goal is met, and no solution misses its verdict.
  bool sound() const;
};

// Checks each case, and finds the first that meets each goal. After each chunk, `progress` gets the
// share that is done and the number of cases so far.
absl::StatusOr<Audit> AuditCases(const ChunkSource& cases, const AuditOptions& options,
                                 const std::function<void(double, int64_t)>& progress);

// For a problem without an engine, of which nothing is known but whether each test is valid.
absl::StatusOr<Audit> AuditValidity(const ChunkSource& cases);

// Cases that together meet the goals which the audited ones did not, and catch the programs and the
// mutants that those let through.
std::vector<Filler> ChooseFillers(const Audit& audit);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_AUDIT_H_
