// GradingService.GetFeedback.

#include <optional>
#include <string>

#include "proto/times.h"
#include "service/analysis/trace.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/grading/grading_checks.h"
#include "service/grading/grading_service.h"

namespace blizzard::service {
namespace {

constexpr absl::Duration kUsualWaitForHunt = absl::Minutes(1);

struct ReadFeedback {
  v1::GetFeedbackResponse reply;
  store::HuntState hunt = store::HuntState::kNone;
};

absl::StatusOr<ReadFeedback> ReadOnce(const GradingParts& parts, const Call& call,
                                      store::AssignmentName& name, const std::string& id) {
  ASSIGN_OR_RETURN(const store::StudentView view, ReadAuthorOf(parts, call, name, id));
  const int number = SubmissionNumber(id);
  ReadFeedback read;
  // Before the runs, among which a hunt stores its result before it ends.
  ASSIGN_OR_RETURN(read.hunt, parts.jobs.StateOfHunt(view.key, number));
  const marks::MarkedSubmission& own = *view.standing.Find(id);
  ASSIGN_OR_RETURN(const auto revision,
                   parts.revisions.Get(view.key, std::max(own.outcome.revision(), 1)));
  ASSIGN_OR_RETURN(const auto newest, parts.revisions.Get(view.key, view.assignment.revision()));
  const auto own_files = [&]() -> absl::StatusOr<Sources> {
    ASSIGN_OR_RETURN(const Files files, parts.store.LoadFiles(view.key, number));
    return ProgramIn(files, revision->languages, view.standing.decisions.settings())
        .value_or(Sources());
  };
  store::Runs runs;
  for (const auto& [outcome, run_set] : view.facts.Find(id)->gradings) {
    if (!own.has_mark() || MicrosOf(outcome.end_time()) != MicrosOf(own.outcome.end_time()))
      continue;
    const std::string program = revision->ProgramId(outcome.language(), outcome.program_digest());
    ASSIGN_OR_RETURN(runs, LoadOwnRuns(parts.jobs, view.key, program, run_set, own_files));
  }
  // It may have been graded before hunts were wanted, or by a release that made none. On a full
  // disk the feedback goes without.
  if (read.hunt == store::HuntState::kNone && own.counts && !own.is_waiting() &&
      newest->WantsHunt(own.hand_in) && !runs.empty() && revision->LacksHunt(own.outcome, runs) &&
      parts.jobs
          .AskForHunt(view.key, view.facts.student, number,
                      store::ForHunts(NameForWorkers(own.outcome.language())))
          .ok()) {
    ASSIGN_OR_RETURN(read.hunt, parts.jobs.StateOfHunt(view.key, number));
  }
  v1::Feedback& feedback = *read.reply.mutable_feedback() =
      revision->FeedbackFor(own.counts ? ToWire(*view.standing.row) : ToWire(own), runs, *newest);
  feedback.set_title(view.assignment.title());
  feedback.set_version(static_cast<int>(&own - view.standing.submissions.data()) + 1);
  feedback.set_hunting(read.hunt == store::HuntState::kUnderWay ||
                       read.hunt == store::HuntState::kLacksWorker);
  return read;
}

}  // namespace

absl::StatusOr<v1::GetFeedbackResponse> GetFeedback(const GradingParts& parts, Call& call,
                                                    const v1::GetFeedbackRequest& request) {
  RETURN_IF_ERROR(FirstError({CheckAssignmentId(request.assignment_id()),
                              Require(!request.submission_id().empty(), "submission_id is empty"),
                              CheckWait(request.wait())}));
  const std::string& id = request.submission_id();
  store::AssignmentName name = AssignmentOf(call, request);
  const absl::Duration wait = request.has_wait() ? ToDuration(request.wait()) : kUsualWaitForHunt;
  const auto read_once = [&] { return ReadOnce(parts, call, name, id); };
  const auto is_final = [](const ReadFeedback& now) {
    return now.hunt != store::HuntState::kUnderWay;
  };
  ASSIGN_OR_RETURN(ReadFeedback read, read_once());
  if (!is_final(read) && wait > absl::ZeroDuration()) {
    // Nothing announces that the last worker has gone, hence the interval.
    ASSIGN_OR_RETURN(read, ReadUntil(parts.store.WatchSubmission(name, SubmissionNumber(id)), call,
                                     wait, read_once, is_final, absl::Seconds(2)));
  }
  AddReplays(read.reply);
  return std::move(read.reply);
}

}  // namespace blizzard::service
