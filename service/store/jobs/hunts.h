#ifndef BLIZZARD_SERVICE_STORE_JOBS_HUNTS_H_
#define BLIZZARD_SERVICE_STORE_JOBS_HUNTS_H_

#include <cstdint>
#include <string>

#include "service/store/grading/assignment_row.h"
#include "service/store/sql/transaction.h"

// A hunt finds out why a submission fails, for its feedback, once it has its mark. Its job has a
// number below those of all trials, so no mark or count knows of it. It has the last turn, and
// gives way to any other job. What it finds is stored among the program's runs.
namespace blizzard::store {

// Submission N's hunt is the job kHuntJobs - N.
inline constexpr int kHuntJobs = -(1 << 30);

inline bool IsHunt(int64_t job_number) { return job_number < kHuntJobs; }

// For a statement on `jobs`.
inline std::string IsNoHunt(const std::string& table = "jobs") {
  return table + ".submission > " + std::to_string(kHuntJobs);
}

// What a worker must have among its languages to take a hunt.
inline std::string ForHunts(const std::string& language) { return language + "/hunt"; }

// Replaces any that the submission has. `language` is from ForHunts.
void QueueHunt(Transaction& transaction, const AssignmentRow& row, const std::string& student,
               int submission, const std::string& language, const std::string& queue);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_JOBS_HUNTS_H_
