#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/batch_command.h"
#include "client/commands/class_list.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/report/format.h"

namespace blizzard::client {
namespace {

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
    DeclareAssignmentId(flags, id_);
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
    flags.Switch("--all", "With --revoke: everyone's", all_);
    flags.AtMostOne({"--student", "--roster", "--all"});
    // A roster's names may have come to stand for other rows than those that the links are for.
    flags.AtMostOne({"--roster", "--revoke"});
    flags.AtMostOne({"--url", "--revoke"});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (all_ && !revoke_) return absl::InvalidArgumentError("--all needs --revoke");
    if (names_.empty() && !roster_ && !all_)
      return absl::InvalidArgumentError(revoke_ ? "give --student or --all"
                                                : "give --student or --roster");
    for (std::string& name : names_) name = StudentName(name);
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    ASSIGN_OR_RETURN(const std::string text, revoke_ ? Revoke(connection) : Create(connection));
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
    for (const std::string& name : names_) {
      const auto known = std::ranges::find(book.rows(), name, &v1::Submission::student);
      rows.push_back(known == book.rows().end() ? v1::Submission() : *known);
      rows.back().set_student(name);
    }
    std::vector<v1::LinkHolder> holders(rows.size());
    std::ranges::transform(rows, holders.begin(), HolderOfRow);
    return holders;
  }

  absl::StatusOr<std::string> Create(const Connection& connection) const {
    ASSIGN_OR_RETURN(const std::vector<v1::LinkHolder> holders, FindHolders(connection));
    v1::CreateLinksRequest request;
    request.set_assignment_id(id_);
    ASSIGN_OR_RETURN(const auto server, connection.Call<v1::CreateLinksResponse>(request));
    const std::string url(absl::StripSuffix(url_.value_or(server.pages_url()), "/"));
    if (url.empty()) {
      return absl::InvalidArgumentError(
          "the links would lead nowhere; start the server with --http-listen, or give --url");
    }
    std::string csv = "student,url\n";
    for (auto next = holders.begin(); next != holders.end(); next += request.holders_size()) {
      request.mutable_holders()->Assign(
          next, next + std::min<ptrdiff_t>(kMaxCasesPerMessage, holders.end() - next));
      ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::CreateLinksResponse>(request));
      if (reply.tokens_size() != request.holders_size())
        return absl::DataLossError("the server left out some links");
      for (int i = 0; i < reply.tokens_size(); ++i) {
        absl::StrAppend(&csv, service::CsvText(next[i].student()), ",",
                        service::CsvText(url + "/#token=" + reply.tokens(i)), "\n");
      }
    }
    return csv;
  }

  absl::StatusOr<std::string> Revoke(const Connection& connection) const {
    v1::RevokeLinksRequest request;
    request.set_assignment_id(id_);
    request.mutable_students()->Add(names_.begin(), names_.end());
    request.set_all(all_);
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::RevokeLinksResponse>(request));
    const std::vector<std::string> whose = all_ ? std::vector{id_} : names_;
    std::string text;
    for (int i = 0; i < std::min<int>(reply.revoked_size(), static_cast<int>(whose.size())); ++i) {
      const int count = reply.revoked(i);
      absl::StrAppend(&text, Printable(whose[i]), ": ",
                      count == 0 ? "had no link" : "revoked " + Counted(count, "link"), "\n");
    }
    return text;
  }

  std::string id_;
  std::vector<std::string> names_;
  std::optional<std::string> roster_;
  std::optional<std::string> url_;
  bool revoke_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> LinksCommand() { return std::make_unique<Links>(); }

}  // namespace blizzard::client
