#ifndef BLIZZARD_SERVICE_GRADING_AUDIT_H_
#define BLIZZARD_SERVICE_GRADING_AUDIT_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/lab/events.h"
#include "engine/lab/generator.h"
#include "engine/lab/mistakes.h"
#include "proto/chunk.h"

namespace blizzard::service {

// A coverage goal: some case exposes `mistake` if that is set, or else triggers `event`.
struct Goal {
  lab::Event event = {};
  const lab::Mistake* mistake = nullptr;
  std::optional<std::string> met_by;  // The first legal case that does.
};

struct Audit {
  struct Fault {
    std::string name;
    std::string kind;  // invalid_input, illegal, duplicate, wrong_answer or bad_answer.
    std::string code;  // Of the error or the warning, if there is one.
    std::string detail;
  };

  struct SavedFiller {
    std::string file;
    std::vector<std::string> closes;
  };

  Rules rules = Rules::kBoj;
  int64_t cases = 0;
  int64_t legal = 0;
  int64_t nothing_to_compare = 0;
  std::vector<Fault> faults;
  std::vector<Goal> goals;
  std::vector<SavedFiller> filled;  // Set by the caller once it has saved the fillers.

  // Whether there is no fault, and every goal is met.
  bool sound() const;
};

// Checks each case, and finds the first that meets each goal. After each chunk, `progress` gets the
// share that is done and the number of cases so far.
absl::StatusOr<Audit> AuditCases(const ChunkSource& cases, Rules rules,
                                 const std::function<void(double, int64_t)>& progress);

// A generated case, and the names of the goals that it would meet.
struct Filler {
  lab::Generated generated;
  std::vector<std::string> closes;
};

// A few cases that together meet the goals which the audited ones did not.
std::vector<Filler> ChooseFillers(const Audit& audit);

std::string NameOf(const Goal& goal);
std::string MeaningOf(const Goal& goal);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_AUDIT_H_
