#ifndef BLIZZARD_SERVICE_GRADING_REVISION_H_
#define BLIZZARD_SERVICE_GRADING_REVISION_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "service/grading/diagnosis.h"
#include "service/program/language.h"
#include "service/store/grading_store.h"

namespace blizzard::service {

// The label that holds a TestSet's digest.
inline constexpr const char* kTestsLabel = "blizzard.tests";

// One revision of an assignment, which never changes.
struct Revision {
  explicit Revision(v1::PutAssignmentRequest stored);

  v1::RunSettings settings;
  Labels labels;
  Cases tests;
  Rules rules;

  // For each test, a digest of what a program reads. Tests that differ only in their names or their
  // spelling have the same, and so share a run.
  std::vector<std::string> input_ids;

  // The settings as a worker needs them for one language.
  v1::RunSettings SettingsFor(const Language& language) const;

  // Identifies all of a run but its input: the source, the commands and the limits.
  std::string ProgramId(const v1::Submission& submission) const;

  // The first test for each input on which `runs` have no attempt that the job may use.
  std::vector<int> TestsToRun(const store::Job& job, const store::Runs& runs) const;

  // What a program reads for that test.
  std::string InputOf(int test) const;

  // Only for the thread that judges submissions. It remembers what each mistake does on the tests.
  mutable Diagnoser diagnoser;
};

// The names that a reply has room for.
std::vector<std::string> ListedNames(const Cases& tests);

// Keeps the revisions that were used last, so that a class's tests are read once. Thread-safe.
class RevisionCache {
 public:
  explicit RevisionCache(store::GradingStore& store) : store_(store) {}

  absl::StatusOr<std::shared_ptr<const Revision>> Get(store::AssignmentKey key, int number);

 private:
  struct Entry {
    std::pair<store::AssignmentKey, int> id;
    size_t bytes;
    std::shared_ptr<const Revision> revision;
  };

  // Null if it is not cached.
  std::shared_ptr<const Revision> Find(store::AssignmentKey key, int number);

  store::GradingStore& store_;
  std::mutex load_mutex_;  // So that callers who need the same revision load it once.
  std::mutex mutex_;
  std::list<Entry> entries_ ABSL_GUARDED_BY(mutex_);  // The one used last is first.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_REVISION_H_
