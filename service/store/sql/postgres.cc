// Writers run at READ COMMITTED and lock rows: a batch's row first, then its rows in the
// queue. A server that freezes with such a lock would hold up the others for ever, so its
// session is ended after five seconds, and it finds out when it wakes.

#include "service/store/sql/postgres.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <libpq-fe.h>

#include <atomic>
#include <map>

#include "proto/support/status_macros.h"
#include "service/store/sql/postgres_handle.h"

namespace blizzard::store {
namespace {

using std::chrono::steady_clock;

// The short time-out is for statements that do no real work, such as BEGIN.
constexpr std::chrono::seconds kShortTimeout(4);
constexpr std::chrono::seconds kLongTimeout(25);

// After a failure to connect, other callers fail at once for this long. Otherwise each would wait
// out a time-out of its own.
constexpr std::chrono::milliseconds kConnectPause(200);

constexpr std::chrono::seconds kListenInterval(2);

// For this long after finding the disk full, a server vacuums after its own deletions, and now and
// then for those of other replicas.
constexpr std::chrono::minutes kFullDiskMemory(10);
constexpr std::chrono::seconds kVacuumInterval(10);

constexpr std::string_view kVacuum =
    "VACUUM chunks, cases, queue, batches, batch_terms, assignments, revisions, tests, students, "
    "submissions, requests, sources, results, runs, run_sets, builds, jobs, failed_jobs, "
    "events, links, trials, test_files, uploads, upload_pieces, reserve";

// Even a vacuum needs a few new pages. So one table holds 1 MiB, to be given up on a full disk.
constexpr std::string_view kTakeBallast =
    "INSERT INTO reserve SELECT generate_series(1, 2800) WHERE NOT EXISTS (SELECT 1 FROM reserve)";
constexpr std::string_view kDropBallast = "TRUNCATE reserve";

// Every statement is written for an index. The planner would pass it over while a table
// is small, and keep that plan while the table grows.
constexpr std::string_view kSetUpSession = R"(
    SELECT current_setting('server_version_num')::integer AS version,
           current_setting('server_encoding') AS encoding,
           set_config('idle_in_transaction_session_timeout', '5s', false),
           set_config('lock_timeout', '6s', false),
           set_config('statement_timeout', '20s', false),
           set_config('synchronous_commit',
                      COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), false),
           set_config('enable_seqscan', 'off', false),
           set_config('enable_bitmapscan', 'off', false),
           set_config('enable_sort', 'off', false),
           set_config('jit', 'off', false))";

// No time-out of PostgreSQL 15 ends a session that froze in the middle of a statement, as
// when it does not read a long reply. So whoever has waited in vain for a lock does it.
constexpr std::string_view kEndFrozenSessions = R"(
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user
      AND application_name = current_setting('application_name')
      AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
      AND state_change < clock_timestamp() - interval '5 seconds')";

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(ConnectionPool<PostgresHandle>& pool, Access access,
                     std::atomic<steady_clock::time_point>& full_until)
      : pool_(pool), access_(access), full_until_(full_until), handle_(pool.Acquire()) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
  ~PostgresConnection() override {
    if (handle_->in_transaction()) handle_->Run("ROLLBACK", {}, kShortTimeout).IgnoreError();
    if (was_blocked_) handle_->Run(kEndFrozenSessions, {}, kShortTimeout).IgnoreError();
    if (met_full_disk_ && access_ == Access::kWriteUsingReserve) {
      handle_->Run(kDropBallast, {}, kShortTimeout).IgnoreError();
    }
    pool_.Release(std::move(handle_));
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    absl::StatusOr<Rows> rows =
        handle_->Run(sql, parameters, sql.starts_with("BEGIN") ? kShortTimeout : kLongTimeout);
    was_blocked_ = !rows.ok() && handle_->timed_out_on_lock();
    met_full_disk_ = absl::IsResourceExhausted(rows.status());
    if (met_full_disk_) full_until_ = steady_clock::now() + kFullDiskMemory;
    return rows;
  }

  // A client cannot see the server's disk.
  absl::StatusOr<std::optional<int64_t>> Room() override { return std::nullopt; }

  PostgresHandle& handle() { return *handle_; }

 private:
  ConnectionPool<PostgresHandle>& pool_;
  const Access access_;
  std::atomic<steady_clock::time_point>& full_until_;
  std::unique_ptr<PostgresHandle> handle_;
  bool was_blocked_ = false;
  bool met_full_disk_ = false;
};

// FAILED_PRECONDITION for a database that will never do, and otherwise as PostgresHandle::Open.
absl::Status OpenSession(PostgresHandle& handle, const std::string& url) {
  RETURN_IF_ERROR(handle.Open(url));
  ASSIGN_OR_RETURN(const Rows facts, handle.Run(kSetUpSession, {}, kShortTimeout));
  if (facts[0].Int64("version") < 150000)
    return absl::FailedPreconditionError("it is older than PostgreSQL 15");
  const std::string& encoding = facts[0].String("encoding");
  if (encoding == "UTF8" || encoding == "SQL_ASCII") return absl::OkStatus();
  return absl::FailedPreconditionError("its encoding is " + encoding + ", and batch ids need UTF8");
}

// Readers have connections of their own, so that writers who wait for a lock cannot
// take them all.
class Postgres final : public Database {
 public:
  Postgres(std::string url, int connections) : url_(std::move(url)) {
    for (int i = 0; i < connections; ++i) {
      (i % 2 == 0 ? writers_ : readers_).Release(std::make_unique<PostgresHandle>());
    }
  }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(Access access) override {
    auto connection = std::make_unique<PostgresConnection>(
        access == Access::kRead ? readers_ : writers_, access, full_until_);
    if (!connection->handle().IsAlive()) {
      RETURN_IF_ERROR(Reopen(connection->handle()));
    }
    return connection;
  }

  absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                  const std::stop_token& /*stop*/) override {
    const bool was_listening = listener_.is_open();
    if (!was_listening) RETURN_IF_ERROR(Reopen(listener_));
    // Repeating it shows whether the connection is still alive.
    if (!was_listening || steady_clock::now() >= listen_again_at_) {
      const absl::Status listening = listener_.Run("LISTEN blizzard", {}, kShortTimeout).status();
      if (!listening.ok()) listener_ = PostgresHandle();
      RETURN_IF_ERROR(listening);
      listen_again_at_ = steady_clock::now() + kListenInterval;
    }
    if (!was_listening) return std::vector<std::string>{kAllTopics};
    return listener_.AwaitNotifications(limit);
  }

  // Deleted rows take up their space until a vacuum, and PostgreSQL's own may be minutes away.
  absl::StatusOr<bool> Shrink(bool purged) override {
    const steady_clock::time_point now = steady_clock::now();
    if (now < full_until_.load() && (purged || now >= vacuum_again_at_.load())) {
      vacuum_again_at_ = now + kVacuumInterval;
      ballast_tried_ = false;
      absl::Status vacuumed = RunAlone(kVacuum, Access::kWriteUsingReserve);
      if (absl::IsResourceExhausted(vacuumed)) vacuumed = RunAlone(kVacuum, Access::kWrite);
      RETURN_IF_ERROR(vacuumed);
    }
    if (!ballast_tried_.exchange(true)) RunAlone(kTakeBallast, Access::kWrite).IgnoreError();
    return false;
  }

  const Dialect& dialect() const override {
    static constexpr Dialect kDialect = {
        .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        .begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED",
        .for_update = " FOR UPDATE",
        .for_update_skip_locked = " FOR UPDATE SKIP LOCKED",
        .lock_schema = "SELECT pg_advisory_xact_lock(21611)",
        .notify = "SELECT pg_notify('blizzard', ?1)",
        .list_tables =
            "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()",
        .key_type = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        .blob_type = "BYTEA",
        .name_contains = "position(?5 IN name) > 0",
        .compresses_blobs = true};
    return kDialect;
  }

  bool exclusive() const override { return false; }

 private:
  // Outside any transaction.
  absl::Status RunAlone(std::string_view sql, Access access) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Connection> connection, Connect(access));
    return connection->Run(sql, {}).status();
  }

  absl::Status Reopen(PostgresHandle& handle) {
    std::unique_lock lock(mutex_);
    if (steady_clock::now() < pause_until_) return last_failure_;
    lock.unlock();
    absl::Status opened = OpenSession(handle, url_);
    if (opened.ok()) return opened;
    if (!absl::IsUnavailable(opened)) opened = NotAnswering(std::string(opened.message()));
    handle = PostgresHandle();
    lock.lock();
    pause_until_ = steady_clock::now() + kConnectPause;
    return last_failure_ = std::move(opened);
  }

  const std::string url_;
  ConnectionPool<PostgresHandle> writers_;
  ConnectionPool<PostgresHandle> readers_;
  std::atomic<steady_clock::time_point> full_until_;
  std::atomic<steady_clock::time_point> vacuum_again_at_;
  std::atomic<bool> ballast_tried_ = false;  // Since the start, or the last vacuum.

  // These two belong to the thread that listens.
  PostgresHandle listener_;
  steady_clock::time_point listen_again_at_;

  std::mutex mutex_;
  steady_clock::time_point pause_until_ ABSL_GUARDED_BY(mutex_);
  absl::Status last_failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::string> DescribePostgresUrl(const std::string& url) {
  const auto malformed = [] {
    return absl::InvalidArgumentError(
        "the database URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME?KEY=VALUE, "
        "or has an unknown KEY; within a part, write % @ / ? & as %25 %40 %2F %3F %26");
  };
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) return malformed();
  const size_t last_at = url.rfind('@');
  if (last_at != std::string::npos && url.find_first_of("@/?", url.find("//") + 2) != last_at) {
    return malformed();
  }
  PQconninfoOption* const options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr) return malformed();
  const absl::Cleanup free_options = [options] { PQconninfoFree(options); };
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options; option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parts[option->keyword] = option->val;
  }
  const std::string& port = parts["port"];
  if (port.find_first_not_of("0123456789,") != std::string::npos) return malformed();
  return absl::StrCat("postgresql://", parts["host"], port.empty() ? "" : ":", port, "/",
                      parts["dbname"]);
}

absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url, int connections) {
  PostgresHandle trial;
  const absl::Status opened = OpenSession(trial, url);
  if (absl::IsFailedPrecondition(opened) ||
      (!opened.ok() && PostgresHandle::IsRefusedForGood(url))) {
    return absl::FailedPreconditionError(
        absl::StripPrefix(opened.message(), NotAnswering("").message()));
  }
  return std::make_unique<Postgres>(url, connections);
}

}  // namespace blizzard::store
