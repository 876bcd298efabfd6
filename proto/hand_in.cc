#include "proto/hand_in.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <set>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

// Returns why a file may not have this name, or null.
const char* FaultOfName(const std::string& name) {
  if (name.size() > kMaxSubmittedNameBytes) return "is too long";
  if (name.find('\0') != std::string::npos) return "holds a NUL";
  // Backslashes count too, since whoever downloads the file may be on Windows.
  for (const absl::string_view part : absl::StrSplit(name, absl::ByAnyChar("/\\"))) {
    if (part == "..") return "climbs out of the submission's folder";
  }
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    if (part.empty() || part == ".") return "is not a plain relative path, such as src/main.c";
  }
  return nullptr;
}

}  // namespace

absl::Status CheckAssignmentId(const std::string& id) {
  return CheckId("assignment", id, kMaxAssignmentIdBytes);
}

absl::Status CheckTitle(const std::string& title) {
  if (title.size() <= kMaxTitleBytes && Printable(title) == title) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the title is not one line of at most ", kMaxTitleBytes, " bytes"));
}

absl::Status CheckTestsFit(int count, size_t bytes) {
  if (count <= kMaxTests && bytes <= kMaxTestTextBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("an assignment has at most ", kMaxTests,
                                                 " tests, with ", kMaxTestTextBytes >> 20,
                                                 " MiB of text"));
}

absl::Status CheckFileName(const std::string& name, bool is_repeated) {
  const char* const fault = is_repeated ? "occurs twice" : FaultOfName(name);
  return fault == nullptr
             ? absl::OkStatus()
             : absl::InvalidArgumentError("the file name " + Quoted(name) + ' ' + fault);
}

absl::Status CheckFiles(const Files& files) {
  if (files.empty() || files.size() > kMaxSubmittedFiles) {
    return absl::InvalidArgumentError(absl::StrCat("a submission has 1 to ", kMaxSubmittedFiles,
                                                   " files, and this has ", files.size()));
  }
  std::set<std::string_view> names;
  size_t bytes = 0;
  for (const v1::File& file : files) {
    RETURN_IF_ERROR(CheckFileName(file.name(), !names.insert(file.name()).second));
    bytes += file.name().size() + file.content().size();
  }
  if (bytes <= kMaxSubmittedBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the files have ", bytes, " bytes, over the limit of ", kMaxSubmittedBytes));
}

v1::Review MakeReview(const char* code, std::string_view message) {
  v1::Review review;
  review.set_code(code);
  review.set_message(std::string(Utf8Prefix(EscapeNonUtf8(message), kMaxReviewBytes)));
  return review;
}

v1::Review ReviewOf(const absl::Status& error) {
  return MakeReview(absl::IsNotFound(error)        ? review::kNoProgram
                    : absl::IsAlreadyExists(error) ? review::kSeveralPrograms
                                                   : review::kUnreadable,
                    std::string(error.message()));
}

v1::StudentSettings SettingsOf(const std::string& student, const v1::Marking& marking) {
  const auto found = marking.students().find(student);
  return found == marking.students().end() ? v1::StudentSettings() : found->second;
}

int SubmissionNumber(const std::string& id) {
  int number = 0;
  return absl::SimpleAtoi(id, &number) && std::to_string(number) == id ? number : 0;
}

std::string FirstBatchId(const std::string& assignment_id, const std::string& student) {
  constexpr size_t kVersionBytes = 8;
  return std::string(
      Utf8Prefix(assignment_id + '/' + Printable(student), kMaxBatchIdBytes - kVersionBytes));
}

}  // namespace blizzard
