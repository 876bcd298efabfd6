#include "service/api/audit.h"

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "blizzard/puzzle.h"
#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/report.pb.h"
#include "engine/bounds.h"
#include "proto/chunk.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"
#include "service/analysis/generate.h"
#include "service/analysis/hunter.h"
#include "service/grading/test_set.h"
#include "service/input/case_stream.h"
#include "service/input/kattis_solutions.h"
#include "service/input/settings.h"
#include "service/judge/cores.h"
#include "service/program/jury_solution.h"
#include "service/program/language.h"
#include "service/report/findings.h"
#include "service/report/report_writer.h"

namespace blizzard::service {
namespace {

absl::Status SendFillers(const std::string& folder, const AuditPlace& place, Audit& audit,
                         const ReportSink& sink) {
  const auto would_replace = [&](const v1::File& file) {
    return place.would_replace && place.would_replace(folder + file.name(), file.content());
  };
  v1::Report part;
  int number = 0;
  for (const auto& [generated, closes] : ChooseFillers(audit)) {
    Files pair;
    do {
      pair = CaseWithAnswer("fill-" + NumberedName(++number, 0, generated.name), generated.draft,
                            audit.options.rules);
    } while (std::ranges::any_of(pair, would_replace));
    audit.filled.push_back({folder + pair[0].name(), closes});
    part.mutable_files()->MergeFrom(pair);
  }
  return sink(part);
}

absl::StatusOr<Audit> AuditTests(const TestSource& tests, const ChunkSource& cases,
                                 const v1::Marking& marking, const v1::AuditRequest& request,
                                 const ReportSink& sink) {
  if (!ProblemOf(tests.rules()).engine() && request.fill().empty() &&
      request.limits().size().empty() && request.limits().spells().empty())
    return AuditValidity(cases);
  ASSIGN_OR_RETURN(const Rules rules, EngineFor("--fill, --size or --spells", tests.rules()));
  ASSIGN_OR_RETURN(const Bounds reached, BoundsOf(request.limits(), rules));
  absl::Status sent;
  return AuditCases(
      [&] { return sent.ok() ? cases() : sent; },
      {rules, reached, *BoundsOf(request.limits(), Rules::kBoj), marking},
      [&](double done, int64_t count) { sent = sink(ProgressPart(done, count, "audited")); });
}

absl::Status HuntEscaped(Audit& audit, const MessageSink& say, const std::string& name,
                         const Solution& solution) {
  Hunter hunter(solution, {.rules = audit.options.rules,
                           .bounds = audit.options.reached,
                           .jobs = Cores(),
                           .explains = false});
  RETURN_IF_ERROR(hunter.Run());
  const Hunt hunt = hunter.state();
  if (hunt.failed()) audit.hunted.push_back({{"hunted", hunt.origins[0].shrunk}, {name}});
  if (!hunt.failed()) say("warning: found no case that " + name + " fails; it may be right");
  return absl::OkStatus();
}

absl::StatusOr<Audit> Examine(TestSource tests, const v1::AuditRequest& request,
                              const AuditPlace& place, const ReportSink& sink) {
  const MessageSink say = NotesTo(sink);
  const auto warn = [&say](const absl::Status& fault) {
    if (!fault.ok()) say(absl::StrCat("warning: ", fault.message()));
  };
  // Boards can be audited even if their settings cannot be read.
  const absl::StatusOr<Settings> read = tests.SettingsForRuns({}, say);
  if (!ProblemOf(tests.rules()).engine()) RETURN_IF_ERROR(read.status());
  warn(read.ok() ? read->unscorable : read.status());
  Settings settings = read.value_or(Settings());
  std::vector<JurySolution> solutions;
  if (settings.package && place.runner) {
    ASSIGN_OR_RETURN(solutions, ReadJurySolutions(*settings.package, Languages(settings.run)));
  }
  if (place.wrong_programs) {
    ASSIGN_OR_RETURN(const auto named, place.wrong_programs(settings.run));
    solutions.insert(solutions.end(), named.begin(), named.end());
  }
  ChunkSource cases = tests.Cases();
  Cases all;
  if (!solutions.empty() || !settings.marking.groups().empty()) {
    ASSIGN_OR_RETURN(all, AllCases(cases));
    const absl::Status grouped = AssignGroups(settings.marking, all).status();
    warn(grouped);
    if (!grouped.ok()) settings.marking.clear_groups();
    cases = InChunks(all);
  }
  ASSIGN_OR_RETURN(Audit audit, AuditTests(tests, cases, settings.marking, request, sink));
  if (!place.runner || (solutions.empty() && !settings.checker)) return audit;
  ASSIGN_OR_RETURN(JuryRunner runner, place.runner(settings, tests));  // Builds the checker.
  if (!request.fill().empty())
    runner.on_escape = std::bind_front(HuntEscaped, std::ref(audit), say);
  JuryTiming timing = {.has_limit = true};
  if (settings.package)
    timing = {settings.run.cpu_seconds() > 0, settings.package->time_multiplier,
              settings.package->time_resolution};
  ASSIGN_OR_RETURN(audit.jury, TryJurySolutions(std::move(solutions), all, timing, runner));
  return audit;
}

}  // namespace

absl::Status AuditFiles(SentFiles files, const v1::AuditRequest& request, const AuditPlace& place,
                        const ReportSink& sink) {
  const std::string format = request.format().empty() ? "json" : request.format();
  RETURN_IF_ERROR(CheckFormats(format, request.options(), {"table", "json"}));
  ASSIGN_OR_RETURN(TestSource tests,
                   TestSource::Open(std::move(files), {request.reading()}, NotesTo(sink)));
  ASSIGN_OR_RETURN(Audit audit, Examine(std::move(tests), request, place, sink));
  if (!request.fill().empty())
    RETURN_IF_ERROR(SendFillers(AsFolder(request.fill()), place, audit, sink));

  const auto text = [&](const std::string& name, bool colour) {
    return name == "json" ? AuditJson(audit) : AuditTable(audit, request.options().all(), colour);
  };
  v1::Report last = LastPart(audit.sound() ? v1::OUTCOME_PASSED : v1::OUTCOME_FAILED,
                             text(format, request.options().colour()));
  for (const std::string& name : request.options().file_formats())
    last.add_file_texts(text(name, false));
  return sink(last);
}

}  // namespace blizzard::service
