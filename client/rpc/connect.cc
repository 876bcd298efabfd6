#include "client/rpc/connect.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <system_error>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/judge/cores.h"
#include "service/judge/judge_service.h"
#include "service/rpc/host.h"
#include "service/server/backend.h"
#include "service/store/sql/sqlite.h"

namespace blizzard::client {
namespace {

// A worker has two calls for each of up to 256 jobs.
constexpr int kMaxOwnCalls = 1024;

// The services in this process, with no port.
struct OwnServices {
  ~OwnServices() {
    if (backend)
      backend->store().WakeAll();  // Or a call that was cancelled would be slow to notice.
  }

  service::ThreadPool pool{service::Cores()};
  std::optional<service::Backend> backend;
  std::unique_ptr<service::Host> host;
};

// In memory if there is no path.
absl::StatusOr<std::unique_ptr<store::Store>> OpenOwnStore(const std::optional<std::string>& path,
                                                           Need need) {
  if (path && absl::StrContains(*path, "://")) {
    return absl::InvalidArgumentError(
        "--db takes a SQLite file; PostgreSQL needs a blizzard-server");
  }
  if (std::error_code error;
      path && need == Need::kExistingData && !std::filesystem::exists(*path, error)) {
    return absl::InvalidArgumentError("there is no database " + *path);
  }
  // Reading a whole file for damage would slow every command. Checksums still guard what is read.
  auto database = path ? store::OpenSqlite(*path, /*check=*/false) : store::OpenSqliteInMemory();
  auto store = database.ok() ? store::Store::Open(*std::move(database),
                                                  {.max_waiting = std::numeric_limits<int>::max()})
                             : database.status();
  if (store.ok()) return store;
  return absl::Status(store.status().code(),
                      absl::StrCat("cannot use the database ", path.value_or("in memory"), ": ",
                                   store.status().message()));
}

}  // namespace

absl::StatusOr<Connection> Connect(const ConnectionOptions& options, Need need, Console& console) {
  // --db overrides the variable, but not the flag.
  const char* const variable = std::getenv("BLIZZARD_SERVER");
  if (options.database && options.server && (variable == nullptr || *options.server != variable)) {
    return absl::InvalidArgumentError("give either --db or --server");
  }
  const bool stores = need == Need::kNewData || need == Need::kExistingData;
  if (!options.database && (options.server || stores)) {
    return Connection::Open(options, std::bind_front(&Console::Say, &console));
  }
  const auto own = std::make_shared<OwnServices>();
  std::vector<service::Service> services = {service::JudgeService(own->pool, 1)};
  if (options.database || need == Need::kGrading) {
    ASSIGN_OR_RETURN(std::unique_ptr<store::Store> store, OpenOwnStore(options.database, need));
    services = own->backend.emplace(std::move(store), own->pool).Services(kMaxOwnCalls);
    own->backend->StartWork();
  }
  ASSIGN_OR_RETURN(own->host, service::Host::Start("", std::move(services)));
  return Connection::InProcess(own->host->InProcessChannel(), own);
}

}  // namespace blizzard::client
