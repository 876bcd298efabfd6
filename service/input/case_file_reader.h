#ifndef BLIZZARD_SERVICE_INPUT_CASE_FILE_READER_H_
#define BLIZZARD_SERVICE_INPUT_CASE_FILE_READER_H_

#include <absl/status/status.h>

#include "blizzard/codes.h"
#include "blizzard/diagnostic.h"
#include "proto/chunk.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// Reads one CaseFile into cases. There is at least one: what cannot be read gives a case that
// carries the error.
class CaseFileReader {
 public:
  virtual ~CaseFileReader() = default;

  virtual bool done() const = 0;
  virtual double progress() const = 0;  // From 0 to 1.

  // Adds the next case. Requires !done(). An error is the machine's fault.
  virtual absl::Status Read(Chunk& chunk) = 0;
};

// The error of an entry that gives no input.
inline Diagnostic WhyNoTest(const CaseFile& file) {
  if (file.kind == CaseFile::Kind::kLoneAnswer)
    return {codes::kNoInput,
            "there is no input for this answer file; name a pair like 1.in and 1.ans"};
  if (file.kind == CaseFile::Kind::kBadFolder)
    return {codes::kUnreadable, "cannot read the folder: " + file.file.folder->error};
  return {codes::kNoCase, "the file no longer holds tests"};
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CASE_FILE_READER_H_
