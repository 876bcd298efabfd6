#include "service/store/sql/postgres_handle.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <iterator>

#include "proto/support/status_macros.h"

namespace blizzard::store {
namespace {

// From PostgreSQL's catalogue.
constexpr Oid kByteaType = 17;
constexpr Oid kInt8Type = 20;
constexpr Oid kInt4Type = 23;
constexpr Oid kTextType = 25;
constexpr int kBinaryFormat = 1;

// Calls PQconnectStartParams or its like. The URL overrides what comes before it.
template <typename Function>
auto WithSettings(Function function, const std::string& url) {
  const auto keys = std::to_array<const char*>({"connect_timeout", "target_session_attrs", "dbname",
                                                "client_encoding", "application_name", nullptr});
  const auto values = std::to_array<const char*>(
      {"4", "read-write", url.c_str(), "UTF8", "blizzard-server", nullptr});
  return function(keys.data(), values.data(), /*expand_dbname=*/1);
}

// libpq takes these settings only on a connection that exists, but they must hold while it is being
// made. So it is begun, and then made anew.
pg_conn* Connect(const std::string& url, PGVerbosity verbosity) {
  pg_conn* const connection = WithSettings(PQconnectStartParams, url);
  PQsetErrorVerbosity(connection, verbosity);
  // libpq would print these among the log's lines.
  PQsetNoticeProcessor(connection, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  if (PQstatus(connection) != CONNECTION_BAD) PQreset(connection);
  return connection;
}

std::string OneLine(const char* message) {
  std::string text = absl::StrReplaceAll(message, {{"\n", " "}, {"\t", " "}});
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

// Parameters as libpq takes them. They point into `values`.
struct BinaryParameters {
  explicit BinaryParameters(std::span<const Value> values) : formats(values.size(), kBinaryFormat) {
    numbers.reserve(values.size());
    for (const Value& value : values) {
      if (const auto* number = std::get_if<int64_t>(&value)) {
        const uint64_t& big_endian = numbers.emplace_back(htobe64(*number));
        Add(kInt8Type, {reinterpret_cast<const char*>(&big_endian), sizeof(big_endian)});
      } else if (const auto* blob = std::get_if<Blob>(&value)) {
        Add(kByteaType, blob->bytes);
      } else {
        Add(kTextType, std::get<std::string_view>(value));
      }
    }
  }

  void Add(Oid type, std::string_view bytes) {
    types.push_back(type);
    starts.push_back(bytes.empty() ? "" : bytes.data());  // A null pointer would send NULL.
    sizes.push_back(static_cast<int>(bytes.size()));
  }

  std::vector<int> formats;
  std::vector<uint64_t> numbers;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> sizes;
};

Row::Field FieldOf(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  const Oid type = PQftype(result, column);
  if (type != kInt4Type && type != kInt8Type) return std::string(bytes);
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return type == kInt4Type ? static_cast<int32_t>(number) : static_cast<int64_t>(number);
}

Rows RowsOf(const PGresult* result) {
  const auto columns = std::make_shared<Row::Columns>();
  for (int j = 0; j < PQnfields(result); ++j) columns->names.emplace_back(PQfname(result, j));
  Rows rows;
  for (int i = 0; i < PQntuples(result); ++i) {
    std::vector<Row::Field> fields(columns->names.size());
    for (int j = 0; j < std::ssize(fields); ++j) fields[j] = FieldOf(result, i, j);
    rows.emplace_back(columns, std::move(fields));
  }
  return rows;
}

// By SQLSTATE, whose first two characters are its class.
absl::Status ErrorOf(std::string_view state, const std::string& why) {
  if (state == "53100") return FullDisk();
  if (state == "XX001" || state == "XX002") return Damaged(why);
  constexpr auto kRetryable =
      std::to_array<std::string_view>({"08", "25", "40", "53", "55", "57", "58"});
  return std::ranges::count(kRetryable, state.substr(0, 2)) > 0 ? NotAnswering(why) : Refused(why);
}

}  // namespace

void PostgresHandle::Finish::operator()(pg_conn* connection) const { PQfinish(connection); }

absl::Status PostgresHandle::Open(const std::string& url) {
  statement_names_.clear();
  connection_.reset(Connect(url, PQERRORS_DEFAULT));
  if (PQstatus(connection_.get()) != CONNECTION_OK || PQsetnonblocking(connection_.get(), 1) != 0) {
    return Disconnect();
  }
  return absl::OkStatus();
}

// Messages come in the server's language, so this goes by SQLSTATE. libpq gives that for a failure
// to connect only within the message.
bool PostgresHandle::IsRefusedForGood(const std::string& url) {
  if (WithSettings(PQpingParams, url) == PQPING_NO_ATTEMPT) return true;
  const std::unique_ptr<pg_conn, Finish> trial(Connect(url, PQERRORS_SQLSTATE));
  if (PQstatus(trial.get()) == CONNECTION_OK) return false;
  // The classes are: a bad value, bad credentials, no such database, and no right or no such name.
  const auto is_lasting = [message =
                               std::string_view(PQerrorMessage(trial.get()))](const char* mark) {
    return message.find(mark) != std::string_view::npos;
  };
  return PQconnectionNeedsPassword(trial.get()) != 0 ||
         std::ranges::any_of(std::array{":  22", ":  28", ":  3D", ":  42"}, is_lasting);
}

bool PostgresHandle::IsAlive() {
  // Anything to read on an idle connection means that the server is closing it.
  pollfd socket = {.fd = PQsocket(connection_.get()), .events = POLLIN};
  if (poll(&socket, 1, 0) != 0 || PQtransactionStatus(connection_.get()) != PQTRANS_IDLE) {
    connection_.reset();
  }
  return connection_ != nullptr;
}

bool PostgresHandle::in_transaction() const {
  return connection_ != nullptr && PQtransactionStatus(connection_.get()) != PQTRANS_IDLE;
}

absl::StatusOr<Rows> PostgresHandle::Run(std::string_view sql, std::span<const Value> parameters,
                                         std::chrono::seconds timeout) {
  if (connection_ == nullptr) return NotAnswering("the connection was lost");
  const Deadline deadline = std::chrono::steady_clock::now() + timeout;
  const BinaryParameters binary(parameters);
  const int count = static_cast<int>(parameters.size());
  auto known = statement_names_.find(sql);
  if (known == statement_names_.end()) {
    const std::string name = 's' + std::to_string(statement_names_.size());
    std::string text(sql);
    std::ranges::replace(text, '?', '$');
    if (PQsendPrepare(connection_.get(), name.c_str(), text.c_str(), count, binary.types.data()) ==
        0) {
      return Disconnect();
    }
    RETURN_IF_ERROR(Receive(deadline).status());
    known = statement_names_.emplace(sql, name).first;
  }
  if (PQsendQueryPrepared(connection_.get(), known->second.c_str(), count, binary.starts.data(),
                          binary.sizes.data(), binary.formats.data(), kBinaryFormat) == 0) {
    return Disconnect();
  }
  return Receive(deadline);
}

absl::StatusOr<std::vector<std::string>> PostgresHandle::AwaitNotifications(
    std::chrono::milliseconds limit) {
  std::vector<std::string> payloads;
  for (const bool waited : {false, true}) {
    while (PGnotify* const notification = PQnotifies(connection_.get())) {
      payloads.emplace_back(notification->extra);
      PQfreemem(notification);
    }
    if (waited || !payloads.empty()) break;
    pollfd socket = {.fd = PQsocket(connection_.get()), .events = POLLIN};
    poll(&socket, 1, static_cast<int>(limit.count()));
    if (PQconsumeInput(connection_.get()) == 0) return Disconnect();
  }
  return payloads;
}

absl::StatusOr<Rows> PostgresHandle::Receive(Deadline deadline) {
  absl::StatusOr<Rows> reply = Rows();
  while (true) {
    RETURN_IF_ERROR(AwaitResult(deadline));
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQgetResult(connection_.get()),
                                                                PQclear);
    if (result == nullptr) return reply;
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK) {
      reply = RowsOf(result.get());
      continue;
    }
    const char* const state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    const char* const why = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
    if (state == nullptr || why == nullptr) return Disconnect(PQresultErrorMessage(result.get()));
    // The server has become a standby. A new connection looks for the primary.
    if (std::string_view(state) == "25006") return Disconnect(why);
    timed_out_on_lock_ = std::string_view(state) == "55P03";
    reply = ErrorOf(state, why);
  }
}

absl::Status PostgresHandle::AwaitResult(Deadline deadline) {
  while (true) {
    const int unsent = PQflush(connection_.get());
    if (unsent < 0) return Disconnect();
    if (unsent == 0 && PQisBusy(connection_.get()) == 0) return absl::OkStatus();
    pollfd socket = {.fd = PQsocket(connection_.get()), .events = POLLIN};
    if (unsent > 0) socket.events |= POLLOUT;
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    const int ready = poll(&socket, 1, std::max(0, static_cast<int>(left.count())));
    if (ready == 0 || (ready < 0 && errno != EINTR)) return Disconnect("no reply came in time");
    if (PQconsumeInput(connection_.get()) == 0) return Disconnect();
  }
}

absl::Status PostgresHandle::Disconnect(const char* why) {
  absl::Status lost =
      NotAnswering(OneLine(why != nullptr ? why : PQerrorMessage(connection_.get())));
  connection_.reset();
  return lost;
}

}  // namespace blizzard::store
