#include "client/commands/shared_flags.h"

#include <absl/status/status.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <system_error>

#include "client/commands/command_line.h"
#include "proto/batch_id.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/print/text.h"
#include "proto/report.h"
#include "proto/rules.h"
#include "proto/times.h"

namespace blizzard::client {

v1::ReadOptions ReadFlags::options() const {
  v1::ReadOptions options;
  options.set_rules(RulesNamed(rules_name));
  options.set_strict(strict);
  options.set_require_answers(require_answers);
  return options;
}

void DeclareRules(Flags& flags, ReadFlags& options) {
  flags.Choice({"--rules", "RULES", "A version of the puzzle, by default boj; or any problem"},
               RulesNames(), options.rules_name);
}

void DeclareSeed(Flags& flags, int& seed) {
  flags.Integer({"--seed", "S", "The same seed gives the same cases; by default 1"}, 0,
                std::numeric_limits<int>::max(), seed);
}

void DeclareReading(Flags& flags, ReadFlags& options) {
  DeclareRules(flags, options);
  flags.Switch("--strict", "Refuse any case that would draw a warning", options.strict);
}

void DeclareCases(Flags& flags, std::vector<std::string>& paths, ReadFlags& options) {
  flags.Required({"PATH", "", "Test files, folders, archives, or - for standard input"}, paths);
  DeclareReading(flags, options);
  flags.Switch("--require-answers", "Fail any case that has no answer file",
               options.require_answers);
}

void DeclareSizeLimits(Flags& flags, v1::SizeLimits& limits) {
  flags.Text({"--size", "N", "Only boards of this odd size, or in a range such as 3-7"},
             *limits.mutable_size());
  flags.Text({"--spells", "M", "Only cases with this many spells, or a range such as 1-10"},
             *limits.mutable_spells());
}

void DeclareReport(Flags& flags, ReportFlags& options) {
  flags.Choice({"--format", "FORMAT", "The form of the results"}, CaseFormats(), options.format);
  flags.Text({"--output", "FILE",
              "Save them, and print the table; .json, .jsonl, .csv, .xml or .html sets the format"},
             options.output);
  flags.Choice({"--visibility", "WHEN", "Of cases other than samples, in Gradescope"},
               Visibilities(), options.visibility);
  flags.Switch("--all", "List every case, even in a long table", options.all);
}

void DeclareServer(Flags& flags, ServiceOptions& options, const std::string& without) {
  flags.Text({"--server", "HOST:PORT",
              "The server, or replicas with commas between; by default " + without},
             options.server, "BLIZZARD_SERVER");
  flags.Text({"--db", "FILE", "Use this SQLite file, with no server"}, options.database);
  flags.Seconds({"--retry-for", "SECONDS", "How long to sit out a restart or an overload"},
                options.retry_seconds);
  flags.Switch("--tls", "Use TLS, and trust the system's certificate authorities", options.tls,
               "BLIZZARD_TLS");
  flags.Text({"--tls-ca", "FILE", "Use TLS, and trust only these certificates"}, options.tls_ca,
             "BLIZZARD_TLS_CA");
  flags.Text({"--token-file", "FILE", "Holds your token; without it, BLIZZARD_TOKEN does"},
             options.token_file);
  for (const char* name : {"--db", "--tls-ca", "--token-file"}) flags.Check(name, CheckNotEmpty);
  flags.Switch("--insecure", "Send the token without TLS even beyond loopback", options.insecure);
}

absl::Status CheckNotEmpty(const std::string& path) {
  return path.empty() ? absl::InvalidArgumentError("the path is empty") : absl::OkStatus();
}

absl::Status CheckNotProgram(const std::string& path, const std::optional<std::string>& run) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return absl::OkStatus();
  // The command may have quoted a path with spaces in it.
  const std::string command = run.value_or("");
  std::vector<std::string> words = absl::StrSplit(command, absl::ByAnyChar("\"'"));
  for (const absl::string_view word : absl::StrSplit(command, absl::ByAnyChar(" \t\n\"'")))
    words.emplace_back(word);
  const bool in_use = std::ranges::any_of(words, [&](const std::string& word) {
    return std::filesystem::equivalent(word, path, error);
  });
  if (!in_use && !IsProgramName(path)) return absl::OkStatus();
  return absl::InvalidArgumentError("the output would replace the program " + path);
}

absl::Status CheckOutputPath(const std::string& path, const std::optional<std::string>& run) {
  const bool is_test_name = RoleOfFile(path).role == TestRole::kArchive ||
                            SuffixOf(path) == ".in" || SuffixOf(path) == ".ans";
  if (std::error_code error; !is_test_name || !std::filesystem::exists(path, error))
    return CheckNotProgram(path, run);
  return absl::InvalidArgumentError("the output would replace the test file " + path);
}

absl::Status ReportFlags::CheckNeedsWait(bool wait) const {
  if (wait || (!output && format.empty())) return absl::OkStatus();
  return absl::InvalidArgumentError(std::string(output ? "--output" : "--format") +
                                    " needs --wait: without it there are no results");
}

// With an empty $ID, "--id $ID --wait" would make a batch named --wait.
absl::Status CheckNewId(const std::string& id) {
  return id.starts_with('-')
             ? absl::InvalidArgumentError(Quoted(id) + " looks like a flag, not an id")
             : CheckBatchId(id);
}

absl::Status CheckLabel(const std::string& label) {
  return label.find('=') != std::string::npos
             ? absl::OkStatus()
             : absl::InvalidArgumentError(Quoted(label) + " is not KEY=VALUE");
}

void DeclareLabels(Flags& flags, std::vector<std::string>& labels) {
  flags.Texts({"--label", "KEY=VALUE", "A note to keep with the batch; may be repeated"}, labels);
  flags.Check("--label", [](const std::string& label) {
    if (label.starts_with("blizzard.")) {
      return absl::InvalidArgumentError("keys that start with \"blizzard.\" are the judge's own");
    }
    return CheckLabel(label);
  });
}

google::protobuf::Map<std::string, std::string> ParseLabels(
    const std::vector<std::string>& labels) {
  google::protobuf::Map<std::string, std::string> parsed;
  for (const std::string& label : labels) {
    const size_t equals = label.find('=');
    parsed[EscapeNonUtf8(label.substr(0, equals))] = EscapeNonUtf8(label.substr(equals + 1));
  }
  return parsed;
}

void DeclareTime(Flags& flags, const std::string& name, const std::string& help,
                 std::optional<std::string>& text) {
  flags.Text({name, "TIME", help}, text);
  flags.Check(name, [](const std::string& value) {
    return ReadTime(value)
               ? absl::OkStatus()
               : absl::InvalidArgumentError(
                     Quoted(value) +
                     " is not like 2026-03-01, '2026-03-01 18:00' or 2026-03-01T18:00:00+09:00");
  });
}

google::protobuf::Timestamp ParseTime(const std::string& text) {
  return ToTimestamp(ReadTime(text).value());
}

absl::Status CheckNotSource(const std::string& command, const std::vector<std::string>& paths,
                            Console& console) {
  for (const std::string& path : paths) {
    std::error_code error;
    if (!IsProgramName(path) || !std::filesystem::is_regular_file(path, error)) continue;
    // A case may have any name, and starts with a number.
    if (int size = 0; std::ifstream(path) >> size) continue;
    const std::string why =
        path + " is a program, not a test. " + CommandsForProgram(command, path);
    if (paths.size() == 1) return absl::InvalidArgumentError(why);
    console.Say("warning: " + why);
  }
  return absl::OkStatus();
}

}  // namespace blizzard::client
