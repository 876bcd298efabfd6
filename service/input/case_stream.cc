#include "service/input/case_stream.h"

#include <utility>

#include "blizzard/text.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

// A chunk ends once it reaches this size, so even with one more of the largest cases it fits a
// message.
constexpr size_t kChunkBytes = kMaxMessageBytes / 4;
static_assert(kChunkBytes + 2 * kMaxCaseBytes < kMaxMessageBytes);

class CaseStream {
 public:
  CaseStream(std::shared_ptr<const CaseFiles> tests, OpenCaseFile open)
      : tests_(std::move(tests)), open_(std::move(open)) {}

  absl::StatusOr<Chunk> NextChunk() {
    const std::deque<CaseFile>& files = tests_->files;
    Chunk chunk;
    size_t bytes = 0;
    while (!chunk.last && bytes < kChunkBytes && chunk.cases.size() < kMaxCasesPerMessage) {
      if (!reader_) reader_ = open_(files[files_done_]);
      RETURN_IF_ERROR(reader_->Read(chunk));
      bytes += chunk.cases.rbegin()->ByteSizeLong();
      RETURN_IF_ERROR(files[files_done_].file.folder->tree->machine_fault());
      if (reader_->done()) {
        reader_.reset();
        chunk.last = ++files_done_ == files.size();
      }
    }
    chunk.progress = (static_cast<double>(files_done_) + (reader_ ? reader_->progress() : 0)) /
                     static_cast<double>(files.size());
    return chunk;
  }

 private:
  const std::shared_ptr<const CaseFiles> tests_;
  const OpenCaseFile open_;
  size_t files_done_ = 0;
  std::unique_ptr<CaseFileReader> reader_;  // Of the file being read, if any.
};

}  // namespace

ChunkSource ReadCases(std::shared_ptr<const CaseFiles> tests, OpenCaseFile open) {
  return std::bind_front(&CaseStream::NextChunk,
                         std::make_shared<CaseStream>(std::move(tests), std::move(open)));
}

absl::StatusOr<Cases> AllCases(const ChunkSource& source) {
  Cases all;
  size_t bytes = 0;
  for (Chunk chunk; !chunk.last;) {
    ASSIGN_OR_RETURN(chunk, source());
    for (v1::Case& test : chunk.cases) bytes += (*all.Add() = std::move(test)).ByteSizeLong();
    RETURN_IF_ERROR(CheckTestsFit(all.size(), bytes));
  }
  return all;
}

ChunkSource InChunks(const Cases& cases) {
  return [&cases, next = 0]() mutable {
    Chunk chunk;
    for (size_t bytes = 0;
         next < cases.size() && bytes < kChunkBytes && chunk.cases.size() < kMaxCasesPerMessage;)
      bytes += (*chunk.cases.Add() = cases[next++]).ByteSizeLong();
    chunk.last = next == cases.size();
    chunk.progress = static_cast<double>(next) / cases.size();
    return chunk;
  };
}

}  // namespace blizzard::service
