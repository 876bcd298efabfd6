#include "client/terminal/assignment_table.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <map>
#include <nlohmann/json.hpp>

#include "client/terminal/batch_table.h"
#include "client/terminal/tables.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/sizes.h"
#include "proto/times.h"
#include "service/marks/decisions.h"
#include "service/report/json.h"

namespace blizzard::client {
namespace {

std::string AssignmentJson(const v1::Assignment& assignment) {
  return service::Dump({{"id", assignment.id()},
                        {"revision", assignment.revision()},
                        {"tests", assignment.test_count()},
                        {"max_points", service::PointsJson(assignment.max_points())},
                        {"students", assignment.student_count()},
                        {"submissions", assignment.submission_count()},
                        {"waiting", assignment.waiting_count()},
                        {"labels", std::map<std::string, std::string>(assignment.labels().begin(),
                                                                      assignment.labels().end())},
                        {"created", TimestampText(assignment.create_time())},
                        {"updated", TimestampText(assignment.update_time())}});
}

service::Json DecisionJson(const v1::Decision& decision) {
  service::Json json = service::Json::object();
  const v1::StudentSettings& settings = decision.settings();
  if (decision.reset()) json["reset"] = true;
  if (decision.has_due()) json["due"] = TimestampText(decision.due());
  if (decision.has_points()) json["points"] = service::PointsJson(decision.points());
  if (!decision.submission_id().empty()) json["count"] = decision.submission_id();
  if (decision.withdraw()) json["withdraw"] = true;
  if (settings.has_late()) json["late"] = settings.late();
  if (!settings.file().empty()) json["file"] = settings.file();
  if (!settings.language().empty()) json["language"] = settings.language();
  return json;
}

std::string KindName(const v1::Event& event) {
  return EnumWord(v1::Event::Kind_Name(event.kind()), "KIND_");
}

std::string EventJson(const v1::Event& event) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? service::Json() : service::Json(text);
  };
  service::Json json = {{"time", TimestampText(event.time())},
                        {"author", or_null(event.author())},
                        {"kind", KindName(event)},
                        {"student", or_null(event.student())},
                        {"reason", or_null(event.reason())},
                        {"changes", event.changes()}};
  if (event.revision() > 0) json["revision"] = event.revision();
  if (event.has_decision()) json["decision"] = DecisionJson(event.decision());
  return service::Dump(json);
}

// An object a line, or for "json" the list `key` in one document.
template <typename Entry>
std::string JsonList(const std::string& key, const std::vector<Entry>& entries,
                     std::string (*to_json)(const Entry&), const std::string& format) {
  const bool lines = format == "jsonl";
  std::string text;
  for (const Entry& each : entries)
    absl::StrAppend(&text, to_json(each), lines || &each == &entries.back() ? "\n" : ",\n");
  return lines ? text : "{\"" + key + "\":[\n" + text + "]}\n";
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

std::string AssignmentList(const std::vector<v1::Assignment>& assignments,
                           const std::string& format, bool colour) {
  if (format != "table") return JsonList("assignments", assignments, AssignmentJson, format);
  if (assignments.empty()) return "No assignments.\n";
  Columns columns("lrrrrrl", colour);
  columns.AddHeader(
      {"ASSIGNMENT", "REVISION", "TESTS", "STUDENTS", "SUBMISSIONS", "WAITING", "UPDATED"});
  for (const v1::Assignment& each : assignments) {
    columns.Add({{each.id()},
                 {std::to_string(each.revision())},
                 {std::to_string(each.test_count())},
                 {std::to_string(each.student_count())},
                 {std::to_string(each.submission_count())},
                 {std::to_string(each.waiting_count())},
                 {LocalTime(each.update_time())}});
  }
  std::string text;
  columns.Write(text);
  return text;
}

std::string StandingText(const std::string& name, const v1::GetStudentResponse& student) {
  const v1::Submission& row = student.row();
  if (student.decisions().withdraw()) return name + " is withdrawn";
  if (!student.has_row()) return name + " has handed in nothing";
  if (!HasMark(row)) {
    return absl::StrCat(name, " has no mark: submission ", row.id(), " is ",
                        row.has_review() ? "to review: " + row.review().message()
                                         : service::StateName(row.state()));
  }
  return absl::StrCat(name, " has ", OutOf(row.points(), row.max_points()),
                      row.overridden() ? ", overridden" : ", from submission " + row.id(),
                      row.late() && !row.overridden() ? ", which is late" : "",
                      IsWaiting(row) ? "; grading is under way" : "",
                      row.note().empty() ? "" : "; " + row.note());
}

std::string ShowStudent(const std::string& name, const v1::GetStudentResponse& student,
                        const std::string& format) {
  if (format == "table") {
    std::string text = Printable(StandingText(name, student)) + '\n';
    for (const std::string& line : marks::DecisionDifference({}, student.decisions()))
      text += "  " + Printable(line) + '\n';
    const v1::DiskUse& use = student.disk_use();
    if (use.bytes() > use.quota() / 2)
      absl::StrAppend(&text, "  stored: ", SizeText(use.bytes()), " of ", SizeText(use.quota()),
                      "\n");
    return text;
  }
  const v1::Submission& row = student.row();
  const auto points = [&row](double value) {
    return HasMark(row) ? service::PointsJson(value) : service::Json();
  };
  return service::Dump({{"student", name},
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

std::string EventList(const std::vector<v1::Event>& events, const std::string& format,
                      bool colour) {
  if (format != "table") return JsonList("events", events, EventJson, format);
  Columns columns("lllll", colour);
  columns.AddHeader({"TIME", "BY", "EVENT", "STUDENT", "WHAT"});
  for (const v1::Event& event : events) {
    std::vector<std::string> what(event.changes().begin(), event.changes().end());
    if (event.revision() == 1) what.push_back(Counted(event.test_count(), "test"));
    if (!event.reason().empty()) what.push_back("reason: " + event.reason());
    columns.Add(
        {{LocalTime(event.time())},
         {event.author().empty() ? "-" : event.author()},
         {KindName(event) + (event.revision() > 0 ? absl::StrCat(" ", event.revision()) : "")},
         {event.student()},
         {absl::StrJoin(what, "; ")}});
  }
  std::string text;
  columns.Write(text);
  return text;
}

}  // namespace blizzard::client
