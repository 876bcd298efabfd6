#ifndef BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_
#define BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_

#include <string>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "client/terminal/console.h"
#include "client/terminal/listing.h"

// How stored batches are shown. A `format` is one of ListingFormats().
namespace blizzard::client {

// "2026-03-01 18:00:00 KST".
std::string LocalTime(const google::protobuf::Timestamp& time);

// One batch in full.
std::string ShowBatch(const v1::Batch& batch, const v1::Diagnosis& diagnosis,
                      const std::string& format, bool colour);

Listing BatchListing(const std::string& format, Console& console);
void AddTo(Listing& listing, const v1::Batch& batch);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_BATCH_TABLE_H_
