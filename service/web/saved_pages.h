#ifndef BLIZZARD_SERVICE_WEB_SAVED_PAGES_H_
#define BLIZZARD_SERVICE_WEB_SAVED_PAGES_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "service/report/format.h"

// Each is one HTML file that needs no other.
namespace blizzard::service {

std::string FeedbackPage(const v1::GetFeedbackResponse& reply);

// `result` is that of the request's case. INVALID_ARGUMENT if the case is too large for a page.
absl::StatusOr<std::string> ReplayPage(const v1::ExplainRequest& request,
                                       const v1::CaseResult& result);

// It keeps the inputs and replays of the first cases that failed.
std::unique_ptr<CaseFormat> CasesAsHtml();

std::unique_ptr<GradebookFormat> GradebookAsHtml();

// What a hunt has found, as feedback shows it.
std::string DiagnosisPage(v1::Diagnosis diagnosis, v1::Rules rules);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_SAVED_PAGES_H_
