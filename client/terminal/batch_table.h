#ifndef BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_
#define BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_

#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "client/terminal/columns.h"
#include "service/report/summary.h"

// How stored batches are shown. A `format` is one of BatchFormats().
namespace blizzard::client {

std::vector<std::string> BatchFormats();

service::Summary SummaryOf(const v1::Batch& batch);

// Why the batch has no complete results and what to do about it, or nothing.
std::string WhyIncomplete(const v1::Batch& batch);

// For a submission's batch that is no longer the current one: which is.
std::string WhatSupersedes(const v1::GetBatchResponse& found);

// "2026-03-01 18:00:00 KST".
std::string LocalTime(const google::protobuf::Timestamp& time);

// One batch in full.
std::string ShowBatch(const v1::Batch& batch, const v1::Diagnosis& diagnosis,
                      const std::string& format, bool colour);

// Any number of batches, a line each. Each call returns the text that is ready.
class BatchList {
 public:
  BatchList(std::string format, bool colour);

  std::string Add(const google::protobuf::RepeatedPtrField<v1::Batch>& batches);
  std::string Finish() const;

 private:
  const std::string format_;
  Columns columns_;
  bool empty_ = true;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_
