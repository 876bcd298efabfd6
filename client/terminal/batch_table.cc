#include "client/terminal/batch_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "proto/conversions.h"
#include "proto/times.h"
#include "service/report/json.h"

namespace blizzard::client {
namespace {

using google::protobuf::Timestamp;

std::map<std::string, std::string> SortedLabels(const v1::Batch& batch) {
  return {batch.labels().begin(), batch.labels().end()};
}

// A list shortens the SHA-256 digests that the client puts in labels, as git does its own.
std::string LabelsText(const v1::Batch& batch, bool in_list) {
  std::map<std::string, std::string> labels = SortedLabels(batch);
  for (auto& [key, value] : labels) {
    if (in_list && value.size() == 64 && std::ranges::all_of(value, absl::ascii_isxdigit))
      value.replace(8, std::string::npos, "...");
  }
  return absl::StrJoin(labels, " ", absl::PairFormatter("="));
}

Columns::Cell StateCell(const v1::Batch& batch) {
  if (batch.state() == v1::Batch::STATE_COMPLETED) return {StateName(batch.state())};
  const bool failed = batch.state() == v1::Batch::STATE_FAILED;
  return {StateName(batch.state()), failed ? Colour::kRed : Colour::kYellow};
}

std::string JsonText(const v1::Batch& batch, const v1::Diagnosis& diagnosis = {}) {
  service::Json json = {{"id", batch.id()},
                        {"state", StateName(batch.state())},
                        {"labels", SortedLabels(batch)},
                        {"created", TimestampText(batch.create_time())},
                        {"updated", TimestampText(batch.update_time())}};
  if (batch.has_end_time()) json["ended"] = TimestampText(batch.end_time());
  service::Summary summary = SummaryOf(batch);
  summary.SetDiagnosis(diagnosis);
  json["summary"] = service::ToJson(summary);
  return service::Dump(json);
}

}  // namespace

std::vector<std::string> BatchFormats() { return {"table", "json", "jsonl"}; }

service::Summary SummaryOf(const v1::Batch& batch) {
  service::Summary summary;
  for (const auto& each : batch.verdict_counts()) summary.Add(each.verdict(), each.count());
  summary.AddWarned(batch.warned_count());
  if (batch.state() != v1::Batch::STATE_COMPLETED) summary.SetIncomplete();
  return summary;
}

std::string WhyIncomplete(const v1::Batch& batch) {
  const std::string it = "batch \"" + batch.id() + "\" ";
  switch (batch.state()) {
    case v1::Batch::STATE_OPEN:
      return it + "is open: its upload is still going on or was abandoned. To resume it, submit " +
             "the same files with this --id; to end it, cancel it";
    case v1::Batch::STATE_RUNNING:
      return it + "is still being judged; --wait waits for it";
    case v1::Batch::STATE_CANCELLED:
      return it + "was cancelled";
    case v1::Batch::STATE_FAILED:
      return it + "has cases that the server failed to judge; see --verdict judge_error";
    default:
      return "";
  }
}

std::string WhatSupersedes(const v1::GetBatchResponse& found) {
  return absl::StrCat("this is no longer the result that counts for the student: ",
                      found.superseded_by().empty() ? "their latest submission has no results yet"
                                                    : "that is the batch " + found.superseded_by());
}

std::string LocalTime(const Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

std::string ShowBatch(const v1::Batch& batch, const v1::Diagnosis& diagnosis,
                      const std::string& format, bool colour) {
  if (format != "table") return JsonText(batch, diagnosis) + '\n';
  Columns columns("ll", colour);
  columns.AddField("batch", {batch.id()});
  columns.AddField("state", StateCell(batch));
  columns.AddField("cases", {SummaryOf(batch).Sentence()});
  columns.AddField("consistent with", {service::MistakeNames(diagnosis)});
  columns.AddField("labels", {LabelsText(batch, /*in_list=*/false)});
  columns.AddField("created", {LocalTime(batch.create_time())});
  columns.AddField(batch.has_end_time() ? "ended" : "updated", {LocalTime(batch.update_time())});
  std::string text;
  columns.Write(text);
  return text;
}

BatchList::BatchList(std::string format, bool colour)
    : format_(std::move(format)), columns_("llrrrll", colour) {}

std::string BatchList::Add(const google::protobuf::RepeatedPtrField<v1::Batch>& batches) {
  std::string text;
  for (const v1::Batch& batch : batches) {
    const bool first = std::exchange(empty_, false);
    if (format_ == "json") {
      absl::StrAppend(&text, first ? "{\"batches\":[\n" : ",\n", JsonText(batch));
    } else if (format_ == "jsonl") {
      absl::StrAppend(&text, JsonText(batch), "\n");
    } else {
      if (first)
        columns_.AddHeader({"BATCH", "STATE", "CASES", "PASSED", "FAILED", "CREATED", "LABELS"});
      const service::Summary summary = SummaryOf(batch);
      columns_.Add({{batch.id()},
                    StateCell(batch),
                    {std::to_string(summary.total())},
                    {std::to_string(summary.passed())},
                    {std::to_string(summary.failed())},
                    {LocalTime(batch.create_time())},
                    {LabelsText(batch, /*in_list=*/true)}});
    }
  }
  columns_.Write(text);
  return text;
}

std::string BatchList::Finish() const {
  if (format_ == "json") return empty_ ? "{\"batches\":[]}\n" : "\n]}\n";
  return format_ == "table" && empty_ ? "No batches.\n" : "";
}

}  // namespace blizzard::client
