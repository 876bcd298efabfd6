// What workers have made, stored under what identifies it: a program's runs and its builds.

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/worker_service.pb.h"
#include "service/base/status_macros.h"
#include "service/store/checksum.h"
#include "service/store/grading_store.h"
#include "service/store/job_row.h"

namespace blizzard::store {

absl::Status GradingStore::AddRuns(const JobLease& lease, const std::string& program,
                                   const Runs& runs) {
  std::deque<std::string> records;
  std::vector<Value> values;
  for (const auto& [input, run] : runs) {
    records.push_back(Seal({lease.assignment, RowChecksum({}, program + input)},
                           run.attempt.SerializeAsString()));
    values.insert(values.end(),
                  {lease.assignment, program, input, run.disturbed, Blob{records.back()}});
  }
  return store_.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(LeasedRow(transaction, lease, "", /*lock=*/true).status());
    transaction.InsertRows(
        "INSERT INTO runs (assignment, program, input, disturbed, record)", 5, values,
        "ON CONFLICT (assignment, program, input) DO UPDATE "
        "SET disturbed = excluded.disturbed, record = excluded.record "
        "WHERE runs.disturbed > 0 AND excluded.disturbed NOT BETWEEN 1 AND runs.disturbed");
    return absl::OkStatus();
  });
}

absl::StatusOr<Runs> GradingStore::LoadRuns(AssignmentKey key, const std::string& program) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Runs> {
    Runs runs;
    for (const Row& row : transaction.Run(
             "SELECT input, disturbed, record FROM runs WHERE assignment = ?1 AND program = ?2",
             {key, program})) {
      runs[row[0].bytes] = {
          UnsealAs<v1::Attempt>(transaction, {key, RowChecksum({}, program + row[0].bytes)},
                                row[2].bytes, "a run"),
          row[1].number};
    }
    return runs;
  });
}

absl::Status GradingStore::AddBuild(const Job& job, const std::string& toolchain,
                                    const Files& files) {
  // Far more than the build, so that builds never take the room that results need.
  constexpr int64_t kRoomToSpare = 256 << 20;
  const std::string& program = job.submission.program_digest();
  v1::GetBuildResponse build;
  *build.mutable_files() = files;
  const std::string record =
      Seal({job.lease.assignment, RowChecksum({}, program + toolchain)}, build.SerializeAsString());
  return store_.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(LeasedRow(transaction, job.lease, "", /*lock=*/true).status());
    if (!RequireRoom(transaction, kRoomToSpare).ok()) return absl::OkStatus();
    transaction.Run(
        "INSERT INTO builds (assignment, program, toolchain, record) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO NOTHING",
        {job.lease.assignment, program, toolchain, Blob{record}});
    return absl::OkStatus();
  });
}

absl::StatusOr<Files> GradingStore::LoadBuild(const Job& job, const std::string& toolchain) {
  const std::string& program = job.submission.program_digest();
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Files> {
    const Rows rows = transaction.Run(
        "SELECT record FROM builds WHERE assignment = ?1 AND program = ?2 AND toolchain = ?3",
        {job.lease.assignment, program, toolchain});
    if (rows.empty()) return Files();
    const std::optional<std::string_view> bytes =
        Unseal({job.lease.assignment, RowChecksum({}, program + toolchain)}, rows[0][0].bytes);
    v1::GetBuildResponse build;
    const bool whole =
        bytes && build.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()));
    return whole ? build.files() : Files();
  });
}

}  // namespace blizzard::store
