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
namespace {

// Diagnoses a stored batch under the rules of its first failure.
class BatchDiagnoser {
 public:
  BatchDiagnoser(store::Store& store, const Call& call, const std::string& id)
      : store_(store), call_(call), name_{call.owner(), id} {}

  absl::StatusOr<v1::Diagnosis> Run() {
    RETURN_IF_ERROR(
        AddCases({v1::VERDICT_WRONG_ANSWER, v1::VERDICT_RUNTIME_ERROR, v1::VERDICT_NO_OUTPUT,
                  v1::VERDICT_TIME_LIMIT, v1::VERDICT_MEMORY_LIMIT, v1::VERDICT_OUTPUT_LIMIT}));
    if (!diagnoser_) return v1::Diagnosis();
    RETURN_IF_ERROR(AddCases({v1::VERDICT_ACCEPTED}));
    return diagnoser_->Finish();
  }

 private:
  absl::Status AddCases(const std::set<v1::Verdict>& verdicts) {
    ASSIGN_OR_RETURN(
        const store::ResultPage page,
        store_.ListResults(name_,
                           {.limit = kSampleCases, .verdicts = verdicts, .include_pending = true}));
    Cases chunk;
    int first = 0;
    for (const v1::CaseResult& result : page.results) {
      if (call_.cancelled()) return absl::CancelledError("the call was cancelled");
      if (result.index() >= first + chunk.size()) {
        first = result.index();
        ASSIGN_OR_RETURN(chunk, store_.ReadCases(name_, first));
      }
      const v1::Case& test = chunk[result.index() - first];
      if (!diagnoser_) diagnoser_.emplace(rules_ = RulesOf(test));
      if (RulesOf(test) == rules_ && !diagnoser_->Add(test, result)) break;
    }
    return absl::OkStatus();
  }

  store::Store& store_;
  const Call& call_;
  const store::BatchName name_;
  Rules rules_ = Rules::kBoj;
  std::optional<Diagnoser> diagnoser_;
};

}  // namespace

absl::StatusOr<v1::Diagnosis> DiagnoseBatch(store::Store& store, const Call& call,
                                            const std::string& id) {
  return BatchDiagnoser(store, call, id).Run();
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
