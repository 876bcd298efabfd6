// What workers have made, stored under what identifies it: a program's runs and its builds.

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/worker_service.pb.h"
#include "proto/support/status_macros.h"
#include "service/store/disk_use.h"
#include "service/store/grading/grading_store.h"
#include "service/store/grading/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {

// The column `program` holds the name of the run set too, after the program's.

absl::Status GradingStore::AddRuns(const JobLease& lease, const std::string& program,
                                   const std::string& run_set, const Runs& runs) {
  const std::string name = program + run_set;
  std::deque<std::string> records;
  std::vector<Value> values;
  for (const auto& [input, attempt] : runs) {
    records.push_back(
        Seal({lease.assignment, RowChecksum({}, name + input)}, attempt.SerializeAsString()));
    values.insert(values.end(), {lease.assignment, name, input, Blob{records.back()}});
  }
  return store_.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(LeasedRow(transaction, lease, "", /*lock=*/true).status());
    transaction.InsertRows("INSERT INTO runs (assignment, program, input, record)", 4, values,
                           "ON CONFLICT DO NOTHING");
    transaction.Run(
        "INSERT INTO run_sets (assignment, program, run_set) VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO NOTHING",
        {lease.assignment, program, run_set});
    transaction.Run("UPDATE jobs SET run_set = ?3 WHERE assignment = ?1 AND submission = ?2",
                    {lease.assignment, lease.submission, run_set});
    return absl::OkStatus();
  });
}

absl::StatusOr<Runs> GradingStore::LoadRuns(AssignmentKey key, const std::string& program,
                                            const std::string& run_set) {
  const std::string name = program + run_set;
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Runs> {
    Runs runs;
    for (const Row& row :
         transaction.Run("SELECT input, record FROM runs WHERE assignment = ?1 AND program = ?2",
                         {key, name})) {
      runs[row.String("input")] =
          UnsealAs<v1::Attempt>(transaction, {key, RowChecksum({}, name + row.String("input"))},
                                row.String("record"), "a run");
    }
    return runs;
  });
}

absl::StatusOr<std::vector<std::string>> GradingStore::ListRunSets(AssignmentKey key,
                                                                   const std::string& program) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<std::string>> {
    std::vector<std::string> names;
    for (const Row& row : transaction.Run(
             "SELECT run_set FROM run_sets WHERE assignment = ?1 AND program = ?2 ORDER BY run_set",
             {key, program})) {
      names.push_back(row.String("run_set"));
    }
    return names;
  });
}

absl::Status GradingStore::AddBuild(const Job& job, const std::string& toolchain,
                                    const Files& files) {
  // Far more than the build, so that builds never take the room that results need.
  constexpr int64_t kRoomToSpare = 256 << 20;
  const std::string& program = job.hand_in.program_digest();
  v1::GetBuildResponse build;
  *build.mutable_files() = files;
  const std::string record =
      Seal({job.lease.assignment, RowChecksum({}, program + toolchain)}, build.SerializeAsString());
  return store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row,
                     AssignmentRow::Find(transaction, job.lease.assignment));
    RETURN_IF_ERROR(LeasedRow(transaction, job.lease, "", /*lock=*/true).status());
    // Nor may they take the room that the student's later hand-ins need.
    const v1::DiskUse use = StudentsUse(transaction, store_.quotas(), row, job.hand_in.student());
    if (use.bytes() + std::ssize(record) > use.quota() / 4 ||
        !RequireRoom(transaction, kRoomToSpare).ok() ||
        !CheckOwnersQuota(transaction, store_.quotas(), job.owner, kRoomToSpare).ok())
      return absl::OkStatus();
    const Rows added = transaction.Run(
        "INSERT INTO builds (assignment, program, toolchain, record) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO NOTHING RETURNING 1",
        {job.lease.assignment, program, toolchain, Blob{record}});
    if (!added.empty())
      ChargeSubmission(transaction, row.key, job.lease.submission, job.owner, std::ssize(record));
    return absl::OkStatus();
  });
}

absl::StatusOr<Files> GradingStore::LoadBuild(const Job& job, const std::string& toolchain) {
  const std::string& program = job.hand_in.program_digest();
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Files> {
    const Rows rows = transaction.Run(
        "SELECT record FROM builds WHERE assignment = ?1 AND program = ?2 AND toolchain = ?3",
        {job.lease.assignment, program, toolchain});
    if (rows.empty()) return Files();
    const auto build = UnsealMessage<v1::GetBuildResponse>(
        {job.lease.assignment, RowChecksum({}, program + toolchain)}, rows[0].String("record"));
    return build ? build->files() : Files();
  });
}

}  // namespace blizzard::store
