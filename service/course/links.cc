#include "service/course/links.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/base/log.h"
#include "service/base/token.h"
#include "service/course/class_list.h"
#include "service/course/hand_in.h"
#include "service/course/roster.h"
#include "service/course/whole_class.h"
#include "service/files/composed_name.h"
#include "service/grading/feedback.h"
#include "service/grading/grading_checks.h"
#include "service/marks/facts.h"
#include "service/marks/standing.h"
#include "service/program/language.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

// The page knows a student's link by this too.
constexpr std::string_view kLinkPrefix = "blzlink_";

// A token is too long to guess, so its hash needs no salt.
std::string DigestOfLink(std::string_view token) {
  Digest digest;
  digest.Add(token);
  return digest.Hex();
}

// Someone who is in the gradebook already keeps that row.
absl::Status AddHoldersOnRoster(const GradingParts& parts, const FileAccess& access, Call& call,
                                v1::CreateLinksRequest& request) {
  v1::GetGradebookRequest wanted;
  wanted.set_assignment_id(request.assignment_id());
  ASSIGN_OR_RETURN(const v1::GetGradebookResponse book, ReadGradebook(parts, call, wanted));
  ASSIGN_OR_RETURN(const Roster roster, ReadRoster(request.roster(), access));
  ASSIGN_OR_RETURN(const auto rows, RowsOfRoster(roster, {book.rows().begin(), book.rows().end()}));
  for (const v1::Submission& row : rows) {
    v1::LinkHolder& holder = *request.add_holders();
    holder.set_student(row.student());
    holder.set_site(row.site());
    holder.set_site_id(row.site_id());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateLinksResponse> CreateLinks(const GradingParts& parts,
                                                    const LinkOptions& options, Call& call,
                                                    v1::CreateLinksRequest request) {
  if (request.has_roster())
    RETURN_IF_ERROR(AddHoldersOnRoster(parts, options.file_access(call), call, request));
  RETURN_IF_ERROR(Check(request));
  if (options.open_to_all) {
    return absl::FailedPreconditionError(
        "this server has no tokens, so whoever has a link could read the whole class and its "
        "tests; start it with --tokens tokens.txt, which makes that file");
  }
  v1::CreateLinksResponse reply;
  reply.set_pages_url(options.pages_url);
  const std::string url(
      absl::StripSuffix(request.url().empty() ? options.pages_url : request.url(), "/"));
  if (request.has_url() && url.empty()) {
    return absl::InvalidArgumentError(
        "the links would lead nowhere; start the server with --http-listen, or give --url");
  }
  if (request.holders().empty()) return reply;
  if (request.has_url()) reply.set_text("student,url\n");
  std::map<std::string, v1::LinkHolder> by_digest;
  for (v1::LinkHolder holder : request.holders()) {
    holder.DiscardUnknownFields();
    holder.set_student(ComposedName(holder.student()));
    ASSIGN_OR_RETURN(const std::string secret, NewToken());
    const std::string token = std::string(kLinkPrefix) + secret;
    if (request.has_url())
      absl::StrAppend(reply.mutable_text(), CsvText(holder.student()), ",",
                      CsvText(absl::StrCat(url, "/#token=", token)), "\n");
    by_digest[DigestOfLink(token)] = std::move(holder);
    reply.add_tokens(token);
  }
  RETURN_IF_ERROR(parts.store.AddLinks({call.owner(), request.assignment_id()}, by_digest));
  Log(Level::kInfo, "links made",
      {{"assignment", request.assignment_id()},
       {"owner", call.owner()},
       {"links", request.holders_size()}});
  return reply;
}

absl::StatusOr<v1::RevokeLinksResponse> RevokeLinks(const GradingParts& parts, Call& call,
                                                    const v1::RevokeLinksRequest& request) {
  RETURN_IF_ERROR(Check(request));
  std::vector<std::string> students;
  for (const std::string& student : request.students()) students.push_back(ComposedName(student));
  ASSIGN_OR_RETURN(const std::vector<int> counts,
                   parts.store.RemoveLinks({call.owner(), request.assignment_id()}, students));
  Log(Level::kInfo, "links revoked",
      {{"assignment", request.assignment_id()},
       {"owner", call.owner()},
       {"links", std::reduce(counts.begin(), counts.end())}});
  v1::RevokeLinksResponse reply;
  reply.mutable_revoked()->Add(counts.begin(), counts.end());
  return reply;
}

store::AssignmentName AssignmentOfLink(const Caller& link) {
  return {link.owner, link.assignment_id, link.assignment_key};
}

absl::StatusOr<v1::GetLinkResponse> GetLink(const GradingParts& parts, Call& call,
                                            const v1::GetLinkRequest& /*request*/) {
  const Caller& link = call.caller();
  if (link.role != Role::kStudent)
    return absl::FailedPreconditionError("the token is not a student's link");
  ASSIGN_OR_RETURN(const store::StudentView view,
                   parts.store.GetStudent(AssignmentOfLink(link), link.student));
  const v1::Assignment& assignment = view.assignment;
  const v1::Marking marking = marks::WithExtension(assignment.marking(), view.standing.decisions);
  v1::GetLinkResponse reply;
  reply.set_assignment_id(link.assignment_id);
  reply.set_student(link.student);
  reply.set_max_points(assignment.max_points());
  if (marking.has_due()) *reply.mutable_due() = marking.due();
  if (marking.has_close()) *reply.mutable_close() = marking.close();
  reply.set_late_penalty(marking.late_penalty());
  reply.set_counts(marking.counts());
  if (const auto left = marks::AttemptsLeft(marking, view.standing)) reply.set_attempts_left(*left);
  const Languages languages(assignment.settings());
  for (const Language& language : languages.all()) {
    if (language.suffixes.empty()) continue;
    v1::GetLinkResponse::Choice& choice = *reply.add_languages();
    choice.set_title(language.title);
    choice.mutable_suffixes()->Add(language.suffixes.begin(), language.suffixes.end());
  }
  return reply;
}

// Fills in the link's assignment and student, and refuses a request that names others.
template <typename Request>
absl::StatusOr<Request> WithinLink(const Caller& link, Request request) {
  bool within = request.assignment_id().empty() || request.assignment_id() == link.assignment_id;
  request.set_assignment_id(link.assignment_id);
  if constexpr (requires { request.student(); }) {
    within =
        within && (request.student().empty() || ComposedName(request.student()) == link.student);
    request.set_student(link.student);
  }
  if (within) return request;
  return absl::PermissionDeniedError("a link is only for its own student and assignment");
}

absl::StatusOr<v1::CreateSubmissionResponse> CreateOwnSubmission(
    const GradingParts& parts, Call& call, const v1::CreateSubmissionRequest& asked) {
  const Caller& link = call.caller();
  if (asked.has_review() || !asked.worker().empty() || !asked.site().empty() ||
      !asked.site_id().empty() ||
      asked.handed_in_case() != v1::CreateSubmissionRequest::HANDED_IN_NOT_SET) {
    return absl::PermissionDeniedError(
        "a student's link may not set review, worker, site, site_id or handed_in");
  }
  ASSIGN_OR_RETURN(v1::CreateSubmissionRequest request, WithinLink(link, asked));
  // Or request ids could be stored without end, past the limit on submissions.
  if (!request.request_id().empty()) request.clear_unless_unchanged();
  request.set_site(link.site);
  request.set_site_id(link.site_id);
  request.set_require_program(true);
  ASSIGN_OR_RETURN(v1::CreateSubmissionResponse reply, HandIn(parts, {}, call, std::move(request)));
  *reply.mutable_submission() = ForStudent(reply.submission());
  return reply;
}

absl::StatusOr<v1::GetSubmissionResponse> GetOwnSubmission(const GradingParts& parts, Call& call,
                                                           const v1::GetSubmissionRequest& asked) {
  ASSIGN_OR_RETURN(const auto request, WithinLink(call.caller(), asked));
  ASSIGN_OR_RETURN(v1::GetSubmissionResponse reply, GetSubmission(parts, call, request));
  *reply.mutable_submission() = ForStudent(reply.submission());
  return reply;
}

absl::StatusOr<v1::GetFeedbackResponse> GetOwnFeedback(const GradingParts& parts, Call& call,
                                                       const v1::GetFeedbackRequest& asked) {
  ASSIGN_OR_RETURN(const auto request, WithinLink(call.caller(), asked));
  return GetFeedback(parts, call, request);
}

absl::StatusOr<v1::ListSubmissionsResponse> ListOwnSubmissions(
    const GradingParts& parts, Call& call, const v1::ListSubmissionsRequest& asked) {
  ASSIGN_OR_RETURN(const auto request, WithinLink(call.caller(), asked));
  ASSIGN_OR_RETURN(v1::ListSubmissionsResponse reply, ListSubmissions(parts, call, request));
  for (v1::Submission& submission : *reply.mutable_submissions())
    submission = ForStudent(submission);
  if (reply.has_row()) *reply.mutable_row() = ForStudent(reply.row());
  return reply;
}

}  // namespace

void AddLinks(Service& grading_service, GradingParts parts, const LinkOptions& options) {
  grading_service.methods.insert(
      {{"CreateLinks", Unary<v1::CreateLinksRequest, v1::CreateLinksResponse>(
                           std::bind_front(CreateLinks, parts, options))},
       {"RevokeLinks", Handle(parts, RevokeLinks)},
       {"GetLink", Handle(parts, GetLink)}});
  grading_service.for_readers.insert("GetLink");
  grading_service.for_students = {{"GetLink", Handle(parts, GetLink)},
                                  {"CreateSubmission", Handle(parts, CreateOwnSubmission)},
                                  {"GetSubmission", Handle(parts, GetOwnSubmission)},
                                  {"GetFeedback", Handle(parts, GetOwnFeedback)},
                                  {"ListSubmissions", Handle(parts, ListOwnSubmissions)}};
}

bool IsLinkToken(std::string_view token) { return token.starts_with(kLinkPrefix); }

absl::StatusOr<Caller> HolderOfLink(store::GradingStore& store, std::string_view token) {
  ASSIGN_OR_RETURN(const std::optional<store::StoredLink> link,
                   store.FindLink(DigestOfLink(token)));
  if (!link) return absl::UnauthenticatedError("the link is not known, or has been revoked");
  return Caller{.owner = link->assignment.owner,
                .role = Role::kStudent,
                .assignment_id = link->assignment.id,
                .student = link->holder.student(),
                .site = link->holder.site(),
                .site_id = link->holder.site_id(),
                .assignment_key = link->assignment.key};
}

}  // namespace blizzard::service
