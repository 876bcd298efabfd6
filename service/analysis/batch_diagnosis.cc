#include "service/analysis/batch_diagnosis.h"

#include <optional>
#include <set>

#include "blizzard/puzzle.h"
#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "proto/batch_id.h"
#include "proto/chunk.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"

namespace blizzard::service {

absl::StatusOr<v1::Diagnosis> DiagnoseBatch(store::Store& store, const Call& call,
                                            const std::string& id) {
  const store::BatchName name = {call.owner(), id};
  Rules rules = Rules::kBoj;
  std::optional<Diagnoser> diagnoser;
  const auto add_cases = [&](const std::set<v1::Verdict>& verdicts) -> absl::Status {
    ASSIGN_OR_RETURN(
        const store::ResultPage page,
        store.ListResults(name,
                          {.limit = kSampleCases, .verdicts = verdicts, .include_pending = true}));
    Cases chunk;
    int first = 0;
    for (const v1::CaseResult& result : page.results) {
      if (call.cancelled()) return absl::CancelledError("the call was cancelled");
      if (result.index() >= first + chunk.size()) {
        first = result.index();
        ASSIGN_OR_RETURN(chunk, store.ReadCases(name, first));
      }
      const v1::Case& test = chunk[result.index() - first];
      if (!diagnoser) diagnoser.emplace(rules = RulesOf(test));
      if (RulesOf(test) == rules && !diagnoser->Add(test, result)) break;
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(
      add_cases({v1::VERDICT_WRONG_ANSWER, v1::VERDICT_RUNTIME_ERROR, v1::VERDICT_NO_OUTPUT,
                 v1::VERDICT_TIME_LIMIT, v1::VERDICT_MEMORY_LIMIT, v1::VERDICT_OUTPUT_LIMIT}));
  if (!diagnoser) return v1::Diagnosis();
  RETURN_IF_ERROR(add_cases({v1::VERDICT_ACCEPTED}));
  return diagnoser->Finish();
}

void AddDiagnoseBatch(Service& batch_service, store::Store& store) {
  batch_service.for_readers.insert("DiagnoseBatch");
  batch_service.methods["DiagnoseBatch"] =
      Unary<v1::DiagnoseBatchRequest, v1::DiagnoseBatchResponse>(
          [&store](const Call& call, const v1::DiagnoseBatchRequest& request)
              -> absl::StatusOr<v1::DiagnoseBatchResponse> {
            RETURN_IF_ERROR(CheckBatchId(request.batch_id()));
            v1::DiagnoseBatchResponse reply;
            ASSIGN_OR_RETURN(*reply.mutable_diagnosis(),
                             DiagnoseBatch(store, call, request.batch_id()));
            return reply;
          });
}

}  // namespace blizzard::service
