#include "service/batch/request_checks.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <set>
#include <string_view>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"

namespace blizzard::service {

absl::Status CheckVerdicts(const google::protobuf::RepeatedField<int>& verdicts) {
  const auto known = [](int verdict) { return verdict != 0 && v1::Verdict_IsValid(verdict); };
  return Require(std::ranges::all_of(verdicts, known), "verdicts holds an unknown verdict");
}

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
  for (const v1::Group& group : groups) {
    for (const std::string& name : group.needs())
      status.Update(Require(names.contains(name), "the group ", Quoted(group.name()), " needs ",
                            Quoted(name), ", which is no group"));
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

absl::Status Check(const v1::ExportBatchRequest& request) {
  return FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                     NotNegative("index", request.index())});
}

std::string MakePageToken(const std::string& query, const PagePosition& position) {
  return absl::WebSafeBase64Escape(absl::StrCat(position.key, " ", position.offset, " ", query));
}

absl::StatusOr<PagePosition> ReadPageToken(const std::string& query, const std::string& token) {
  std::string text;
  PagePosition position;
  if (absl::WebSafeBase64Unescape(token, &text)) {
    const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(' ', 2));
    if (parts.size() == 3 && absl::SimpleAtoi(parts[0], &position.key) &&
        absl::SimpleAtoi(parts[1], &position.offset) && position.offset >= 0 && parts[2] == query) {
      return position;
    }
  }
  return absl::InvalidArgumentError("page_token is not from an earlier reply to the same query");
}

}  // namespace blizzard::service
