#include <absl/status/statusor.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/files/send.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "proto/print/text.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

absl::Status CheckPagesUrl(const std::string& url) {
  const bool is_web = url.starts_with("http://") || url.starts_with("https://");
  if (is_web && std::ranges::all_of(url, absl::ascii_isgraph) &&
      url.find_first_of("#?") == std::string::npos)
    return absl::OkStatus();
  return absl::InvalidArgumentError("it is not like https://judge.example.edu");
}

class Links final : public ServerCommand {
 public:
  Help help() const override {
    return {"links", "Make each student a secret link, for handing in and reading feedback", R"(
  blizzard links --url https://judge.example.edu > links.csv
  blizzard links --student kim --revoke
  blizzard links week-3 --student kim --student lee
  blizzard links week-3 --roster export.csv)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentOrCourse(flags, id_);
    flags.Texts(
        {"--student", "NAME", "Whose link, and not all on the stored roster; may be repeated"},
        names_);
    flags.Text({"--roster", "FILE", "With an ID and no stored roster: a link for all on this list"},
               roster_);
    flags.Check("--roster", CheckNotEmpty);
    DeclareRosterColumns(flags, columns_);
    flags.Text(
        {"--url", "URL", "Where students reach the pages; by default the server's own address"},
        url_);
    flags.Check("--url", CheckPagesUrl);
    flags.Switch("--revoke", "End all the links that these students have, and make none", revoke_);
    flags.Switch("--all", "With --revoke: everyone's", all_);
    flags.AtMostOne({"--student", "--roster", "--all"});
    // A roster's names may have come to stand for other rows than those that the links are for.
    flags.AtMostOne({"--roster", "--revoke"});
    flags.AtMostOne({"--url", "--revoke"});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (all_ && !revoke_) return absl::InvalidArgumentError("--all needs --revoke");
    if (revoke_ && names_.empty() && !all_)
      return absl::InvalidArgumentError("give --student or --all");
    for (std::string& name : names_) name = StudentName(name);
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    ASSIGN_OR_RETURN(const std::string text, revoke_ ? Revoke(connection) : Create(connection));
    return PrintAndExit(console, text, ExitCode::kPassed);
  }

 private:
  absl::StatusOr<std::string> Create(const Connection& connection) const {
    v1::CreateLinksRequest request;
    request.set_assignment_id(id_.value_or(""));
    request.set_everyone(names_.empty() && !roster_);
    *request.mutable_roster_columns() = columns_;
    request.set_url(url_.value_or(""));
    if (roster_) {
      ASSIGN_OR_RETURN(*request.mutable_roster(), SendFile(connection, *roster_));
    }
    for (const std::string& name : names_) request.add_holders()->set_student(name);
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::CreateLinks, request));
    return reply.text();
  }

  absl::StatusOr<std::string> Revoke(const Connection& connection) const {
    v1::RevokeLinksRequest request;
    request.set_assignment_id(id_.value_or(""));
    request.mutable_students()->Add(names_.begin(), names_.end());
    request.set_all(all_);
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::RevokeLinks, request));
    const std::vector<std::string> whose = all_ ? std::vector{id_.value_or("the course")} : names_;
    std::string text;
    for (int i = 0; i < std::min<int>(reply.revoked_size(), static_cast<int>(whose.size())); ++i) {
      const int count = reply.revoked(i);
      absl::StrAppend(&text, Printable(whose[i]), ": ",
                      count == 0 ? "had no link" : "revoked " + Counted(count, "link"), "\n");
    }
    return text;
  }

  std::optional<std::string> id_;
  v1::RosterColumns columns_;
  std::vector<std::string> names_;
  std::optional<std::string> roster_;
  std::optional<std::string> url_;
  bool revoke_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> LinksCommand() { return std::make_unique<Links>(); }

}  // namespace blizzard::client
