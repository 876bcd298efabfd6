#ifndef BLIZZARD_SERVICE_STORE_SUBMISSION_ROW_H_
#define BLIZZARD_SERVICE_STORE_SUBMISSION_ROW_H_

#include <absl/time/time.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "service/store/assignment_row.h"

// Reading the `submissions` and `results` tables.
//
// Both have two indices that start alike. As in results.cc, each search is a range in an order that
// only the right one can give, or PostgreSQL might walk the other.
namespace blizzard::store {

// A sealed record of either table. Damage fails the transaction.
v1::Submission UnsealSubmission(Transaction& transaction, AssignmentKey key, int64_t number,
                                const std::string& record);

// The submission as it was queued. It must exist.
v1::Submission QueuedSubmission(Transaction& transaction, AssignmentKey key, int64_t number);

// Its newest result under a revision up to `revision`, if there is one.
std::optional<v1::Submission> NewestResult(Transaction& transaction, AssignmentKey key,
                                           int64_t number,
                                           int revision = std::numeric_limits<int>::max());

// The submission as callers see it at `now`: its newest result, and the state of its job.
v1::Submission CurrentSubmission(Transaction& transaction, AssignmentKey key, int64_t number,
                                 absl::Time now);

// Adds a submission to the page. False, with `more` set instead, if the page is full.
bool AddToPage(v1::Submission submission, int limit, size_t& bytes, SubmissionPage& page);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SUBMISSION_ROW_H_
