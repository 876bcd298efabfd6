#include "client/terminal/assignment_table.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/util/time_util.h>

#include <map>
#include <nlohmann/json.hpp>

#include "client/terminal/batch_table.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "service/report/json.h"

namespace blizzard::client {
namespace {

std::string AssignmentJson(const v1::Assignment& assignment) {
  using google::protobuf::util::TimeUtil;
  return service::Dump({{"id", assignment.id()},
                        {"revision", assignment.revision()},
                        {"tests", assignment.test_count()},
                        {"max_points", service::PointsJson(assignment.max_points())},
                        {"students", assignment.student_count()},
                        {"submissions", assignment.submission_count()},
                        {"waiting", assignment.waiting_count()},
                        {"labels", std::map<std::string, std::string>(assignment.labels().begin(),
                                                                      assignment.labels().end())},
                        {"created", TimeUtil::ToString(assignment.create_time())},
                        {"updated", TimeUtil::ToString(assignment.update_time())}});
}

}  // namespace

std::string DescribePut(const v1::PutAssignmentResponse& put) {
  const v1::Assignment& assignment = put.assignment();
  const int waiting = assignment.waiting_count();
  return absl::StrCat(Printable(assignment.id()), put.changed() ? " is now at" : " is unchanged at",
                      " revision ", assignment.revision(), ", with ",
                      Counted(assignment.test_count(), "test"),
                      assignment.marking().groups().empty()
                          ? ""
                          : absl::StrCat(" worth ", assignment.max_points(), " points"),
                      waiting > 0 ? "; " + Counted(waiting, "submission") + " to grade" : "", "\n");
}

std::string AssignmentList(const std::vector<v1::Assignment>& assignments,
                           const std::string& format, bool colour) {
  std::string text;
  if (format != "table") {
    const bool lines = format == "jsonl";
    for (const v1::Assignment& each : assignments) {
      absl::StrAppend(&text, AssignmentJson(each),
                      lines || &each == &assignments.back() ? "\n" : ",\n");
    }
    return lines ? text : "{\"assignments\":[\n" + text + "]}\n";
  }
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
  columns.Write(text);
  return text;
}

}  // namespace blizzard::client
