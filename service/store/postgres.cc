// Writers run at READ COMMITTED and lock rows: a batch's row first, then its rows in the
// queue. A server that freezes with such a lock would hold up the others for ever, so its
// session is ended after five seconds, and it finds out when it wakes.

#include "service/store/postgres.h"

#include <absl/base/thread_annotations.h>
#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <libpq-fe.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include "service/base/status_macros.h"
#include "service/store/connection_pool.h"
#include "service/store/postgres_handle.h"

namespace blizzard::store {
namespace {

using std::chrono::steady_clock;

// The short time-out is for statements that do no real work, such as BEGIN.
constexpr std::chrono::seconds kShortTimeout(4);
constexpr std::chrono::seconds kLongTimeout(25);

// After a failure to connect, other callers fail at once for this long. Otherwise each would wait
// out a time-out of its own.
constexpr std::chrono::milliseconds kConnectPause(200);

// Every statement is written for an index. The planner would pass it over while a table
// is small, and keep that plan while the table grows.
constexpr std::string_view kSetUpSession = R"(
    SELECT current_setting('server_version_num')::integer, current_setting('server_encoding'),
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
  explicit PostgresConnection(ConnectionPool<PostgresHandle>& pool)
      : pool_(pool), handle_(pool.Acquire()) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only parameters could throw, and it passes none.
  ~PostgresConnection() override {
    if (handle_->in_transaction()) handle_->Run("ROLLBACK", {}, kShortTimeout).IgnoreError();
    if (was_blocked_) handle_->Run(kEndFrozenSessions, {}, kShortTimeout).IgnoreError();
    pool_.Release(std::move(handle_));
  }

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    absl::StatusOr<Rows> rows =
        handle_->Run(sql, parameters, sql.starts_with("BEGIN") ? kShortTimeout : kLongTimeout);
    was_blocked_ = !rows.ok() && handle_->timed_out_on_lock();
    return rows;
  }

  // A client cannot see the server's disk.
  absl::Status CheckRoom() override { return absl::OkStatus(); }

  PostgresHandle& handle() { return *handle_; }

 private:
  ConnectionPool<PostgresHandle>& pool_;
  std::unique_ptr<PostgresHandle> handle_;
  bool was_blocked_ = false;
};

absl::Status OpenSession(PostgresHandle& handle, const std::string& url) {
  RETURN_IF_ERROR(handle.Open(url));
  ASSIGN_OR_RETURN(const Rows facts, handle.Run(kSetUpSession, {}, kShortTimeout));
  if (facts[0][0].number < 150000) return NotAnswering("it is older than PostgreSQL 15");
  const std::string& encoding = facts[0][1].bytes;
  if (encoding == "UTF8" || encoding == "SQL_ASCII") return absl::OkStatus();
  return NotAnswering("its encoding is " + encoding + ", and batch ids need UTF8");
}

// A standby or a server with no free connection refuses now, but may accept later. libpq gives no
// SQLSTATE for a failure to connect, so this goes by the message.
bool IsTemporary(const absl::Status& refusal) {
  const auto signs = {"session is read-only", "too many clients", "too many connections",
                      "connection slots"};
  return std::ranges::any_of(
      signs, [&refusal](const char* sign) { return absl::StrContains(refusal.message(), sign); });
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
    auto connection =
        std::make_unique<PostgresConnection>(access == Access::kWrite ? writers_ : readers_);
    if (!connection->handle().IsAlive()) {
      RETURN_IF_ERROR(Reopen(connection->handle()));
    }
    return connection;
  }

  const Dialect& dialect() const override {
    static constexpr Dialect kDialect = {
        .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        .begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED",
        .for_update = " FOR UPDATE",
        .for_update_skip_locked = " FOR UPDATE SKIP LOCKED",
        .lock_schema = "SELECT pg_advisory_xact_lock(21611)",
        .list_tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
        .key_type = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        .blob_type = "BYTEA",
        .compresses_blobs = true};
    return kDialect;
  }

  bool exclusive() const override { return false; }

 private:
  absl::Status Reopen(PostgresHandle& handle) {
    std::unique_lock lock(mutex_);
    if (steady_clock::now() < pause_until_) return last_failure_;
    lock.unlock();
    absl::Status opened = OpenSession(handle, url_);
    if (opened.ok()) return opened;
    handle = PostgresHandle();
    lock.lock();
    pause_until_ = steady_clock::now() + kConnectPause;
    return last_failure_ = std::move(opened);
  }

  const std::string url_;
  ConnectionPool<PostgresHandle> writers_;
  ConnectionPool<PostgresHandle> readers_;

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
  if (!OpenSession(trial, url).ok() && PostgresHandle::Answers(url)) {
    // Once more, since it may only just have come up.
    if (const absl::Status opened = OpenSession(trial, url); !opened.ok() && !IsTemporary(opened)) {
      return absl::FailedPreconditionError(
          absl::StripPrefix(opened.message(), NotAnswering("").message()));
    }
  }
  return std::make_unique<Postgres>(url, connections);
}

}  // namespace blizzard::store
