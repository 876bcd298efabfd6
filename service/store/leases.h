#ifndef BLIZZARD_SERVICE_STORE_LEASES_H_
#define BLIZZARD_SERVICE_STORE_LEASES_H_

#include <absl/base/thread_annotations.h>
#include <absl/time/time.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "service/store/sql/transaction.h"

namespace blizzard::store {

// Hands out the rows of a queue's table, whether they are chunks of cases or grading jobs.
//
// A row is free once its `leased_until` has passed. Claiming it sets that time, and puts a random
// token in `lease`. The holder ends the lease by deleting the row, or by setting both to 0. A lease
// that has run out holds until it is taken over, which adds one to the row's `failures`.
//
// Owners take turns, row by row: each server goes round them in the order of their names.
class Leases {
 public:
  struct Table {
    const char* name;
    const char* group;  // These two columns are its key.
    const char* number;
    const char* order;    // Of one owner's rows.
    const char* columns;  // What a claim reads, with the key, `owner`, `lease` and `failures`.
  };

  struct Claimed {
    Row row;  // As it was before the claim.
    int64_t token;
    int failures;
    bool taken_over;
  };

  explicit Leases(const Table& table) : table_(table) {}

  // Leases the next free row of `owner`, or of any owner if that is empty. `condition` is empty or
  // starts with " AND". It has the time in ?2, and `parameters` from ?3 on. Thread-safe.
  std::optional<Claimed> Claim(Transaction& transaction, absl::Duration duration,
                               const std::string& owner = "", const std::string& condition = "",
                               std::vector<Value> parameters = {});

 private:
  const Table table_;
  std::mutex mutex_;
  std::string last_owner_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_LEASES_H_
