#ifndef BLIZZARD_PROTO_DIFFERENCES_H_
#define BLIZZARD_PROTO_DIFFERENCES_H_

#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/history.pb.h"

namespace blizzard {

// Whether the result of `stored` may stand for `sent`, as SubmitCases defines it. Returns an empty
// string if so, and otherwise what `stored` has instead: "another answer".
std::string CaseDifference(const v1::Case& stored, const v1::Case& sent);

// "main.txt in python", or nothing if no file has been chosen.
std::string ChosenFile(const v1::Decision& decisions);

// A line for each thing that differs: "points: 80 -> 85".
std::vector<std::string> DecisionDifference(const v1::Decision& before, const v1::Decision& after);

// The label that holds a digest of a revision's tests.
inline constexpr const char* kTestsLabel = "blizzard.tests";

// A line for each way in which `after` differs from `before`, in the words of assignment.yaml:
// "late_penalty: 20 -> 50". None if they would give the same results. Marking.students is no part
// of a revision, and is ignored.
std::vector<std::string> RevisionDifference(const v1::PutAssignmentRequest& before,
                                            const v1::PutAssignmentRequest& after);

// The label kTestsLabel of an Assignment or of a revision, or an empty string.
std::string TestsDigestOf(const auto& labelled) {
  const auto found = labelled.labels().find(kTestsLabel);
  return found == labelled.labels().end() ? "" : found->second;
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_DIFFERENCES_H_
