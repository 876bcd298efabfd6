// The commands that manage stored batches: batches, status, cancel and delete.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/grading_client.h"
#include "client/terminal/batch_table.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Batches final : public BatchCommand {
 public:
  Help help() const override {
    return {"batches", "List the stored batches, the newest first", R"(
  blizzard batches
  blizzard batches --state open --format jsonl
  blizzard batches --prefix week-3/ --label student=kim --since 2026-03-01)"};
  }

  void Declare(Flags& flags) override {
    std::vector<std::string> names;
    for (int number = v1::Batch::STATE_OPEN; number <= v1::Batch::State_MAX; ++number) {
      const auto state = static_cast<v1::Batch::State>(number);
      states_[names.emplace_back(StateName(state))] = state;
    }
    flags.Choice({"--state", "STATE", "List only these"}, names, state_name_);
    flags.Texts({"--label", "KEY=VALUE", "Only those with this label; may be repeated"}, labels_);
    flags.Check("--label", CheckLabel);
    flags.Text({"--prefix", "TEXT", "Only those whose id starts with this"}, prefix_);
    DeclareTime(flags, "--since", "Only those created at or after this", since_);
    DeclareTime(flags, "--until", "Only those created before this", until_);
    DeclareBatchFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    BatchList list(format_, console.colour());
    v1::ListBatchesRequest request;
    if (!state_name_.empty()) request.set_state(states_.at(state_name_));
    for (const auto& [key, value] : ParseLabels(labels_)) (*request.mutable_labels())[key] = value;
    request.set_id_prefix(EscapeNonUtf8(prefix_.value_or("")));
    if (since_) *request.mutable_since() = ParseTime(*since_);
    if (until_) *request.mutable_until() = ParseTime(*until_);
    // Release 1.0.0 would ignore these filters. It is told by its lack of assignments.
    if (!labels_.empty() || prefix_ || since_ || until_) {
      RETURN_IF_ERROR(
          connection.Call<v1::ListAssignmentsResponse>(v1::ListAssignmentsRequest()).status());
    }
    do {
      ASSIGN_OR_RETURN(const v1::ListBatchesResponse page,
                       connection.Call<v1::ListBatchesResponse>(request));
      RETURN_IF_ERROR(console.Print(list.Add(page.batches())));
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return PrintAndExit(console, list.Finish(), ExitCode::kPassed);
  }

 private:
  std::map<std::string, v1::Batch::State> states_;
  std::string state_name_;
  std::vector<std::string> labels_;
  std::optional<std::string> prefix_;
  std::optional<std::string> since_;
  std::optional<std::string> until_;
  std::string format_ = "table";
};

class Status final : public BatchCommand {
 public:
  Help help() const override {
    return {"status", "Show a stored batch's state and counts", R"(
  blizzard status week-3
  blizzard status week-3 --wait --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    flags.Switch("--wait", "Wait for the batch to end, and exit as results would", wait_);
    DeclareBatchFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    const absl::StatusOr<v1::Batch> found = GetBatch(connection, id_);
    if (absl::IsNotFound(found.status()) && IsAssignment(connection, id_))
      console.Say(id_ + " is an assignment; see blizzard gradebook");
    ASSIGN_OR_RETURN(v1::Batch batch, found);
    if (batch.state() == v1::Batch::STATE_OPEN) console.Say(WhyIncomplete(batch));
    while (wait_ && !batch.has_end_time()) {
      ASSIGN_OR_RETURN(batch, GetBatch(connection, id_, /*wait_seconds=*/1));
    }
    ASSIGN_OR_RETURN(const v1::Diagnosis diagnosis, Diagnose(connection, batch));
    return PrintAndExit(console, ShowBatch(batch, diagnosis, format_, console.colour()),
                        wait_ ? ExitCodeFor(SummaryOf(batch)) : ExitCode::kPassed);
  }

 private:
  std::string id_;
  bool wait_ = false;
  std::string format_ = "table";
};

class Cancel final : public BatchCommand {
 public:
  Help help() const override {
    return {"cancel", "Stop judging a stored batch, and keep its finished results", R"(
  blizzard cancel week-3)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    DeclareBatchFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    v1::CancelBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const v1::CancelBatchResponse reply,
                     connection.Call<v1::CancelBatchResponse>(request));
    if (reply.batch().state() != v1::Batch::STATE_CANCELLED) {
      console.Say("the batch had already ended, so there was nothing to cancel");
    }
    return PrintAndExit(console, ShowBatch(reply.batch(), {}, format_, console.colour()),
                        ExitCode::kPassed);
  }

 private:
  std::string id_;
  std::string format_ = "table";
};

class Delete final : public BatchCommand {
 public:
  Help help() const override {
    return {"delete", "Remove a stored batch, or an assignment with its submissions", R"(
  blizzard delete week-3
  blizzard delete week-3 --force)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    flags.Switch("--force", "Delete an assignment that has submissions, without asking", force_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    if (absl::IsNotFound(GetBatch(connection, id_).status()) && IsAssignment(connection, id_))
      return DeleteAssignment(connection, console);
    v1::DeleteBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const v1::DeleteBatchResponse reply,
                     connection.Call<v1::DeleteBatchResponse>(request));
    console.Say(reply.deleted() ? "deleted batch \"" + id_ + '"'
                                : "there is no batch \"" + id_ + "\" to delete");
    if (IsAssignment(connection, id_)) console.Say("an assignment of the same id remains");
    return ExitCode::kPassed;
  }

 private:
  absl::StatusOr<ExitCode> DeleteAssignment(const Connection& connection, Console& console) const {
    v1::DeleteAssignmentRequest request;
    request.set_assignment_id(id_);
    request.set_only_if_empty(!force_);
    absl::StatusOr<v1::DeleteAssignmentResponse> reply =
        connection.Call<v1::DeleteAssignmentResponse>(request);
    if (absl::IsFailedPrecondition(reply.status())) {
      const std::string why(reply.status().message());
      if (!console.Confirm(why + ". Delete them all, with their marks?"))
        return absl::FailedPreconditionError(why + ", so it was not deleted; --force deletes it");
      request.set_only_if_empty(false);
      reply = connection.Call<v1::DeleteAssignmentResponse>(request);
    }
    RETURN_IF_ERROR(reply.status());
    console.Say("deleted assignment \"" + id_ + "\" with " +
                Counted(reply->assignment().submission_count(), "submission") +
                " and their batches");
    return ExitCode::kPassed;
  }

  std::string id_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> BatchesCommand() { return std::make_unique<Batches>(); }

std::unique_ptr<Command> StatusCommand() { return std::make_unique<Status>(); }

std::unique_ptr<Command> CancelCommand() { return std::make_unique<Cancel>(); }

std::unique_ptr<Command> DeleteCommand() { return std::make_unique<Delete>(); }

}  // namespace blizzard::client
