#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <memory>
#include <string>

#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/listing.h"
#include "proto/batch_id.h"
#include "proto/print/json.h"
#include "proto/print/words.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

using Difference = v1::CompareBatchesResponse::Difference;

// "wrong_answer (score 20, claimed 19)".
std::string SideText(bool is_there, const v1::CaseResult& result) {
  if (!is_there) return "-";
  return absl::StrCat(VerdictName(result.verdict()),
                      result.has_score() ? absl::StrCat(" (score ", result.score()) : "",
                      result.has_score() && result.has_claimed()
                          ? absl::StrCat(", claimed ", result.claimed())
                          : "",
                      result.has_score() ? ")" : "");
}

Json SideJson(bool is_there, const v1::CaseResult& result) {
  if (!is_there) return nullptr;
  Json json = {{"index", result.index()}, {"verdict", VerdictName(result.verdict())}};
  if (result.has_score()) json["score"] = result.score();
  if (result.has_claimed()) json["claimed"] = result.claimed();
  return json;
}

class Diff final : public ServerCommand {
 public:
  Help help() const override {
    return {"diff", "List the cases whose verdict or score differs between two stored batches", R"(
  blizzard diff build-41 build-42
  blizzard diff week-3/kim week-3/kim~2 --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"OLD", "", "The earlier batch's id"}, *request_.mutable_old_batch_id());
    flags.Required({"NEW", "", "The later batch's id"}, *request_.mutable_new_batch_id());
    for (const char* name : {"OLD", "NEW"}) flags.Check(name, CheckBatchId);
    flags.Switch("--wait", "Wait for both batches to end", wait_);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    bool complete = true;
    for (const std::string& id : {request_.old_batch_id(), request_.new_batch_id()}) {
      ASSIGN_OR_RETURN(const v1::Batch batch,
                       wait_ ? AwaitBatch(connection, id) : GetBatch(connection, id));
      if (!batch.has_end_time()) return absl::AbortedError(WhyIncomplete(batch));
      if (batch.state() != v1::Batch::STATE_COMPLETED) console.Say(WhyIncomplete(batch));
      complete = complete && batch.state() == v1::Batch::STATE_COMPLETED;
    }

    Listing listing("differences", format_, "lll", {"CASE", "OLD", "NEW"}, console);
    RETURN_IF_ERROR(
        ForEachPage(connection, &BatchStub::CompareBatches, request_, [&](const auto& page) {
          for (const Difference& each : page.differences()) {
            listing.Add({{each.name()},
                         {SideText(each.has_old_result(), each.old_result())},
                         {SideText(each.has_new_result(), each.new_result())}},
                        {{"name", each.name()},
                         {"old", SideJson(each.has_old_result(), each.old_result())},
                         {"new", SideJson(each.has_new_result(), each.new_result())}});
          }
          return listing.Print();
        }));
    RETURN_IF_ERROR(listing.Finish());
    if (!complete) return ExitCode::kUnfinished;
    return listing.empty() ? ExitCode::kPassed : ExitCode::kFailed;
  }

 private:
  v1::CompareBatchesRequest request_;
  bool wait_ = false;
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> DiffCommand() { return std::make_unique<Diff>(); }

}  // namespace blizzard::client
