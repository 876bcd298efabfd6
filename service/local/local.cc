#include "service/local/local.h"

#include <absl/strings/str_cat.h>

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "proto/files/output_file.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/analysis/audit.h"
#include "service/analysis/generate.h"
#include "service/api/audit.h"
#include "service/api/judge_service.h"
#include "service/files/sent_files.h"
#include "service/input/case_file.h"
#include "service/judge/cores.h"
#include "service/judge/thread_pool.h"
#include "service/local/program.h"
#include "service/program/jury_solution.h"
#include "service/program/language.h"
#include "service/program/run_options.h"
#include "service/program/sources.h"
#include "service/rpc/call.h"
#include "service/rpc/host.h"
#include "service/runner/runner.h"
#include "service/runner/sandbox.h"
#include "service/runner/solution.h"
#include "service/server/backend.h"
#include "service/store/batches/store.h"
#include "service/store/sql/sqlite.h"

namespace blizzard::service {
namespace {

// A worker has two calls for each of up to 256 jobs.
constexpr int kMaxOwnCalls = 1024;

// The services in this process, with no port.
struct OwnServices {
  ~OwnServices() {
    if (backend)
      backend->store().WakeAll();  // Or a call that was cancelled would be slow to notice.
  }

  ThreadPool pool{Cores()};
  std::optional<Backend> backend;
  std::unique_ptr<Host> host;
};

absl::StatusOr<std::unique_ptr<store::Store>> OpenOwnStore(const std::string& path) {
  // Reading a whole file for damage would slow every command. Checksums still guard what is read.
  auto database =
      path.empty() ? store::OpenSqliteInMemory() : store::OpenSqlite(path, /*check=*/false);
  auto store = database.ok() ? store::Store::Open(*std::move(database),
                                                  {.max_waiting = std::numeric_limits<int>::max()})
                             : database.status();
  if (store.ok()) return store;
  return absl::Status(store.status().code(),
                      absl::StrCat("cannot use the database ", path.empty() ? "in memory" : path,
                                   ": ", store.status().message()));
}

absl::StatusOr<Connection> HostServices(const std::optional<std::string>& database) {
  const auto own = std::make_shared<OwnServices>();
  std::vector<Service> services = {JudgeService(own->pool, kMaxOwnCalls, {}, {.disk = true})};
  if (database) {
    ASSIGN_OR_RETURN(std::unique_ptr<store::Store> store, OpenOwnStore(*database));
    services = own->backend.emplace(std::move(store), own->pool)
                   .Services(kMaxOwnCalls, {}, {}, /*reads_disk=*/true);
    own->backend->StartWork();
  }
  ASSIGN_OR_RETURN(own->host, Host::Start("", std::move(services)));
  return Connection::InProcess(own->host->InProcessChannel(kMaxReportPartBytes), own);
}

absl::StatusOr<std::vector<JurySolution>> WrongPrograms(const AuditRun& run,
                                                        const v1::RunSettings& settings) {
  std::vector<JurySolution> programs;
  for (const std::string& path : run.wrong_sources) {
    const absl::StatusOr<Sources> sources = ReadProgram({.source = path}, settings);
    if (!sources.ok())
      return absl::InvalidArgumentError(
          absl::StrCat("--source ", path, ": ", sources.status().message()));
    JurySolution& program = programs.emplace_back(
        JurySolution{.name = path, .expectations = {{.required = JurySolution::kFailed}}});
    for (const auto& [name, text] : sources->files) *program.files->Add() = MakeFile(name, text);
  }
  return programs;
}

absl::Status AuditHere(const AuditRun& run, const ReportSink& sink) {
  const auto runner = [&run](const Settings& settings,
                             const TestSource& tests) -> absl::StatusOr<JuryRunner> {
    absl::StatusOr<std::optional<Sandbox>> sandbox = std::nullopt;
    if (!run.place.no_sandbox) sandbox = MakeSandbox(run.place, tests.files());
    JuryRunner jury;
    jury.open =
        [limits = settings.run, sandbox](
            const Files& files,
            std::optional<double> cpu_seconds) -> absl::StatusOr<std::unique_ptr<Solution>> {
      RETURN_IF_ERROR(sandbox.status());
      ASSIGN_OR_RETURN(const Sources sources, ProgramIn(files, Languages(limits)));
      auto options = RunOptions::From(limits, sources.language.name);
      if (!options.cpu_seconds) options.cpu_seconds = cpu_seconds;
      return Runner(options, *sandbox).FromSources(sources);
    };
    if (sandbox.ok()) {
      ASSIGN_OR_RETURN(jury.kit, KitFor(tests, settings, *sandbox));
    }
    return jury;
  };
  AuditPlace place = {.would_replace = HoldsOtherThan};
  if (run.runs_solutions) place.runner = runner;
  place.wrong_programs = [&run](const v1::RunSettings& settings) {
    return WrongPrograms(run, settings);
  };
  return AuditFiles(SentFiles::OnDisk(run.paths, run.report_file), run.request, place, sink);
}

}  // namespace

const LocalWork& ThisMachine() {
  static constexpr LocalWork kWork = {.host = HostServices,
                                      .start_worker = StartOwnWorker,
                                      .judge = JudgeSolution,
                                      .hunt = HuntFailure,
                                      .watch = WatchCase,
                                      .audit = AuditHere,
                                      .generate = Generate,
                                      .solve = SolveFile};
  return kWork;
}

}  // namespace blizzard::service
