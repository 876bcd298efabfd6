#ifndef BLIZZARD_SERVICE_GRADING_REVISION_H_
#define BLIZZARD_SERVICE_GRADING_REVISION_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "service/analysis/diagnosis.h"
#include "service/program/language.h"
#include "service/program/sources.h"
#include "service/store/grading/grading_store.h"
#include "service/store/jobs/job_queue.h"

namespace blizzard::service {

// The id under which a program's runs also hold all that its compiler said.
inline constexpr const char* kCompilerMessagesId = "compiler messages";

// And what a hunt has found: a Diagnosis, as the attempt's output.
inline constexpr const char* kHuntId = "hunt";

// Works out the program in `source` as the settings and the choice of file have it, and sets the
// hand-in's language and program_digest, or else its review.
void IdentifyProgram(const v1::CreateSubmissionRequest& source, const v1::RunSettings& settings,
                     const v1::StudentSettings& choice, marks::HandIn& hand_in);

inline std::string ShownId(const std::string& digest) { return digest + " shown"; }

// A program's runs in one run set, as one who has handed it in as `files` should see them: a stored
// run names no author's file. It calls `files` only if it needs them.
absl::StatusOr<store::Runs> LoadOwnRuns(store::JobQueue& jobs, store::AssignmentKey key,
                                        const std::string& program, const std::string& run_set,
                                        const std::function<absl::StatusOr<Sources>()>& files);

// One revision of an assignment, which never changes.
struct Revision {
  explicit Revision(v1::PutAssignmentRequest stored);

  v1::RunSettings settings;
  Languages languages;
  v1::Marking marking;
  Labels labels;
  Cases tests;
  v1::Rules rules;
  std::optional<v1::Checker> checker;
  std::string title;
  Files statement;  // None, or what RenderStatement has made.

  struct Input {
    const v1::Case* test;
    std::string digest;      // Its Problem::AttemptKey. Tests that have the same share a run.
    std::string stop_group;  // These two are as in ListInputsResponse.
    bool shown = false;

    // What its run is stored under. A run that was made among hidden tests could leak
    // them, so it is not reused for a shown test.
    std::string id() const { return shown ? ShownId(digest) : digest; }
  };

  // One for each test, in order.
  const std::vector<Input>& Inputs() const { return test_inputs_; }

  // The digests of the hidden ones, the shortest first.
  std::vector<std::string> HiddenDigests() const;

  // The settings as a worker needs them for one language.
  v1::RunSettings SettingsFor(const Language& language) const;

  // Identifies the source, the commands and the limits.
  std::string ProgramId(const std::string& language_name, const std::string& digest) const;

  // For each test, the run that stands for it, or null if that has yet to be made. Those that
  // LostGroups skips are skipped, whether or not a worker had begun them.
  std::vector<const v1::Attempt*> RunsOfTests(const store::Runs& runs) const;

  // The places in Inputs of those to run next. None once the runs can be judged. Visible tests come
  // apart from hidden ones and before them, so that no shown run is made while a hidden one could
  // signal to it.
  std::vector<int> InputsToRun(const store::Runs& runs) const;

  // Whether a hunt could explain `outcome`, which is from `runs`, and none has been made.
  bool LacksHunt(const marks::Outcome& outcome, const store::Runs& runs) const;

  // Whether the submission gets one without being asked.
  bool WantsHunt(const marks::HandIn& hand_in) const {
    return marking.find_failing_board() || hand_in.by_link();
  }

  // `submission` has a result under this revision, which is from `runs`. It shows no test that
  // `newest` does not show too, and no failure that is hidden in either.
  v1::Feedback FeedbackFor(const v1::Submission& submission, const store::Runs& runs,
                           const Revision& newest) const;

  // The same settings with only the visible tests, or only a student's own input. Null if that
  // leaves no valid test.
  std::shared_ptr<const Revision> ForTrial(const std::optional<std::string>& input) const;

  // Only for the thread that judges submissions. It remembers what each mistake does on the tests.
  mutable Diagnoser diagnoser;

 private:
  bool Hides(const std::string& input) const;

  std::vector<Input> test_inputs_;
  std::map<std::string, bool> is_shown_;  // By the digest of each test.
};

// A student's own input as a visible test. In another problem than the puzzle, its answer is empty.
v1::Case OwnTest(const std::string& input, v1::Rules rules);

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
