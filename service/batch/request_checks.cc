#include "service/batch/request_checks.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"

namespace blizzard::service {
namespace {

absl::Status CheckVerdicts(const google::protobuf::RepeatedField<int>& verdicts) {
  const auto known = [](int verdict) { return verdict != 0 && v1::Verdict_IsValid(verdict); };
  return Require(std::ranges::all_of(verdicts, known), "verdicts holds an unknown verdict");
}

}  // namespace

absl::Status CheckGroups(const google::protobuf::RepeatedPtrField<v1::Group>& groups) {
  absl::Status status;
  std::set<std::string_view> names;
  for (const v1::Group& group : groups) {
    const std::string it = "the group " + Quoted(group.name());
    status.Update(FirstError(
        {CheckId("group", group.name(), kMaxGroupNameBytes),
         Require(names.insert(group.name()).second, it, " occurs twice"),
         Require(v1::Group::Scoring_IsValid(group.scoring()), it, " has an unknown scoring"),
         InRange("a group's points", group.points(), kMaxGroupPoints)}));
  }
  return status;
}

absl::Status CheckWait(const google::protobuf::Duration& wait) {
  return FirstError({NotNegative("wait", wait.seconds()), NotNegative("wait", wait.nanos())});
}

absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels) {
  const auto fits = [](const auto& label) {
    return !label.first.empty() && label.first.size() <= kMaxLabelKeyBytes &&
           label.second.size() <= kMaxLabelValueBytes;
  };
  return Require(labels.size() <= kMaxLabels && std::ranges::all_of(labels, fits),
                 "a batch has at most ", kMaxLabels, " labels, with keys of 1 to ",
                 kMaxLabelKeyBytes, " bytes and values of at most ", kMaxLabelValueBytes);
}

absl::Status Check(const v1::ReadOptions& options) {
  return Require(v1::Rules_IsValid(options.rules()), "the rules are unknown");
}

absl::Status Check(const v1::SubmitCasesRequest& request) {
  const bool starts_unnamed = request.batch_id().empty() && request.first_index() == 0;
  return FirstError({starts_unnamed ? absl::OkStatus() : CheckBatchId(request.batch_id()),
                     NotNegative("first_index", request.first_index()),
                     Require(request.first_index() <= kMaxCasesPerBatch - request.cases_size(),
                             "a batch holds at most ", kMaxCasesPerBatch, " cases"),
                     Require(request.omitted_attempts() >= 0 &&
                                 request.omitted_attempts() <= request.cases_size(),
                             "omitted_attempts is not from 0 to the number of cases"),
                     CheckLabels(request.labels()), CheckGroups(request.groups())});
}

absl::Status Check(const v1::GetBatchRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()), CheckWait(request.wait())});
}

absl::Status Check(const v1::ListBatchesRequest& request) {
  return FirstError({Require(v1::Batch::State_IsValid(request.state()), "state is unknown"),
                     CheckLabels(request.labels()),
                     Require(request.id_prefix().size() <= kMaxBatchIdBytes,
                             "id_prefix is longer than an id can be"),
                     NotNegative("page_size", request.page_size())});
}

absl::Status Check(const v1::GetCaseResultRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()),
                     Require(request.has_index() || request.has_name(), "give an index or a name"),
                     NotNegative("index", request.index())});
}

absl::Status Check(const v1::ListCaseResultsRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                     NotNegative("page_size", request.page_size()),
                     NotNegative("first_index", request.first_index()),
                     Require(request.name_contains().size() <= kMaxNameBytes,
                             "name_contains is over ", kMaxNameBytes, " bytes")});
}

absl::Status Check(const v1::WatchBatchRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                     NotNegative("first_index", request.first_index())});
}

absl::Status Check(const v1::ExportBatchRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                     NotNegative("index", request.index())});
}

absl::Status Check(const v1::CompareBatchesRequest& request) {
  return FirstError({CheckBatchId(request.old_batch_id()), CheckBatchId(request.new_batch_id())});
}

absl::Status Check(const v1::CancelBatchRequest& request) {
  return CheckBatchId(request.batch_id());
}

absl::Status Check(const v1::DeleteBatchRequest& request) {
  return CheckBatchId(request.batch_id());
}

}  // namespace blizzard::service
