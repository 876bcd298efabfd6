#ifndef BLIZZARD_SERVICE_API_AUDIT_H_
#define BLIZZARD_SERVICE_API_AUDIT_H_

#include <absl/status/status.h>

#include <functional>
#include <string>
#include <string_view>

#include "blizzard/v1/judge_service.pb.h"
#include "proto/report.h"
#include "service/analysis/audit.h"
#include "service/files/sent_files.h"
#include "service/input/test_source.h"

namespace blizzard::service {

// What only the user's own machine can add to an audit. Each may be unset.
struct AuditPlace {
  // Programs that the tests should catch. They need `runner`.
  std::function<absl::StatusOr<std::vector<JurySolution>>(const v1::RunSettings&)> wrong_programs;

  // For running a package's own solutions under its settings.
  std::function<absl::StatusOr<JuryRunner>(const Settings&, const TestSource&)> runner;
  // Whether a case that closes holes would replace a file at this path, with another text.
  std::function<bool(const std::string& path, std::string_view text)> would_replace;
};

// JudgeService.Audit, on `files` in place of the request's own.
absl::Status AuditFiles(SentFiles files, const v1::AuditRequest& request, const AuditPlace& place,
                        const ReportSink& sink);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_API_AUDIT_H_
