#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/bounds_flags.h"
#include "client/commands/case_saver.h"
#include "client/commands/commands.h"
#include "client/commands/package_writer.h"
#include "client/commands/shared_flags.h"
#include "engine/lab/generator.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/files/file_name.h"

namespace blizzard::client {
namespace {

constexpr int kMaxGenerated = 1'000'000;
constexpr int kGeneratedTogether = 100;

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
    flags.Choices({"--family", "NAME", "Only cases of these families; may be repeated"},
                  lab::FamilyNames(), families_);
    for (const char* name : {"--output", "--count", "--family"})
      flags.AtMostOne({"--package", name});
    bounds_.Declare(flags);
    DeclareRules(flags, options_);
    flags.Switch("--force", "Replace files of the same names that hold other cases", force_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (!folder_ && !package_)
      return absl::InvalidArgumentError("--output or --package is required");
    const Rules rules = options_.rules();
    const lab::Recipe recipe = {static_cast<uint64_t>(seed_), rules, families_,
                                bounds_.Under(rules)};
    console.SayEach(bounds_.Notes(rules));
    if (package_) {
      const PackageFormat format =
          package_format_ == "legacy" ? PackageFormat::kLegacy : PackageFormat::kCurrent;
      ASSIGN_OR_RETURN(const WrittenPackage written,
                       WritePackage(*package_, recipe, format, force_));
      if (written.left_over > 0) {
        console.Say("warning: the package also holds " + Counted(written.left_over, "other file") +
                    " from before, which a judge will read too");
      }
      return PrintAndExit(console,
                          absl::StrCat("Wrote a package with ", Counted(written.cases, "case"),
                                       " to ", Printable(*package_), "\n"),
                          ExitCode::kPassed);
    }
    lab::Generator generator(recipe);
    int written = 0;
    do {
      std::vector<lab::Generated> cases =
          count_ > 0 ? generator.Take(std::min(count_ - written, kGeneratedTogether))
                     : generator.TakeDefaultSet();
      if (cases.empty()) break;
      lab::SortByCost(cases);
      RETURN_IF_ERROR(Save(cases, written));
      written += static_cast<int>(cases.size());
      console.ShowProgress(static_cast<double>(written) / std::max(count_, 1), written, "written");
    } while (written < count_);

    if (written == 0) {
      return absl::InvalidArgumentError(
          "those families have no case with that --size and --spells");
    }
    if (written < count_) console.Say("found no more different cases of that kind");
    if (const int others = InputsInFolder() - written; others > 0) {
      console.Say("warning: the folder also holds " + Counted(others, "other .in file"));
    }
    return PrintAndExit(
        console,
        absl::StrCat("Wrote ", Counted(written, "case"), " to ", Printable(*folder_), "\n"),
        ExitCode::kPassed);
  }

 private:
  int InputsInFolder() const {
    int inputs = 0;
    Disk().List(AsFolder(*folder_),
                [&](std::string_view name) { inputs += name.ends_with(".in"); });
    return inputs;
  }

  // All are checked first, so that a refused default set leaves nothing half written.
  absl::Status Save(const std::vector<lab::Generated>& cases, int number) const {
    std::vector<std::pair<std::string, CaseTexts>> files;
    for (const auto& [name, draft] : cases) {
      const auto& [stem, texts] =
          files.emplace_back(AsFolder(*folder_) + NumberedName(++number, count_, name),
                             CaseTexts(draft, options_.rules()));
      if (!force_ && texts.WouldReplace(stem)) {
        return absl::AlreadyExistsError(
            stem + ".in or its answer holds something else; choose another folder, or add --force");
      }
    }
    for (const auto& [stem, texts] : files) {
      RETURN_IF_ERROR(texts.Save(stem));
    }
    return absl::OkStatus();
  }

  std::optional<std::string> folder_;
  std::optional<std::string> package_;
  std::string package_format_ = "legacy";
  int count_ = 0;  // 0 if not given.
  int seed_ = 1;
  std::vector<std::string> families_;
  BoundsFlags bounds_;
  bool force_ = false;
  CaseOptions options_;
};

}  // namespace

std::unique_ptr<Command> GenerateCommand() { return std::make_unique<Generate>(); }

}  // namespace blizzard::client
