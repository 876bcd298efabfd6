#include "client/terminal/batch_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <algorithm>
#include <map>

#include "proto/print/columns.h"
#include "proto/print/json.h"
#include "proto/print/summary.h"
#include "proto/print/words.h"
#include "proto/times.h"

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

Json BatchJson(const v1::Batch& batch, const v1::Diagnosis& diagnosis = {}) {
  Json json = {{"id", batch.id()},
               {"state", StateName(batch.state())},
               {"labels", SortedLabels(batch)},
               {"created", TimestampText(batch.create_time())},
               {"updated", TimestampText(batch.update_time())}};
  if (batch.has_end_time()) json["ended"] = TimestampText(batch.end_time());
  Summary summary(batch);
  summary.SetDiagnosis(diagnosis);
  json["summary"] = ToJson(summary);
  return json;
}

}  // namespace

std::string LocalTime(const Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

std::string ShowBatch(const v1::Batch& batch, const v1::Diagnosis& diagnosis,
                      const std::string& format, bool colour) {
  if (format != "table") return Dump(BatchJson(batch, diagnosis)) + '\n';
  Columns columns("ll", colour);
  columns.AddField("batch", {batch.id()});
  columns.AddField("state", StateCell(batch));
  columns.AddField("cases", {Summary(batch).Sentence()});
  columns.AddField("consistent with", {MistakeNames(diagnosis)});
  columns.AddField("labels", {LabelsText(batch, /*in_list=*/false)});
  columns.AddField("created", {LocalTime(batch.create_time())});
  columns.AddField(batch.has_end_time() ? "ended" : "updated", {LocalTime(batch.update_time())});
  std::string text;
  columns.Write(text);
  return text;
}

Listing BatchListing(const std::string& format, Console& console) {
  return {"batches",
          format,
          "llrrrll",
          {"BATCH", "STATE", "CASES", "PASSED", "FAILED", "CREATED", "LABELS"},
          console};
}

void AddTo(Listing& listing, const v1::Batch& batch) {
  const Summary summary(batch);
  listing.Add({{batch.id()},
               StateCell(batch),
               {std::to_string(summary.total())},
               {std::to_string(summary.passed())},
               {std::to_string(summary.failed())},
               {LocalTime(batch.create_time())},
               {LabelsText(batch, /*in_list=*/true)}},
              BatchJson(batch));
}

}  // namespace blizzard::client
