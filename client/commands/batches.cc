// The commands that manage stored batches: batches, status, cancel and delete.

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/connect.h"
#include "client/rpc/grading_calls.h"
#include "client/terminal/batch_table.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/listing.h"
#include "proto/batch_id.h"
#include "proto/print/summary.h"
#include "proto/print/text.h"
#include "proto/print/words.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Batches final : public ServerCommand {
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
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    Listing listing = BatchListing(format_, console);
    v1::ListBatchesRequest request;
    if (!state_name_.empty()) request.set_state(states_.at(state_name_));
    *request.mutable_labels() = ParseLabels(labels_);
    request.set_id_prefix(EscapeNonUtf8(prefix_.value_or("")));
    if (since_) *request.mutable_since() = ParseTime(*since_);
    if (until_) *request.mutable_until() = ParseTime(*until_);
    RETURN_IF_ERROR(
        ForEachPage(connection, &BatchStub::ListBatches, request, [&](const auto& page) {
          for (const v1::Batch& batch : page.batches()) AddTo(listing, batch);
          return listing.Print();
        }));
    RETURN_IF_ERROR(listing.Finish());
    return ExitCode::kPassed;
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

class Status final : public ServerCommand {
 public:
  Help help() const override {
    return {"status", "Show a stored batch's state and counts", R"(
  blizzard status week-3
  blizzard status week-3 --wait --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    flags.Switch("--wait", "Wait for the batch to end, and exit as results would", wait_);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    const absl::StatusOr<v1::Batch> found = GetBatch(connection, id_);
    if (absl::IsNotFound(found.status()) && IsAssignment(connection, id_))
      console.Say(id_ + " is an assignment; see blizzard gradebook");
    ASSIGN_OR_RETURN(v1::Batch batch, found);
    if (batch.state() == v1::Batch::STATE_OPEN) console.Say(WhyIncomplete(batch));
    if (wait_) {
      ASSIGN_OR_RETURN(batch, AwaitBatch(connection, id_));
    }
    v1::DiagnoseBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const auto diagnosed, Summary(batch).failed() > 0
                                               ? connection.Call(&BatchStub::DiagnoseBatch, request)
                                               : v1::DiagnoseBatchResponse());
    return PrintAndExit(console, ShowBatch(batch, diagnosed.diagnosis(), format_, console.colour()),
                        wait_ ? ExitCodeFor(Summary(batch).outcome()) : ExitCode::kPassed);
  }

 private:
  std::string id_;
  bool wait_ = false;
  std::string format_ = "table";
};

class Cancel final : public ServerCommand {
 public:
  Help help() const override {
    return {"cancel", "Stop judging a stored batch, and keep its finished results", R"(
  blizzard cancel week-3)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    v1::CancelBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const v1::CancelBatchResponse reply,
                     connection.Call(&BatchStub::CancelBatch, request));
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

class Delete final : public ServerCommand {
 public:
  Help help() const override {
    return {"delete", "Remove stored batches, or assignments with their submissions", R"(
  blizzard delete build-41 build-42
  blizzard delete week-3 --force)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"ID", "", "The ids of batches or assignments"}, ids_);
    flags.Check("ID", CheckBatchId);
    flags.Switch("--force", "Delete an assignment that has submissions, without asking", force_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    // One that is refused does not keep the others.
    ExitCode code = ExitCode::kPassed;
    for (const std::string& id : ids_) {
      const bool is_assignment =
          absl::IsNotFound(GetBatch(connection, id).status()) && IsAssignment(connection, id);
      const absl::Status deleted = is_assignment ? DeleteAssignment(connection, id, console)
                                                 : DeleteBatch(connection, id, console);
      if (!absl::IsFailedPrecondition(deleted)) RETURN_IF_ERROR(deleted);
      if (deleted.ok()) continue;
      console.Say(std::string(deleted.message()));
      code = ExitCodeFor(deleted);
    }
    return code;
  }

 private:
  static absl::Status DeleteBatch(const Connection& connection, const std::string& id,
                                  Console& console) {
    v1::DeleteBatchRequest request;
    request.set_batch_id(id);
    ASSIGN_OR_RETURN(const v1::DeleteBatchResponse reply,
                     connection.Call(&BatchStub::DeleteBatch, request));
    console.Say(reply.deleted() ? "deleted batch \"" + id + '"'
                                : "there is no batch \"" + id + "\" to delete");
    if (IsAssignment(connection, id)) console.Say("an assignment of the same id remains");
    return absl::OkStatus();
  }

  absl::Status DeleteAssignment(const Connection& connection, const std::string& id,
                                Console& console) const {
    v1::DeleteAssignmentRequest request;
    request.set_assignment_id(id);
    request.set_only_if_empty(!force_);
    absl::StatusOr<v1::DeleteAssignmentResponse> reply =
        connection.Call(&GradingStub::DeleteAssignment, request);
    if (absl::IsFailedPrecondition(reply.status())) {
      const std::string why(reply.status().message());
      if (!console.Confirm(why + ". Delete them all, with their marks?"))
        return absl::FailedPreconditionError(why + ", so it was not deleted; --force deletes it");
      request.set_only_if_empty(false);
      reply = connection.Call(&GradingStub::DeleteAssignment, request);
    }
    RETURN_IF_ERROR(reply.status());
    console.Say("deleted assignment \"" + id + "\" with " +
                Counted(reply->assignment().submission_count(), "submission") +
                " and their batches");
    return absl::OkStatus();
  }

  std::vector<std::string> ids_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> BatchesCommand() { return std::make_unique<Batches>(); }

std::unique_ptr<Command> StatusCommand() { return std::make_unique<Status>(); }

std::unique_ptr<Command> CancelCommand() { return std::make_unique<Cancel>(); }

std::unique_ptr<Command> DeleteCommand() { return std::make_unique<Delete>(); }

}  // namespace blizzard::client
