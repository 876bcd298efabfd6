#include "service/api/audit.h"

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "blizzard/puzzle.h"
#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/report.pb.h"
#include "engine/bounds.h"
#include "proto/chunk.h"
#include "proto/conversions.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"
#include "service/analysis/generate.h"
#include "service/grading/test_set.h"
#include "service/input/case_stream.h"
#include "service/input/finder.h"
#include "service/input/kattis.h"
#include "service/input/settings.h"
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

// Settings that cannot be read do not keep the cases from being audited.
absl::StatusOr<Audit> Examine(CaseFiles tests, const v1::AuditRequest& request,
                              const AuditPlace& place, const ReportSink& sink) {
  const MessageSink say = NotesTo(sink);
  const Rules rules = RulesOf(request.reading());
  ASSIGN_OR_RETURN(const Bounds reached, BoundsOf(request.limits(), rules));
  const absl::StatusOr<Settings> read = ReadSettings(nullptr, tests, absl::UTCTimeZone(), say);
  if (!read.ok()) say(absl::StrCat("warning: ", read.status().message()));
  Settings settings = read.value_or(Settings());
  std::vector<JurySolution> solutions;
  if (settings.package && place.opener)
    solutions = ReadJurySolutions(*settings.package, Languages(settings.run));
  const OpenJurySolution open = solutions.empty() ? nullptr : place.opener(settings.run, tests);

  ChunkSource cases = ReadCases(std::move(tests), request.reading());
  Cases all;
  if (!solutions.empty() || !settings.marking.groups().empty()) {
    ASSIGN_OR_RETURN(all, AllCases(cases));
    if (const auto grouped = AssignGroups(settings.marking, all); !grouped.ok()) {
      say(absl::StrCat("warning: ", grouped.status().message()));
      settings.marking.clear_groups();
    }
    cases = InChunks(all);
  }
  absl::Status sent;
  ASSIGN_OR_RETURN(
      Audit audit,
      AuditCases(
          [&] { return sent.ok() ? cases() : sent; },
          {rules, reached, *BoundsOf(request.limits(), Rules::kBoj), settings.marking},
          [&](double done, int64_t count) { sent = sink(ProgressPart(done, count, "audited")); }));
  ASSIGN_OR_RETURN(audit.jury, TryJurySolutions(std::move(solutions), all,
                                                settings.run.cpu_seconds() > 0, open));
  return audit;
}

}  // namespace

absl::Status AuditFiles(SentFiles files, const v1::AuditRequest& request, const AuditPlace& place,
                        const ReportSink& sink) {
  const std::string format = request.format().empty() ? "json" : request.format();
  RETURN_IF_ERROR(CheckFormats(format, request.options(), {"table", "json"}));
  ASSIGN_OR_RETURN(CaseFiles tests, FindCaseFiles(std::move(files), NotesTo(sink)));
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
