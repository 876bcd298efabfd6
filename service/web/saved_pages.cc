#include "service/web/saved_pages.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "blizzard/v1/batch_service.pb.h"
#include "proto/limits.h"
#include "proto/print/words.h"
#include "proto/support/status_macros.h"
#include "service/analysis/finding_words.h"
#include "service/analysis/trace.h"
#include "service/judge/wording.h"
#include "service/report/diagnosis_text.h"
#include "service/web/page.h"

namespace blizzard::service {
namespace {

// Any case within the contest's limits fits.
constexpr size_t kMaxSavedTraceBytes = size_t{32} << 20;

constexpr size_t kMaxSavedInputs = 20;

absl::StatusOr<v1::ExplainResponse> WholeTrace(const v1::ExplainRequest& request,
                                               const v1::CaseResult& result) {
  ASSIGN_OR_RETURN(v1::ExplainResponse trace, Trace(request, result, kMaxSavedTraceBytes));
  if (trace.steps_size() == trace.step_count()) return trace;
  return absl::InvalidArgumentError(absl::StrCat(
      "the case is too large for a page: its ", trace.step_count(), " steps need over ",
      kMaxSavedTraceBytes >> 20, " MiB; without --html it prints as text"));
}

v1::Batch BatchOf(const Summary& summary) {
  v1::Batch batch;
  batch.set_id(summary.batch_id());
  batch.set_state(summary.complete() ? v1::Batch::STATE_COMPLETED : v1::Batch::STATE_UNSPECIFIED);
  batch.set_case_count(static_cast<int>(summary.total()));
  batch.set_warned_count(static_cast<int>(summary.warned()));
  for (const v1::Verdict verdict : AllVerdicts()) {
    if (summary.count(verdict) == 0) continue;
    v1::Batch::VerdictCount& count = *batch.add_verdict_counts();
    count.set_verdict(verdict);
    count.set_count(static_cast<int>(summary.count(verdict)));
  }
  return batch;
}

class HtmlCases final : public CaseFormat {
 public:
  void Add(const v1::CaseResult& result, std::string& out) override {
    *pending_.add_results() = result;
    if (pending_.results_size() == kMaxCasesPerMessage) Flush(out);
  }

  void AddInFull(const v1::CaseResult& result, const v1::Case& input, std::string& out) override {
    address_ = absl::StrCat("batch=&case=", result.index());
    AddInput(result, input);
    Add(result, out);
  }

  bool WantsInput(const v1::CaseResult& result) const override {
    return inputs_.size() < kMaxSavedInputs && !Passed(result.verdict()) &&
           (HasValidInput(result) || result.has_error());
  }

  void AddInput(const v1::CaseResult& result, const v1::Case& input) override {
    v1::GetCaseResultResponse& kept = inputs_.emplace_back();
    *kept.mutable_result() = result;
    *kept.mutable_input() = input;
  }

  void Finish(const Summary& summary, std::string& out) override {
    Flush(out);
    v1::GetBatchResponse batch;
    *batch.mutable_batch() = BatchOf(summary);
    v1::DiagnoseBatchResponse diagnosis;
    *diagnosis.mutable_diagnosis() = summary.diagnosis();
    absl::StrAppend(&out, SavedReply("GetBatch/", batch), SavedReply("DiagnoseBatch/", diagnosis));
    if (!summary.marks().groups().empty()) out += SavedReply("marks/", summary.marks());
    for (const v1::GetCaseResultResponse& kept : inputs_) {
      const int index = kept.result().index();
      out += SavedReply(absl::StrCat("GetCaseResult/", index), kept);
      if (!kept.result().has_score()) continue;
      const auto trace = WholeTrace(TraceRequest(kept.input(), summary.diagnosis()), kept.result());
      if (trace.ok()) out += PackedReply(absl::StrCat("Explain/", index), *trace);
    }
    out += SavedPageEnd(summary.Sentence());
  }

  // The replays take long to make.
  std::string Ending(const Summary& summary) const override {
    HtmlCases copy = *this;
    copy.inputs_.clear();
    return FinishCopy(std::move(copy), summary);
  }

 private:
  void Flush(std::string& out) {
    if (!std::exchange(started_, true)) out += SavedPageStart(address_);
    out += SavedReply("ListCaseResults/", pending_);
    pending_.Clear();
  }

  std::string address_ = "batch=";
  bool started_ = false;
  v1::ListCaseResultsResponse pending_;
  std::vector<v1::GetCaseResultResponse> inputs_;
};

class HtmlGradebook final : public GradebookFormat {
 public:
  bool ShowsCases() const override { return true; }
  bool ShowsFiles() const override { return true; }

  void Begin(const v1::Assignment& assignment) override {
    *book_.mutable_assignment() = assignment;
    csv_format_->Begin(assignment);
  }

  void Add(const ReportRow& mark, std::string& out) override {
    out += std::exchange(start_, "");
    csv_format_->Add(mark, *csv_.mutable_text());
    v1::Submission& row = *book_.add_rows() = mark.submission;
    if (row.id().empty()) return;
    // The results need a batch to be found under, even if none was stored.
    row.set_batch_id(row.verdicts().empty() ? "" : row.id());
    v1::GetSubmissionResponse submission;
    *submission.mutable_submission() = row;
    *submission.mutable_files() = mark.files;
    out += SavedReply("GetSubmission/" + row.id(), submission);
    v1::ListCaseResultsResponse cases;
    *cases.mutable_results() = mark.cases;
    Summary counts;
    for (const v1::CaseResult& result : mark.cases) counts.Add(result);
    v1::GetBatchResponse batch;
    *batch.mutable_batch() = BatchOf(counts);
    batch.mutable_batch()->set_assignment_id(row.assignment_id());
    batch.mutable_batch()->set_submission_id(row.id());
    batch.mutable_batch()->set_student(row.student());
    absl::StrAppend(&out, SavedReply("GetBatch/" + row.id(), batch),
                    SavedReply("ListCaseResults/" + row.id(), cases));
  }

  void Finish(const v1::ClassSummary& summary, std::string& out) override {
    *book_.mutable_summary() = summary;
    csv_format_->Finish(summary, *csv_.mutable_text());
    absl::StrAppend(&out, start_, SavedReply("GetGradebook/", book_),
                    SavedReply("ExportGradebook/csv", csv_), SavedPageEnd(Sentence(summary)));
  }

 private:
  std::string start_ = SavedPageStart("assignment=");  // Until it is written.
  v1::GetGradebookResponse book_;
  const std::unique_ptr<GradebookFormat> csv_format_ = GradebookAsCsv();
  v1::ExportGradebookResponse csv_;
};

}  // namespace

std::string FeedbackPage(const v1::GetFeedbackResponse& reply) {
  const v1::Feedback& feedback = reply.feedback();
  const std::string text = absl::StrCat(FeedbackHeading(feedback), "\n\n", FeedbackText(feedback),
                                        "\n", FeedbackText(feedback, Locale::kKorean));
  return absl::StrCat(SavedPageStart("feedback="), SavedReply("GetFeedback/", reply),
                      SavedPageEnd(text));
}

std::string DiagnosisPage(v1::Diagnosis diagnosis, v1::Rules rules) {
  v1::GetFeedbackResponse reply;
  AddWordings(diagnosis);
  std::string text;
  for (const Locale locale : {Locale::kEnglish, Locale::kKorean}) {
    text += MistakesText(diagnosis, locale);
    for (const v1::Failure& failure : diagnosis.failures())
      absl::StrAppend(&text, "\n", failure.input(), VerdictWithReason(failure.result()), "\n",
                      ExplanationText(failure, locale), "\n");
  }
  *reply.mutable_feedback()->mutable_diagnosis() = std::move(diagnosis);
  reply.mutable_feedback()->set_rules(rules);
  AddReplays(reply, kMaxSavedTraceBytes);
  return absl::StrCat(SavedPageStart("diagnosis="), PackedReply("GetFeedback/", reply),
                      SavedPageEnd(text));
}

absl::StatusOr<std::string> ReplayPage(const v1::ExplainRequest& request,
                                       const v1::CaseResult& result) {
  ASSIGN_OR_RETURN(const v1::ExplainResponse trace, WholeTrace(request, result));
  return absl::StrCat(
      SavedPageStart("replay="), PackedReply("Explain/", trace),
      SavedPageEnd(absl::StrCat(trace.input(), "\nThe right answer is ", result.score(),
                                ".\n정답은 ", result.score(), "입니다.")));
}

std::unique_ptr<CaseFormat> CasesAsHtml() { return std::make_unique<HtmlCases>(); }

std::unique_ptr<GradebookFormat> GradebookAsHtml() { return std::make_unique<HtmlGradebook>(); }

}  // namespace blizzard::service
