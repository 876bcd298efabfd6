#include "service/course/hand_in.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <string>
#include <utility>

#include "blizzard/v1/file.pb.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/files/composed_name.h"
#include "service/grading/grading_checks.h"
#include "service/input/source_reader.h"
#include "service/program/language.h"
#include "service/program/sources.h"
#include "service/store/grading/grading_store.h"

namespace blizzard::service {

absl::Status SetFilesOrReview(absl::StatusOr<Files> files, v1::CreateSubmissionRequest& request) {
  absl::Status fault = files.ok() ? CheckFiles(*files) : files.status();
  if (absl::IsResourceExhausted(fault)) return fault;
  *request.mutable_files() = fault.ok() ? *std::move(files) : Files();
  if (!fault.ok()) *request.mutable_review() = ReviewOf(fault);
  return absl::OkStatus();
}

absl::StatusOr<Files> ProgramFiles(const Files& files, const Languages& languages) {
  v1::CreateSubmissionRequest request;
  ASSIGN_OR_RETURN(const SentFiles sent, SentFiles::From(files, {}));
  RETURN_IF_ERROR(SetFilesOrReview(ReadHandIn(sent, languages), request));
  if (request.has_review()) return absl::InvalidArgumentError(request.review().message());
  RETURN_IF_ERROR(CheckHoldsProgram(request.files(), languages, {}));
  return request.files();
}

absl::StatusOr<v1::CreateSubmissionResponse> HandIn(const GradingParts& parts,
                                                    const FileAccess& access, Call& call,
                                                    v1::CreateSubmissionRequest request) {
  const bool is_packed =
      !request.has_review() && std::ranges::any_of(request.files(), [](const v1::File& file) {
        return file.is_snapshot() || !file.digest().empty() ||
               RoleOfFile(file.name()).role == TestRole::kArchive;
      });
  if (!is_packed && !request.require_program()) return CreateSubmission(parts, call, request);

  RETURN_IF_ERROR(is_packed ? CheckAssignmentId(request.assignment_id()) : Check(request));
  ASSIGN_OR_RETURN(
      const store::StudentView view,
      parts.store.GetStudent(AssignmentOf(call, request), ComposedName(request.student())));
  const Languages languages(view.assignment.settings());
  std::string refusal;
  if (is_packed) {
    ASSIGN_OR_RETURN(const SentFiles sent, SentFiles::From(request.files(), access));
    RETURN_IF_ERROR(SetFilesOrReview(ReadHandIn(sent, languages), request));
    if (sent.is_snapshot()) refusal = "cannot hand in " + absl::StrJoin(sent.paths(), ", ") + ": ";
  }
  if (request.require_program()) {
    const absl::Status fault =
        request.has_review()
            ? absl::InvalidArgumentError(request.review().message())
            : CheckHoldsProgram(request.files(), languages, view.standing.decisions.settings());
    if (!fault.ok()) return absl::InvalidArgumentError(absl::StrCat(refusal, fault.message()));
  }
  return CreateSubmission(parts, call, request);
}

}  // namespace blizzard::service
