#ifndef BLIZZARD_PROTO_CHUNK_H_
#define BLIZZARD_PROTO_CHUNK_H_

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"

// How cases and results pass between the parts of the program: one message's worth at a time, so
// that memory does not grow with the number of cases.
namespace blizzard {

using Cases = google::protobuf::RepeatedPtrField<v1::Case>;
using Results = google::protobuf::RepeatedPtrField<v1::CaseResult>;
using Labels = std::map<std::string, std::string>;

// One or more cases that fit one message.
struct Chunk {
  Cases cases;
  double progress = 0;  // The share of all cases that is done after these, from 0 to 1.
  bool last = false;
  std::vector<Checked<ParsedCase>> parsed;  // One for each case, if their reader has kept these.
};

// Returns the next chunk. It must not be called again after the last chunk or an error.
using ChunkSource = std::function<absl::StatusOr<Chunk>()>;

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CHUNK_H_
