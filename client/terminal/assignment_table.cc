#include "client/terminal/assignment_table.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <map>
#include <utility>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "client/terminal/batch_table.h"
#include "proto/differences.h"
#include "proto/hand_in.h"
#include "proto/print/columns.h"
#include "proto/print/json.h"
#include "proto/print/text.h"
#include "proto/print/words.h"
#include "proto/sizes.h"
#include "proto/times.h"

namespace blizzard::client {
namespace {

Json AssignmentJson(const v1::Assignment& assignment) {
  return {{"id", assignment.id()},
          {"title", assignment.title()},
          {"revision", assignment.revision()},
          {"tests", assignment.test_count()},
          {"max_points", PointsJson(assignment.max_points())},
          {"students", assignment.student_count()},
          {"submissions", assignment.submission_count()},
          {"waiting", assignment.waiting_count()},
          {"labels", std::map<std::string, std::string>(assignment.labels().begin(),
                                                        assignment.labels().end())},
          {"created", TimestampText(assignment.create_time())},
          {"updated", TimestampText(assignment.update_time())}};
}

Json DecisionJson(const v1::Decision& decision) {
  Json json = Json::object();
  const v1::StudentSettings& settings = decision.settings();
  if (decision.reset()) json["reset"] = true;
  if (decision.has_due()) json["due"] = TimestampText(decision.due());
  if (decision.has_points()) json["points"] = PointsJson(decision.points());
  if (!decision.submission_id().empty()) json["count"] = decision.submission_id();
  if (decision.withdraw()) json["withdraw"] = true;
  if (decision.reinstate()) json["reinstate"] = true;
  if (settings.has_late()) json["late"] = settings.late();
  if (!settings.file().empty()) json["file"] = settings.file();
  if (!settings.language().empty()) json["language"] = settings.language();
  return json;
}

std::string KindName(const v1::Event& event) {
  return EnumWord(v1::Event::Kind_Name(event.kind()), "KIND_");
}

Json EventJson(const v1::Event& event) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json = {{"time", TimestampText(event.time())},
               {"author", or_null(event.author())},
               {"kind", KindName(event)},
               {"student", or_null(event.student())},
               {"reason", or_null(event.reason())},
               {"changes", event.changes()}};
  if (event.revision() > 0) json["revision"] = event.revision();
  if (event.has_decision()) json["decision"] = DecisionJson(event.decision());
  return json;
}

}  // namespace

std::string DescribePut(const v1::PutAssignmentResponse& put) {
  const v1::Assignment& assignment = put.assignment();
  const int waiting = assignment.waiting_count();
  std::string text = absl::StrCat(
      Printable(assignment.id()), put.changed() ? " is now at" : " is unchanged at", " revision ",
      assignment.revision(), ", with ", Counted(assignment.test_count(), "test"),
      assignment.marking().groups().empty()
          ? ""
          : absl::StrCat(" worth ", assignment.max_points(), " points"),
      "; students can see ",
      put.visible_count() == 0 ? "none" : std::to_string(put.visible_count()),
      waiting > 0 ? "; " + Counted(waiting, "submission") + " to grade" : "", "\n");
  for (const std::string& change : put.changes()) text += "  " + Printable(change) + '\n';
  return text;
}

Listing AssignmentListing(const std::string& format, Console& console) {
  return {"assignments",
          format,
          "lrrrrrl",
          {"ASSIGNMENT", "REVISION", "TESTS", "STUDENTS", "SUBMISSIONS", "WAITING", "UPDATED"},
          console};
}

void AddTo(Listing& listing, const v1::Assignment& assignment) {
  Columns::Row row = {{assignment.id()}};
  for (const int count :
       {assignment.revision(), assignment.test_count(), assignment.student_count(),
        assignment.submission_count(), assignment.waiting_count()})
    row.push_back({std::to_string(count)});
  row.push_back({LocalTime(assignment.update_time())});
  listing.Add(std::move(row), AssignmentJson(assignment));
}

std::string StandingText(const v1::GetStudentResponse& student) {
  const std::string& name = student.student();
  const v1::Submission& row = student.row();
  if (student.decisions().withdraw()) return name + " is withdrawn";
  if (!student.has_row()) return name + " has handed in nothing";
  if (!HasMark(row)) {
    return absl::StrCat(
        name, " has no mark: submission ", row.id(), " is ",
        row.has_review() ? "to review: " + row.review().message() : StateName(row.state()));
  }
  return absl::StrCat(name, " has ", OutOf(row.points(), row.max_points()),
                      row.overridden() ? ", overridden" : ", from submission " + row.id(),
                      row.late() && !row.overridden() ? ", which is late" : "",
                      IsWaiting(row) ? "; grading is under way" : "",
                      row.note().empty() ? "" : "; " + row.note());
}

std::string ShowStudent(const v1::GetStudentResponse& student, const std::string& format) {
  if (format == "table") {
    std::string text = Printable(StandingText(student)) + '\n';
    for (const std::string& line : DecisionDifference({}, student.decisions()))
      text += "  " + Printable(line) + '\n';
    const v1::DiskUse& use = student.disk_use();
    if (use.bytes() > use.quota() / 2)
      absl::StrAppend(&text, "  stored: ", SizeText(use.bytes()), " of ", SizeText(use.quota()),
                      "\n");
    return text;
  }
  const v1::Submission& row = student.row();
  const auto points = [&row](double value) { return HasMark(row) ? PointsJson(value) : Json(); };
  return Dump({{"student", student.student()},
               {"points", points(row.points())},
               {"max_points", points(row.max_points())},
               {"submission", row.id()},
               {"late", row.late()},
               {"overridden", row.overridden()},
               {"decisions", DecisionJson(student.decisions())},
               {"stored_bytes", student.disk_use().bytes()},
               {"quota_bytes", student.disk_use().quota()}}) +
         '\n';
}

Listing EventListing(const std::string& format, Console& console) {
  return {"events", format, "lllll", {"TIME", "BY", "EVENT", "STUDENT", "WHAT"}, console};
}

void AddTo(Listing& listing, const v1::Event& event) {
  std::vector<std::string> what(event.changes().begin(), event.changes().end());
  if (event.revision() == 1) what.push_back(Counted(event.test_count(), "test"));
  if (!event.reason().empty()) what.push_back("reason: " + event.reason());
  listing.Add(
      {{LocalTime(event.time())},
       {event.author().empty() ? "-" : event.author()},
       {KindName(event) + (event.revision() > 0 ? absl::StrCat(" ", event.revision()) : "")},
       {event.student()},
       {absl::StrJoin(what, "; ")}},
      EventJson(event));
}

}  // namespace blizzard::client
