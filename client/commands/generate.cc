#include <absl/status/statusor.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/shared_flags.h"
#include "client/files/save.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/local.h"
#include "proto/print/text.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// Counts the files in a package that a judge would read. Solutions are the setter's to add.
int CountJudged(const std::filesystem::path& folder) {
  int count = 0;
  for (const char* part :
       {"data", "output_validator", "output_validators", "problem_statement", "statement"}) {
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder / part, error), end;
         entry != end; entry.increment(error))
      count += entry->is_directory(error) ? 0 : 1;
  }
  return count;
}

int CountInputs(const std::string& folder) {
  int count = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error))
    count += entry->path().extension() == ".in" ? 1 : 0;
  return count;
}

class Generate final : public Command {
 public:
  Help help() const override {
    return {"generate", "Write legal cases with their answers", R"(
  blizzard generate --output tests/
  blizzard generate --output tests/ --seed 7 --count 500
  blizzard generate --output big/ --family deep-chain,overflow --size 49 --spells 100
  blizzard generate --output small/ --size 3-7
  blizzard generate --package blizzard/)"};
  }

  void Declare(Flags& flags) override {
    flags.Text({"--output", "DIR", "The folder to write in"}, folder_);
    flags.Text({"--package", "DIR", "Write a whole Kattis package there instead"}, package_);
    flags.Choice({"--package-format", "FORMAT", "The package's format; BAPCtools needs 2025-09"},
                 {"legacy", "2025-09"}, package_format_);
    flags.AtMostOne({"--output", "--package-format"});
    for (const char* name : {"--output", "--package"}) flags.Check(name, CheckNotEmpty);
    flags.Integer({"--count", "N", "How many; by default a set of up to 100 that catches most"}, 1,
                  kMaxGenerated, count_);
    DeclareSeed(flags, seed_);
    flags.List({"--family", "NAME", "Only cases of these families; may be repeated"}, families_);
    for (const char* name : {"--output", "--count", "--family"})
      flags.AtMostOne({"--package", name});
    DeclareSizeLimits(flags, *request_.mutable_limits());
    DeclareRules(flags, options_);
    flags.Switch("--force", "Replace files of the same names that hold other cases", force_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (!folder_ && !package_)
      return absl::InvalidArgumentError("--output or --package is required");
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    request_.set_count(count_);
    request_.set_seed(seed_);
    request_.mutable_families()->Add(families_.begin(), families_.end());
    request_.set_rules(options_.options().rules());
    if (package_) request_.set_package_format(package_format_);

    const std::string folder = package_.value_or(folder_.value_or(""));
    int cases = 0;
    int judged = 0;
    ReportOutput output(console);
    // A part is checked whole, so that a refused set leaves nothing half written.
    output.OnFiles([&](const Files& files) {
      for (const v1::File& file : files) {
        const std::string& name = file.name();
        cases += name.ends_with(".in") ? 1 : 0;
        judged += name.starts_with("data/") || name.starts_with("output_") ||
                          absl::StrContains(name, "statement/")
                      ? 1
                      : 0;
      }
      if (!force_) RETURN_IF_ERROR(CheckReplacesNothing(folder, files));
      return SaveFiles(folder, files);
    });
    RETURN_IF_ERROR(local->generate(request_, output.sink()));

    if (const int others = package_ ? CountJudged(folder) - judged : CountInputs(folder) - cases;
        others > 0) {
      console.Say(package_ ? "warning: the package also holds " + Counted(others, "other file") +
                                 " from before, which a judge will read too"
                           : "warning: the folder also holds " + Counted(others, "other .in file"));
    }
    return PrintAndExit(console,
                        absl::StrCat("Wrote ", package_ ? "a package with " : "",
                                     Counted(cases, "case"), " to ", Printable(folder), "\n"),
                        ExitCode::kPassed);
  }

 private:
  v1::GenerateRequest request_;
  std::optional<std::string> folder_;
  std::optional<std::string> package_;
  std::string package_format_ = "legacy";
  int count_ = 0;  // 0 if not given.
  int seed_ = 1;
  std::vector<std::string> families_;
  bool force_ = false;
  ReadFlags options_;
};

}  // namespace

std::unique_ptr<Command> GenerateCommand() { return std::make_unique<Generate>(); }

}  // namespace blizzard::client
