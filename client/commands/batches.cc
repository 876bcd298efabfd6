// The commands that manage stored batches: batches, status, cancel and delete.

#include <map>
#include <string>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/terminal/batch_table.h"
#include "service/base/status_macros.h"

namespace blizzard::client {
namespace {

class Batches final : public BatchCommand {
 public:
  Help help() const override {
    return {"batches", "List the stored batches, the newest first", R"(
  blizzard batches
  blizzard batches --state open --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    std::vector<std::string> names;
    for (int number = v1::Batch::STATE_OPEN; number <= v1::Batch::State_MAX; ++number) {
      const auto state = static_cast<v1::Batch::State>(number);
      states_[names.emplace_back(StateName(state))] = state;
    }
    flags.Choice({"--state", "STATE", "List only these"}, names, state_name_);
    DeclareBatchFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const BatchClient client, Connect(console));
    BatchList list(format_, console.colour());
    v1::ListBatchesRequest request;
    if (!state_name_.empty()) request.set_state(states_.at(state_name_));
    do {
      ASSIGN_OR_RETURN(const v1::ListBatchesResponse page, client.Call(request));
      RETURN_IF_ERROR(console.Print(list.Add(page.batches())));
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return PrintAndExit(console, list.Finish(), ExitCode::kPassed);
  }

 private:
  std::map<std::string, v1::Batch::State> states_;
  std::string state_name_;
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
    ASSIGN_OR_RETURN(const BatchClient client, Connect(console));
    ASSIGN_OR_RETURN(v1::Batch batch, client.GetBatch(id_));
    if (batch.state() == v1::Batch::STATE_OPEN) console.Say(WhyIncomplete(batch));
    while (wait_ && !batch.has_end_time()) {
      ASSIGN_OR_RETURN(batch, client.GetBatch(id_, /*wait_seconds=*/1));
    }
    return PrintAndExit(console, ShowBatch(batch, format_, console.colour()),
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
    ASSIGN_OR_RETURN(const BatchClient client, Connect(console));
    v1::CancelBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const v1::CancelBatchResponse reply, client.Call(request));
    if (reply.batch().state() != v1::Batch::STATE_CANCELLED) {
      console.Say("the batch had already ended, so there was nothing to cancel");
    }
    return PrintAndExit(console, ShowBatch(reply.batch(), format_, console.colour()),
                        ExitCode::kPassed);
  }

 private:
  std::string id_;
  std::string format_ = "table";
};

class Delete final : public BatchCommand {
 public:
  Help help() const override {
    return {"delete", "Remove a stored batch with all its cases and results", R"(
  blizzard delete week-3)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const BatchClient client, Connect(console));
    v1::DeleteBatchRequest request;
    request.set_batch_id(id_);
    ASSIGN_OR_RETURN(const v1::DeleteBatchResponse reply, client.Call(request));
    console.Say(reply.deleted() ? "deleted batch \"" + id_ + '"'
                                : "there is no batch \"" + id_ + "\" to delete");
    return ExitCode::kPassed;
  }

 private:
  std::string id_;
};

}  // namespace

std::unique_ptr<Command> BatchesCommand() { return std::make_unique<Batches>(); }

std::unique_ptr<Command> StatusCommand() { return std::make_unique<Status>(); }

std::unique_ptr<Command> CancelCommand() { return std::make_unique<Cancel>(); }

std::unique_ptr<Command> DeleteCommand() { return std::make_unique<Delete>(); }

}  // namespace blizzard::client
