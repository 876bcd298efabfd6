#ifndef BLIZZARD_SERVICE_PROBLEM_ANSWER_FILES_H_
#define BLIZZARD_SERVICE_PROBLEM_ANSWER_FILES_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "service/base/bytes.h"
#include "service/problem/problem.h"

namespace blizzard::service {

// Any problem whose answer files are the authority, by a comparison or through a checker.
const Problem& AnswerFilesProblem();

// With no more than kExcerptBytes of data.
absl::StatusOr<v1::Content> ContentFrom(const Bytes& bytes);

inline int64_t SizeOf(const v1::Content& content) {
  return content.digest().empty() ? std::ssize(content.data()) : content.size();
}

// For people. If it is only the start, a last line says so.
std::string ExcerptText(const v1::Content& content);

// For Comparison.checker_digest.
std::string DigestOf(const v1::Checker& checker);

// Raises the usual limit on output to twice the largest answer. INVALID_ARGUMENT if a limit that is
// set would fail a program for printing that answer.
absl::Status FitOutputLimit(int64_t largest_answer, bool has_checker, v1::RunSettings& settings);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROBLEM_ANSWER_FILES_H_
