#ifndef BLIZZARD_PROTO_CHUNK_H_
#define BLIZZARD_PROTO_CHUNK_H_

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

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
};

// Returns the next chunk. It must not be called again after the last chunk or an error.
using ChunkSource = std::function<absl::StatusOr<Chunk>()>;

// Receives the next results, and the share of all cases that is then done. Returning an error
// stops the sender.
using ResultSink = std::function<absl::Status(const Results&, double progress)>;

// A source that returns `chunks` in order. The final one must be marked as `last`.
inline ChunkSource SourceOf(std::vector<Chunk> chunks) {
  return [held = std::make_shared<std::vector<Chunk>>(std::move(chunks)),
          next = size_t{0}]() mutable { return std::move((*held)[next++]); };
}

// The reverse: reads `source` to its end.
inline absl::StatusOr<std::vector<Chunk>> ReadAllChunks(const ChunkSource& source) {
  std::vector<Chunk> chunks;
  while (chunks.empty() || !chunks.back().last) {
    absl::StatusOr<Chunk> chunk = source();
    if (!chunk.ok()) return chunk.status();
    chunks.push_back(*std::move(chunk));
  }
  return chunks;
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CHUNK_H_
