#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/class_list.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"
#include "service/report/format.h"

namespace blizzard::client {
namespace {

using Holders = std::span<const v1::LinkHolder>;

absl::Status CheckPagesUrl(const std::string& url) {
  const bool is_web = url.starts_with("http://") || url.starts_with("https://");
  if (is_web && std::ranges::all_of(url, absl::ascii_isgraph) &&
      url.find_first_of("#?") == std::string::npos)
    return absl::OkStatus();
  return absl::InvalidArgumentError("it is not like https://judge.example.edu");
}

v1::LinkHolder HolderOfRow(const v1::Submission& row) {
  v1::LinkHolder holder;
  holder.set_student(row.student());
  holder.set_site(row.site());
  holder.set_site_id(row.site_id());
  return holder;
}

class Links final : public BatchCommand {
 public:
  Help help() const override {
    return {"links", "Make each student a secret link, for handing in and reading feedback", R"(
  blizzard links week-3 --student kim --student lee
  blizzard links week-3 --roster export.csv --url https://judge.example.edu > links.csv
  blizzard links week-3 --student kim --revoke)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"ID", "", "The assignment's id"}, id_);
    flags.Check("ID", CheckAssignmentId);
    flags.Texts({"--student", "NAME", "Whose link; may be repeated"}, names_);
    flags.Text({"--roster", "FILE",
                "A link for all on the site's exported gradebook, or on a list of names"},
               roster_);
    flags.Check("--roster", CheckNotEmpty);
    flags.Text(
        {"--url", "URL", "Where students reach the pages; by default the server's own address"},
        url_);
    flags.Check("--url", CheckPagesUrl);
    flags.Switch("--revoke", "End all the links that these students have, and make none", revoke_);
    flags.AtMostOne({"--student", "--roster"});
    flags.AtMostOne({"--url", "--revoke"});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (names_.empty() && !roster_) return absl::InvalidArgumentError("give --student or --roster");
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    ASSIGN_OR_RETURN(const std::vector<v1::LinkHolder> holders, FindHolders(connection));
    std::string text = revoke_ ? "" : "student,url\n";
    for (size_t first = 0; first < holders.size(); first += kMaxCasesPerMessage) {
      const Holders some = Holders(holders).subspan(
          first, std::min<size_t>(kMaxCasesPerMessage, holders.size() - first));
      RETURN_IF_ERROR(revoke_ ? Revoke(connection, some, text) : Create(connection, some, text));
    }
    if (open_to_all_) {
      console.Say(
          "warning: the server has no --tokens, so anyone who can reach it can see the whole "
          "class and its tests without a link");
    }
    return PrintAndExit(console, text, ExitCode::kPassed);
  }

 private:
  // Someone who is in the gradebook already keeps that row.
  absl::StatusOr<std::vector<v1::LinkHolder>> FindHolders(const Connection& connection) const {
    v1::GetGradebookRequest request;
    request.set_assignment_id(id_);
    ASSIGN_OR_RETURN(const v1::GetGradebookResponse book,
                     GradebookAt(connection).ReadGradebook(request));
    std::vector<v1::Submission> rows;
    if (roster_) {
      ASSIGN_OR_RETURN(const Roster roster, Roster::Read(*roster_));
      ASSIGN_OR_RETURN(rows, RowsOfRoster(roster, {book.rows().begin(), book.rows().end()}));
    }
    for (const std::string& typed : names_) {
      const std::string name = ComposedName(std::string(absl::StripAsciiWhitespace(typed)));
      const auto known = std::ranges::find(book.rows(), name, &v1::Submission::student);
      rows.push_back(known == book.rows().end() ? v1::Submission() : *known);
      rows.back().set_student(name);
    }
    std::vector<v1::LinkHolder> holders(rows.size());
    std::ranges::transform(rows, holders.begin(), HolderOfRow);
    return holders;
  }

  absl::Status Create(const Connection& connection, Holders holders, std::string& csv) {
    v1::CreateLinksRequest request;
    request.set_assignment_id(id_);
    request.mutable_holders()->Add(holders.begin(), holders.end());
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::CreateLinksResponse>(request));
    const std::string url(absl::StripSuffix(url_.value_or(reply.pages_url()), "/"));
    if (url.empty()) {
      return absl::InvalidArgumentError(
          "the links would lead nowhere; start the server with --http-listen, or give --url");
    }
    if (reply.tokens_size() != std::ssize(holders))
      return absl::DataLossError("the server left out some links");
    open_to_all_ = reply.open_to_all() && !connection_options().database;
    for (int i = 0; i < reply.tokens_size(); ++i) {
      absl::StrAppend(&csv, service::CsvText(holders[i].student()), ",",
                      service::CsvText(url + "/#token=" + reply.tokens(i)), "\n");
    }
    return absl::OkStatus();
  }

  absl::Status Revoke(const Connection& connection, Holders holders, std::string& text) const {
    v1::RevokeLinksRequest request;
    request.set_assignment_id(id_);
    for (const v1::LinkHolder& holder : holders) request.add_students(holder.student());
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::RevokeLinksResponse>(request));
    for (int i = 0; i < std::min(reply.revoked_size(), request.students_size()); ++i) {
      const int count = reply.revoked(i);
      absl::StrAppend(&text, Printable(request.students(i)), ": ",
                      count == 0 ? "had no link" : "revoked " + Counted(count, "link"), "\n");
    }
    return absl::OkStatus();
  }

  std::string id_;
  std::vector<std::string> names_;
  std::optional<std::string> roster_;
  std::optional<std::string> url_;
  bool revoke_ = false;
  bool open_to_all_ = false;
};

}  // namespace

std::unique_ptr<Command> LinksCommand() { return std::make_unique<Links>(); }

}  // namespace blizzard::client
