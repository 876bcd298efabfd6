#include "service/grading/test_files.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/sizes.h"
#include "proto/support/status_macros.h"
#include "service/batch/request_checks.h"
#include "service/grading/feedback.h"
#include "service/problem/answer_files.h"
#include "service/store/uploads.h"

namespace blizzard::service {
namespace {

constexpr int64_t kPieceBytes = 1 << 20;

absl::Status CheckChecker(const v1::Checker& checker, const v1::RunSettings& settings) {
  const absl::Status status = FirstError(
      {Require(checker.protocol() == v1::Checker::PROTOCOL_KATTIS ||
                   checker.protocol() == v1::Checker::PROTOCOL_TESTLIB,
               "its protocol is unknown"),
       InRange("cpu_seconds", checker.cpu_seconds(), kMaxSeconds), CheckFiles(checker.files()),
       CheckHoldsProgram(checker.files(), Languages(settings), ChoiceOf(checker))});
  return Require(status.ok(), "the checker: ", status.message());
}

absl::Status Upload(store::Uploads uploads, const Call& call, const v1::Content& content,
                    const TestKit& kit) {
  v1::UploadFileRequest request;
  request.set_digest(content.digest());
  request.set_size(content.size());
  ASSIGN_OR_RETURN(int64_t stored, uploads.Write(call.owner(), request));
  if (stored == content.size()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Bytes bytes, kit.open(content));
  while (stored < content.size()) {
    if (call.cancelled() || call.draining()) return absl::UnavailableError("the call was stopped");
    request.set_offset(stored);
    RETURN_IF_ERROR(bytes.Read(stored, kPieceBytes, *request.mutable_data()));
    ASSIGN_OR_RETURN(stored, uploads.Write(call.owner(), request));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Content> NamedContent(const Revision& revision,
                                         const v1::GetTestFileRequest& request) {
  const std::string name = CaseName(request.input_of() + request.answer_of());
  const auto test = std::ranges::find(revision.tests, name, &v1::Case::name);
  if (test == revision.tests.end()) {
    return absl::InvalidArgumentError(absl::StrCat("there is no test ", Quoted(name),
                                                   "; their names are like ",
                                                   revision.tests.rbegin()->name()));
  }
  if (request.has_answer_of()) {
    if (test->has_answer_content()) return test->answer_content();
    return absl::InvalidArgumentError("the puzzle has no answer files; blizzard solve gives one");
  }
  v1::Content input = test->input_content();
  if (test->has_text()) input.set_data(CleanInput(*test));
  return input;
}

}  // namespace

absl::Status CheckContentsFit(int64_t bytes) {
  return Require(bytes <= kMaxAllContentBytes, "the tests have ", SizeText(bytes),
                 ", which is over an assignment's limit of ", SizeText(kMaxAllContentBytes));
}

absl::Status TakeChecker(const v1::PutAssignmentRequest& request, Cases& tests) {
  if (!request.has_checker()) {
    const auto needs_one = [](const v1::Case& test) {
      return !test.comparison().checker_digest().empty();
    };
    return Require(std::ranges::none_of(tests, needs_one),
                   "the tests are for a checker, but the request has none");
  }
  RETURN_IF_ERROR(CheckChecker(request.checker(), request.settings()));
  const std::string digest = DigestOf(request.checker());
  for (v1::Case& test : tests) {
    RETURN_IF_ERROR(NoEngineFor("a checker", test.rules()));
    test.mutable_comparison()->set_checker_digest(digest);
  }
  return absl::OkStatus();
}

absl::Status FitToContents(v1::PutAssignmentRequest& revision) {
  std::map<std::string_view, int64_t> sizes;
  int64_t largest_answer = 0;
  for (const v1::Case& test : revision.tests()) {
    for (const v1::Content* content : {&test.input_content(), &test.answer_content()})
      sizes[content->digest()] = content->size();
    largest_answer = std::max(largest_answer, SizeOf(test.answer_content()));
  }
  int64_t total = 0;
  for (const auto& [digest, size] : sizes) total += size;
  RETURN_IF_ERROR(CheckContentsFit(total));
  return FitOutputLimit(largest_answer, revision.has_checker(), *revision.mutable_settings());
}

absl::Status UploadContents(const GradingParts& parts, const Call& call, const Cases& tests,
                            const TestKit& kit) {
  for (const v1::Case& test : tests) {
    for (const v1::Content* content : {&test.input_content(), &test.answer_content()}) {
      if (!content->digest().empty())
        RETURN_IF_ERROR(Upload(store::Uploads(parts.batches), call, *content, kit));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::GetTestFileResponse> GetTestFile(const GradingParts& parts, Call& call,
                                                    const v1::GetTestFileRequest& request) {
  RETURN_IF_ERROR(FirstError({CheckAssignmentId(request.assignment_id()),
                              Require(request.key_case() != v1::GetTestFileRequest::KEY_NOT_SET,
                                      "give input_of, answer_of or digest")}));
  ASSIGN_OR_RETURN(const store::GradebookHead head,
                   parts.store.FindGradebook(AssignmentOf(call, request), std::nullopt));
  store::Uploads uploads(parts.batches);
  if (request.has_digest()) return uploads.ReadKept(head.key, request.digest(), request.offset());
  ASSIGN_OR_RETURN(const auto revision, parts.revisions.Get(head.key, head.assignment.revision()));
  ASSIGN_OR_RETURN(const v1::Content content, NamedContent(*revision, request));
  if (!content.digest().empty())
    return uploads.ReadKept(head.key, content.digest(), request.offset());
  RETURN_IF_ERROR(Require(request.offset() == 0, "no piece of the file starts at that offset"));
  v1::GetTestFileResponse reply;
  reply.set_data(content.data());
  reply.set_size(SizeOf(content));
  return reply;
}

}  // namespace blizzard::service
