#ifndef BLIZZARD_SERVICE_INPUT_CONTENT_READER_H_
#define BLIZZARD_SERVICE_INPUT_CONTENT_READER_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/base/bytes.h"
#include "service/input/case_file.h"
#include "service/input/case_file_reader.h"

// The tests of a problem with answer files: each file is one input or one answer, of any bytes.
namespace blizzard::service {

// Remembers where each large content came from. Thread-safe.
class ContentIndex {
 public:
  using Opener = std::function<absl::StatusOr<Bytes>()>;

  // Reads all of it. Errors are as from `open`, or from Bytes.
  absl::StatusOr<v1::Content> Add(const Opener& open);

  // As TestKit::open.
  absl::StatusOr<Bytes> Open(const v1::Content& content) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Opener> openers_ ABSL_GUARDED_BY(mutex_);  // By digest.
};

// Each case is `like`, with its own name, source, input and answer. `tests` must outlive `index`.
std::unique_ptr<CaseFileReader> ReadContents(const CaseFile& file, const CaseFiles& tests,
                                             v1::Case like, ContentIndex& index);

// Known without reading any file. One that several tests link to counts once.
struct ContentSizes {
  int64_t total = 0;
  int64_t largest_answer = 0;
};
ContentSizes SizesOf(const CaseFiles& tests);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CONTENT_READER_H_
