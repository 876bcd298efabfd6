#ifndef BLIZZARD_SERVICE_API_PARTS_H_
#define BLIZZARD_SERVICE_API_PARTS_H_

#include <absl/status/statusor.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/v1/report.pb.h"
#include "proto/limits.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/batch/request_checks.h"
#include "service/course/course_parts.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"
#include "service/judge/judge_case.h"
#include "service/report/report_writer.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"
#include "service/store/uploads.h"

namespace blizzard::service {

// Where the files that requests name may be.
struct FileSources {
  store::Store* uploads = nullptr;
  bool disk = false;  // The callers are this process.

  // The ids are as in Uploads::Read.
  FileAccess For(const Call& call, const std::string& batch_id = "",
                 const std::string& assignment_id = "") const {
    FileAccess access = {.disk = disk, .owner = call.owner()};
    if (uploads != nullptr) {
      access.read_upload = [store = uploads, owner = call.owner(), batch_id, assignment_id](
                               const std::string& digest, const FileAccess::Take& take) {
        return store::Uploads(*store).Read(owner, digest, batch_id, assignment_id, take);
      };
    }
    return access;
  }
};

// What the methods that take files or give reports work on. All of it must outlive them.
struct ApiParts {
  CourseParts grading;
  FileSources files;
  ResultObserver on_judged;
};

// A method that writes a report. It may be served whole or as a stream.
template <typename Request>
using ReportMethod = std::function<absl::Status(Call&, const Request&, const ReportSink&)>;

template <typename Request>
absl::StatusOr<v1::Report> CallForReport(const ReportMethod<Request>& method, Call& call,
                                         const Request& request) {
  return WholeReport([&](const ReportSink& sink) {
    return method(call, request, [&](const v1::Report& part) {
      return call.cancelled() ? absl::CancelledError("the call was cancelled") : sink(part);
    });
  });
}

template <typename Request>
Handler Whole(ReportMethod<Request> method) {
  return Unary<Request, v1::Report>(std::bind_front(CallForReport<Request>, std::move(method)));
}

template <typename Request>
Handler InParts(ReportMethod<Request> method) {
  return OneRequest<Request>([method = std::move(method)](Call& call, const Request& request) {
    return method(call, request, [&call](const v1::Report& part) { return call.Write(part); });
  });
}

// The handler of a method whose first request has the options, and any of them `files`. Once the
// caller has sent all, `method` gets the first without its files.
template <typename Request>
Handler WithStreamedFiles(
    FileSources sources,
    std::function<absl::Status(Call&, const Request&, SentFiles, const ReportSink&)> method) {
  return [sources, method = std::move(method)](Call& call) {
    std::optional<Request> first;
    SentFiles sent(call.owner());
    FileAccess access = sources.For(call);
    for (Request request;;) {
      ASSIGN_OR_RETURN(const bool read, call.Read(request));
      if (!read) break;
      RETURN_IF_ERROR(Require(request.cases().empty(), "this call takes only files"));
      if constexpr (requires { request.batch_id(); }) {
        if (!first) access = sources.For(call, request.batch_id());
      }
      RETURN_IF_ERROR(sent.Add(request.files(), access));
      if (!first) first.emplace(request).clear_files();
    }
    // A caller who is gone looks like one who has sent everything.
    if (!first || call.cancelled()) return absl::InvalidArgumentError("the call has no request");
    // Or the call would count as idle from here on, and could be cancelled to make room.
    RETURN_IF_ERROR(FirstError({Check(first->reading()), call.StartWaiting()}));
    return method(call, *first, std::move(sent),
                  [&call](const v1::Report& part) { return call.Write(part); });
  };
}

// Runs `method`, and adds what it says to its reply's notes, or to its error.
template <typename Reply>
absl::StatusOr<Reply> WithNotes(
    const std::function<absl::StatusOr<Reply>(const MessageSink&)>& method) {
  Reply reply;
  ASSIGN_OR_RETURN(v1::Report said, WholeReport([&](const ReportSink& sink) {
                     ASSIGN_OR_RETURN(reply, method(NotesTo(sink)));
                     return absl::OkStatus();
                   }));
  said.mutable_notes()->MergeFrom(reply.notes());
  reply.mutable_notes()->Assign(
      said.notes().begin(),
      said.notes().begin() + std::min(said.notes_size(), kMaxCasesPerMessage));
  return reply;
}

// Each adds its methods, or puts them in place of those that take no files.
void AddBatchFiles(Service& batch_service, const ApiParts& parts);
void AddBatchReports(Service& batch_service, const ApiParts& parts);
void AddCourseFiles(Service& grading_service, const ApiParts& parts);
void AddGradebookReports(Service& grading_service, const ApiParts& parts);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_API_PARTS_H_
