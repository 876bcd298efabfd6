#ifndef BLIZZARD_PROTO_HAND_IN_H_
#define BLIZZARD_PROTO_HAND_IN_H_

#include <absl/status/status.h>

#include <string>
#include <string_view>
#include <utility>

#include "blizzard/v1/feedback.pb.h"
#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/settings.pb.h"

// What both sides of GradingService need to know about handing in.
namespace blizzard {

using Files = google::protobuf::RepeatedPtrField<v1::File>;

inline v1::File MakeFile(std::string name, std::string content) {
  v1::File file;
  file.set_name(std::move(name));
  file.set_content(std::move(content));
  return file;
}

// These give INVALID_ARGUMENT, with the cause, unless the schema allows the value.
absl::Status CheckAssignmentId(const std::string& id);
absl::Status CheckTestsFit(int count, size_t bytes);
absl::Status CheckTitle(const std::string& title);
absl::Status CheckFiles(const Files& files);
absl::Status CheckFileName(const std::string& name, bool is_repeated);

// "ASSIGNMENT/STUDENT", cut to leave room for a "~N".
std::string FirstBatchId(const std::string& assignment_id, const std::string& student);

// The `site` of a team's files that each member has as their own. `site_id` is then its name.
inline constexpr const char* kSiteOfTeams = "team";

// The codes of a v1::Review.
namespace review {
inline constexpr const char* kNoProgram = "no_program";
inline constexpr const char* kSeveralPrograms = "several_programs";
inline constexpr const char* kUnreadable = "unreadable";
inline constexpr const char* kNotGraded = "not_graded";
inline constexpr const char* kNoSubmission = "no_submission";
inline constexpr const char* kNotOnRoster = "not_on_roster";
inline constexpr const char* kDraft = "draft";
inline constexpr const char* kLocked = "locked";
}  // namespace review

v1::Review MakeReview(const char* code, std::string_view message);

inline v1::Review DraftReview() {
  return MakeReview(review::kDraft, "Moodle has it as a draft, which was never handed in");
}

// For an error in reading a student's files, or in finding the program among them: NOT_FOUND
// means that there is none, and ALREADY_EXISTS that there are several.
v1::Review ReviewOf(const absl::Status& error);

// Whether it has points, other than the 0 of files that make no program.
inline bool HasMark(const v1::Submission& submission) {
  const bool makes_no_program = submission.has_review() && submission.language().empty();
  return submission.overridden() || (submission.has_points() && !makes_no_program);
}

// Whether students could not see the assignment until it is due, or has closed.
inline bool OpensTooLate(const v1::Marking& marking) {
  const int64_t opens = marking.opens().seconds();
  return (marking.has_due() && marking.due().seconds() < opens) ||
         (marking.has_close() && marking.close().seconds() < opens);
}

// What the settings say of this student.
v1::StudentSettings SettingsOf(const std::string& student, const v1::Marking& marking);

// The number that a submission's id spells. 0, which no submission has, for any other text.
int SubmissionNumber(const std::string& id);

// Whether it waits to be graded, for the first time or again.
inline bool IsWaiting(const v1::Submission& submission) {
  return submission.state() == v1::Submission::STATE_QUEUED ||
         submission.state() == v1::Submission::STATE_RUNNING || submission.regrading();
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_HAND_IN_H_
