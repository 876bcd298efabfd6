#ifndef BLIZZARD_SERVICE_JOBS_HELD_JOB_H_
#define BLIZZARD_SERVICE_JOBS_HELD_JOB_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "service/grading/revision.h"

// A program's runs are stored in *run sets*: one for each toolchain, and new ones after a
// rejudging. A failure to compile has a set of its own. A result is made from a single set, so it
// never mixes two builds, and no test inherits another's compile error.
namespace blizzard::service {

// A job that a server or a worker has leased, with its program as the lease's revision has it.
class HeldJob {
 public:
  struct RunSet {
    std::string name;
    std::string toolchain;
    store::Runs runs;
  };

  // Both references must outlive it.
  static absl::StatusOr<HeldJob> Load(store::JobQueue& jobs, RevisionCache& revisions,
                                      store::Job job);

  const store::Job& job() const { return job_; }
  const store::JobContext& context() const { return context_; }
  // For a trial, it has only what that runs on. For a hunt, it is that of the mark.
  const Revision& revision() const { return *revision_; }

  // Identifies the source, the commands and the limits.
  const std::string& program() const { return program_; }

  // Null if the files make no program.
  const Language* language() const;

  // What a worker must have to hunt for why this job's program has `outcome`, which is from `runs`.
  // Empty if no hunt is due.
  std::string HuntLanguage(const marks::Outcome& outcome, const store::Runs& runs) const;

  // For the job of a hunt: the same, by the submission's last outcome; and its end.
  absl::StatusOr<std::string> HuntLanguage() const;
  absl::Status EndHunt(const v1::Diagnosis& found);

  // A stored set that has all the runs which the job needs, if there is one.
  absl::StatusOr<std::optional<RunSet>> FindCompleteRuns() const;

  // The rest is for the worker that holds the lease, and has this toolchain.

  // The places in Revision::Inputs of those that it has yet to run.
  absl::StatusOr<std::vector<int>> InputsToRun(const std::string& toolchain) const;

  // Either all of `runs` are compile errors, or none is.
  absl::Status AddRuns(const std::string& toolchain, bool compiles, const store::Runs& runs);

  // Whether some toolchain has built this program with this command since the last rejudging. A
  // compile error then says more about the machine than about the program.
  absl::StatusOr<bool> HasCompiledBefore() const;

  // What its builds are stored under, given the worker's own key.
  std::string BuildKey(const std::string& toolchain_key) const;

 private:
  HeldJob(store::JobQueue& jobs, RevisionCache& revisions) : jobs_(&jobs), revisions_(&revisions) {}

  std::string RunSetName(const std::string& toolchain, bool compiles) const;

  store::JobQueue* jobs_;
  RevisionCache* revisions_;
  store::Job job_;
  store::JobContext context_;
  std::shared_ptr<const Revision> revision_;
  std::string program_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JOBS_HELD_JOB_H_
