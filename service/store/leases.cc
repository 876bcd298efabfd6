#include "service/store/leases.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>

#include <limits>

namespace blizzard::store {

std::optional<Leases::Claimed> Leases::Claim(Transaction& transaction, absl::Duration duration,
                                             const std::string& owner, const std::string& condition,
                                             std::vector<Value> parameters) {
  std::unique_lock lock(mutex_);
  const std::string start = owner.empty() ? last_owner_ : owner;
  lock.unlock();
  parameters.insert(parameters.begin(), {start, absl::ToUnixMicros(transaction.now())});
  const auto first_free = [&](const char* comparison) {
    return transaction.SelectSkipLocked(
        absl::StrCat("SELECT ", table_.columns, " FROM ", table_.name, " WHERE owner ", comparison,
                     " ?1 AND leased_until <= ?2", condition, " ORDER BY owner, ", table_.order,
                     " LIMIT 1"),
        parameters);
  };
  Rows free = first_free(owner.empty() ? ">" : "=");
  if (free.empty() && owner.empty()) free = first_free("<=");
  if (free.empty()) return std::nullopt;
  const Row& row = free[0];
  lock.lock();
  if (owner.empty()) last_owner_ = row.String("owner");
  lock.unlock();

  const bool taken_over = row.Int64("lease") != 0;
  const int failures = row.Int("failures") + (taken_over ? 1 : 0);
  const auto token = absl::Uniform<int64_t>(absl::BitGen(), 1, std::numeric_limits<int64_t>::max());
  transaction.Run(absl::StrCat("UPDATE ", table_.name,
                               " SET lease = ?3, leased_until = ?4, failures = ?5 WHERE ",
                               table_.group, " = ?1 AND ", table_.number, " = ?2"),
                  {row.Int64(table_.group), row.Int64(table_.number), token,
                   absl::ToUnixMicros(transaction.now() + duration), failures});
  return Claimed{row, token, failures, taken_over};
}

}  // namespace blizzard::store
