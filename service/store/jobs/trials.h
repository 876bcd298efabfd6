#ifndef BLIZZARD_SERVICE_STORE_JOBS_TRIALS_H_
#define BLIZZARD_SERVICE_STORE_JOBS_TRIALS_H_

#include <optional>
#include <string>

#include "service/marks/facts.pb.h"
#include "service/store/grading/grading_store.h"
#include "service/store/jobs/hunts.h"
#include "service/store/sql/transaction.h"

// A trial is a program that a student runs without handing it in. Each student has one row in
// `trials` for an assignment, with a negative number. Its job has that in place of a submission's
// number, and so takes turns with the student's other jobs. No mark or count knows of it, and its
// runs are deleted when it ends.
namespace blizzard::store {

inline bool IsTrial(int64_t job_number) { return job_number < 0 && !IsHunt(job_number); }

// What its runs are stored under. No program's id starts like this.
inline std::string ProgramOfTrial(int number) { return "trial" + std::to_string(number) + ':'; }

// Nothing if it is missing or damaged.
std::optional<marks::Trial> ReadTrial(Transaction& transaction, AssignmentKey key, int number);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_JOBS_TRIALS_H_
