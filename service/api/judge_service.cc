#include "service/api/judge_service.h"

#include <absl/status/statusor.h>

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "blizzard/v1/report.pb.h"
#include "proto/chunk.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/generate.h"
#include "service/api/audit.h"
#include "service/api/explain.h"
#include "service/batch/request_checks.h"
#include "service/files/sent_files.h"
#include "service/input/case_stream.h"
#include "service/input/test_source.h"
#include "service/report/case_report.h"
#include "service/report/report_writer.h"

namespace blizzard::service {
namespace {

struct Judging {
  ThreadPool& pool;
  ResultObserver on_judged;
  FileSources files;

  absl::StatusOr<Results> Judge(const Call& call, const Cases& cases, int first_index,
                                std::span<const Checked<ParsedCase>> parsed = {}) const {
    std::optional<Results> results =
        JudgeCases(pool, cases, first_index, [&call] { return call.cancelled(); }, parsed);
    if (!results) return absl::CancelledError("the call was cancelled");
    if (on_judged) on_judged(*results);
    return *std::move(results);
  }

  // Gives `take` each chunk of the request's cases, or else of those in `sent`, with its results.
  absl::Status JudgeAll(const Call& call, const v1::JudgeRequest& request, SentFiles sent,
                        int index, const MessageSink& say,
                        const std::function<absl::Status(const Chunk&, Results&)>& take) const {
    ChunkSource source = InChunks(request.cases());
    if (request.cases().empty()) {
      ASSIGN_OR_RETURN(const auto tests,
                       TestSource::Open(std::move(sent), {request.reading()}, say));
      source = tests.Cases();
    }
    for (Chunk chunk; !chunk.last; index += chunk.cases.size()) {
      if (index > std::numeric_limits<int>::max() - kMaxCasesPerMessage)
        return absl::InvalidArgumentError("there are more cases than indices");
      ASSIGN_OR_RETURN(chunk, source());
      ASSIGN_OR_RETURN(Results results, Judge(call, chunk.cases, index, chunk.parsed));
      RETURN_IF_ERROR(take(chunk, results));
    }
    return absl::OkStatus();
  }

  absl::Status Report(int first_index, const Call& call, const v1::JudgeRequest& request,
                      SentFiles sent, const ReportSink& sink) const {
    RETURN_IF_ERROR(CheckFormats(request.format(), request.options(), CaseFormats()));
    CaseReport report(request.format(), request.options(), sink);
    std::optional<Diagnoser> diagnoser;
    RETURN_IF_ERROR(JudgeAll(call, request, std::move(sent), first_index, NotesTo(sink),
                             [&](const Chunk& chunk, Results& results) {
                               if (!diagnoser) diagnoser.emplace(RulesOf(chunk.cases[0]));
                               for (int i = 0; i < results.size(); ++i) {
                                 diagnoser->Add(chunk.cases[i], results[i]);
                                 if (report.WantsInput(results[i]))
                                   report.AddInput(results[i], chunk.cases[i]);
                               }
                               return report.Add(results, chunk.progress);
                             }));
    if (diagnoser) report.summary().SetDiagnosis(diagnoser->Finish());
    return report.Finish();
  }

  absl::StatusOr<v1::JudgeResponse> Answer(const Call& call, const v1::JudgeRequest& request,
                                           int first_index) const {
    RETURN_IF_ERROR(CheckJudging(request));
    v1::JudgeResponse reply;
    if (request.files().empty() && request.format().empty()) {
      ASSIGN_OR_RETURN(*reply.mutable_results(), Judge(call, request.cases(), first_index));
      return reply;
    }
    SentFiles sent(call.owner());
    RETURN_IF_ERROR(sent.Add(request.files(), files.For(call)));
    size_t bytes = 0;
    const auto keep = [&](const Chunk& /*chunk*/, Results& results) {
      for (v1::CaseResult& result : results)
        bytes += (*reply.add_results() = std::move(result)).ByteSizeLong();
      return bytes <= kMaxMessageBytes
                 ? absl::OkStatus()
                 : absl::FailedPreconditionError(
                       "the results do not fit a message; ask for a format, or store a batch");
    };
    ASSIGN_OR_RETURN(v1::Report report, WholeReport([&](const ReportSink& sink) {
                       return request.format().empty()
                                  ? JudgeAll(call, request, std::move(sent), first_index,
                                             NotesTo(sink), keep)
                                  : Report(first_index, call, request, std::move(sent), sink);
                     }));
    reply.set_text(std::move(*report.mutable_text()));
    reply.mutable_file_texts()->Swap(report.mutable_file_texts());
    *reply.mutable_notes() = report.notes();
    reply.set_outcome(report.outcome());
    return reply;
  }

  static absl::Status CheckJudging(const v1::JudgeRequest& request) {
    return FirstError(
        {Require(!request.cases().empty() || !request.files().empty(), "the request has no cases"),
         Require(request.cases().empty() || request.files().empty(), "give either cases or files"),
         Check(request.reading())});
  }
};

absl::Status JudgeStream(const Judging& judging, Call& call) {
  for (int index = 0; index <= std::numeric_limits<int>::max() - kMaxCasesPerMessage;) {
    google::protobuf::Arena arena;
    v1::JudgeRequest& request = *v1::JudgeRequest::default_instance().New(&arena);
    const absl::StatusOr<bool> read = call.Read(request);
    if (!read.ok() || !*read) return read.status();
    ASSIGN_OR_RETURN(const v1::JudgeResponse reply, judging.Answer(call, request, index));
    RETURN_IF_ERROR(call.Write(reply));
    index += reply.results_size();
  }
  return absl::UnavailableError("this stream has run out of indices; open another");
}

}  // namespace

Service JudgeService(ThreadPool& pool, int max_calls, const ResultObserver& on_judged,
                     FileSources files) {
  const Judging judging = {pool, on_judged, files};
  const auto judge = [judging](const Call& call, const v1::JudgeRequest& request) {
    return judging.Answer(call, request, 0);
  };
  const auto audit = [files](const Call& call, const v1::AuditRequest& request,
                             const ReportSink& sink) {
    RETURN_IF_ERROR(Check(request.reading()));
    ASSIGN_OR_RETURN(SentFiles sent, SentFiles::From(request.files(), files.For(call)));
    return AuditFiles(std::move(sent), request, {}, sink);
  };
  const auto generate = [](const Call& /*call*/, const v1::GenerateRequest& request,
                           const ReportSink& sink) { return Generate(request, sink); };
  return {.name = "blizzard.v1.JudgeService",
          .methods = {{"Judge", Unary<v1::JudgeRequest, v1::JudgeResponse>(judge)},
                      {"JudgeStream", std::bind_front(JudgeStream, judging)},
                      {"JudgeFiles", WithStreamedFiles<v1::JudgeRequest>(
                                         files, std::bind_front(&Judging::Report, judging, 0))},
                      {"Explain", Unary<v1::ExplainRequest, v1::ExplainResponse>(
                                      std::bind_front(Explain, std::ref(pool), files))},
                      {"Audit", Whole<v1::AuditRequest>(audit)},
                      {"Generate", Whole<v1::GenerateRequest>(generate)}},
          .max_calls = max_calls,
          .for_readers = {"Judge", "JudgeStream", "JudgeFiles", "Explain", "Audit", "Generate"}};
}

}  // namespace blizzard::service
