#include "service/course/links.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/base/log.h"
#include "service/base/token.h"
#include "service/batch/request_checks.h"
#include "service/course/class_list.h"
#include "service/course/roster.h"
#include "service/course/whole_class.h"
#include "service/files/composed_name.h"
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

// Someone who is in the gradebook already keeps that row, and a team has one link.
absl::Status AddHolders(const CourseParts& parts, const Call& call, const People& people,
                        v1::CreateLinksRequest& request) {
  ClassNames names;
  if (!request.assignment_id().empty()) {
    ASSIGN_OR_RETURN(names, ReadClassNames(parts, AssignmentOf(call, request)));
  }
  const ClassList list(people, names);
  std::set<std::string> added;
  for (size_t i = 0; i < people.all().size(); ++i) {
    const v1::RosterEntry& person = people.all()[i];
    v1::LinkHolder holder;
    holder.set_student(NameIn(person, names.assignment_id));
    if (request.has_roster()) {
      holder.set_site(person.site());
      holder.set_site_id(person.id());
    }
    if (list.RowsOf(i).size() == 1) holder = list.RowsOf(i)[0];
    if (!person.withdrawn() && added.insert(holder.student()).second)
      *request.add_holders() = holder;
  }
  return absl::OkStatus();
}

absl::Status FindHolders(const CourseParts& parts, const Call& call,
                         v1::CreateLinksRequest& request) {
  ASSIGN_OR_RETURN(const auto stored, parts.rosters.Get(call.owner()));
  if (request.everyone()) {
    RETURN_IF_ERROR(Require(
        stored->is_stored(),
        "no roster is stored; store one with blizzard roster FILE, or give --student or --roster"));
    return AddHolders(parts, call, stored->people, request);
  }
  if (request.has_roster()) {
    RETURN_IF_ERROR(Require(!request.assignment_id().empty() && !stored->is_stored(),
                            "these links go by the stored roster; store this list with blizzard "
                            "roster FILE, and leave out --roster"));
    ASSIGN_OR_RETURN(const Roster roster, ReadRoster(request.roster(), request.roster_columns(),
                                                     parts.file_access(call)));
    RETURN_IF_ERROR(CheckNamesDiffer(roster.people, roster.path));
    return AddHolders(parts, call, roster.people, request);
  }
  for (v1::LinkHolder& holder : *request.mutable_holders()) {
    ASSIGN_OR_RETURN(*holder.mutable_student(),
                     FindStudent(parts, AssignmentOf(call, request), holder.student()));
    if (request.assignment_id().empty() || !holder.site().empty() || !holder.site_id().empty())
      continue;
    // Someone who is in the gradebook already keeps their course site's id.
    ASSIGN_OR_RETURN(const auto view,
                     parts.store.GetStudent(AssignmentOf(call, request), holder.student()));
    holder = WhoIs(holder.student(), view.standing);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateLinksResponse> CreateLinks(const CourseParts& parts,
                                                    const LinkOptions& options, Call& call,
                                                    v1::CreateLinksRequest request) {
  RETURN_IF_ERROR(Check(request));
  RETURN_IF_ERROR(FindHolders(parts, call, request));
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

// All the names that a student's links may be under.
absl::StatusOr<std::set<std::string>> NamesOfLinks(const CourseParts& parts,
                                                   const store::AssignmentName& name,
                                                   const std::string& typed) {
  std::set<std::string> names = {ComposedName(typed)};
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(name.owner));
  const People::Places found = roster->people.Called(ComposedName(typed));
  // Someone who is not on the roster may have a link from before it.
  if (found.size() > 1) return FindStudent(parts, {name.owner}, typed).status();
  for (const size_t place : found) {
    const v1::RosterEntry& person = roster->people.all()[place];
    names.insert(person.student());
    for (const std::string& alias : {person.name(), person.id()}) {
      if (!alias.empty() && roster->people.Called(alias) == found) names.insert(alias);
    }
    for (const auto& [assignment, earlier] : person.earlier_names()) names.insert(earlier);
  }
  return names;
}

absl::StatusOr<v1::RevokeLinksResponse> RevokeLinks(const CourseParts& parts, Call& call,
                                                    const v1::RevokeLinksRequest& request) {
  RETURN_IF_ERROR(Check(request));
  const store::AssignmentName name = AssignmentOf(call, request);
  std::vector<int> counts;
  if (request.all()) {
    ASSIGN_OR_RETURN(counts, parts.store.RemoveLinks(name, {}));
  }
  for (const std::string& student : request.students()) {
    ASSIGN_OR_RETURN(const std::set<std::string> names, NamesOfLinks(parts, name, student));
    ASSIGN_OR_RETURN(const auto removed,
                     parts.store.RemoveLinks(name, {names.begin(), names.end()}));
    counts.push_back(std::reduce(removed.begin(), removed.end()));
  }
  Log(Level::kInfo, "links revoked",
      {{"assignment", request.assignment_id()},
       {"owner", call.owner()},
       {"links", std::reduce(counts.begin(), counts.end())}});
  v1::RevokeLinksResponse reply;
  reply.mutable_revoked()->Add(counts.begin(), counts.end());
  return reply;
}

}  // namespace

void AddLinks(Service& grading_service, const CourseParts& parts, const LinkOptions& options) {
  grading_service.methods.insert(
      {{"CreateLinks", Unary<v1::CreateLinksRequest, v1::CreateLinksResponse>(
                           std::bind_front(CreateLinks, parts, options))},
       {"RevokeLinks", Handle(parts, RevokeLinks)}});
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
