#ifndef BLIZZARD_SERVICE_COURSE_COURSE_PARTS_H_
#define BLIZZARD_SERVICE_COURSE_COURSE_PARTS_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "proto/times.h"
#include "service/course/people.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"

// The methods of GradingService that concern a whole course: who is in it, and their totals.
namespace blizzard::service {

struct CourseRoster {
  int64_t version = 0;
  People people;   // Nobody if no roster is stored.
  v1::File sheet;  // As marks.StoredRoster.file.

  bool is_stored() const { return !people.all().empty(); }
};

// Keeps each course's roster indexed, so that finding one student does not read them all. It asks
// the store for the version each time. Thread-safe.
class RosterCache {
 public:
  explicit RosterCache(store::GradingStore& store) : store_(store) {}

  absl::StatusOr<std::shared_ptr<const CourseRoster>> Get(const std::string& owner);

 private:
  store::GradingStore& store_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const CourseRoster>> by_owner_ ABSL_GUARDED_BY(mutex_);
};

// All of it must outlive the handlers.
struct CourseParts : GradingParts {
  RosterCache& rosters;
  std::function<FileAccess(const Call&)> file_access = [](const Call&) { return FileAccess(); };
};

template <typename Request, typename Reply>
Handler Handle(const CourseParts& parts,
               absl::StatusOr<Reply> (*method)(const CourseParts&, Call&, const Request&)) {
  return Unary<Request, Reply>(std::bind_front(method, parts));
}

// students.cc. The methods that name or list students.
void AddStudentsByRoster(Service& grading_service, const CourseParts& parts);

// What a name that the staff have typed stands for: itself, if there is no roster or it is that of
// a row of the assignment, and else the row of the one person who has that name or id.
// INVALID_ARGUMENT if there is no such person.
absl::StatusOr<std::string> FindStudent(const CourseParts& parts, const store::AssignmentName& name,
                                        const std::string& typed);

// roster_service.cc. PutRoster, GetRoster and GetCaller.
void AddRoster(Service& grading_service, const CourseParts& parts);

// After a row is withdrawn or put back: where two could be one person's, the one left is theirs.
absl::Status SettleNames(const CourseParts& parts, store::AssignmentName name,
                         const std::string& student);

// totals.cc. For the staff, and for a link.
absl::StatusOr<v1::GetCourseResponse> GetCourse(const CourseParts& parts, Call& call,
                                                const v1::GetCourseRequest& request);

// task.cc.
absl::StatusOr<v1::GetTaskResponse> GetTask(const CourseParts& parts, Call& call,
                                            const v1::GetTaskRequest& request);

// trials.cc. For a link to one assignment.
absl::StatusOr<v1::CreateTrialResponse> CreateTrial(const CourseParts& parts, Call& call,
                                                    const v1::CreateTrialRequest& request);
absl::StatusOr<v1::GetTrialResponse> GetTrial(const CourseParts& parts, Call& call,
                                              const v1::GetTrialRequest& request);

// link_service.cc. All that a student's link may do, and the same methods for the staff.
void AddLinkMethods(Service& grading_service, const CourseParts& parts);

// FAILED_PRECONDITION if the link's student has left the roster.
absl::Status CheckStillInCourse(const CourseParts& parts, const Caller& link);

// The name of the row that a link has in an assignment.
std::string StudentOfLink(const Caller& link, const People& people,
                          const std::string& assignment_id);

inline bool HasOpened(const v1::Assignment& assignment, const Call& call) {
  return ToTime(assignment.marking().opens()) <= call.arrived();
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_COURSE_PARTS_H_
