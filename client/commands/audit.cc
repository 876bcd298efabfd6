#include "service/grading/audit.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/case_saver.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/terminal/tables.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"

namespace blizzard::client {
namespace {

// Writes cases that meet the goals which the audited ones did not. No file is replaced.
absl::Status SaveFillers(const std::string& folder, service::Audit& audit) {
  int number = 0;
  for (const auto& [generated, closes] : service::ChooseFillers(audit)) {
    const CaseTexts texts(generated.draft, audit.rules);
    std::string stem;
    do {
      stem = AsFolder(folder) + "fill-" + NumberedName(++number, 0, generated.name);
    } while (texts.WouldReplace(stem));
    RETURN_IF_ERROR(texts.Save(stem));
    audit.filled.push_back({stem + ".in", closes});
  }
  return absl::OkStatus();
}

class AuditTests final : public Command {
 public:
  Help help() const override {
    return {"audit", "Check a test set, and name the mistakes that it would let through", R"(
  blizzard audit tests/
  blizzard audit tests/ --fill tests/extra
  blizzard audit problem.zip --all --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareCases(flags, paths_, case_options_);
    flags.Text({"--fill", "DIR", "Write a few cases that close the holes"}, fill_);
    flags.Check("--fill", CheckNotEmpty);
    flags.Choice({"--format", "FORMAT", "How to print"}, {"table", "json"}, report_.format);
    flags.Text({"--output", "FILE", "Save it, and print the table; .json implies the format"},
               report_.output);
    flags.Switch("--all", "Also list what is covered, and by which case", report_.all);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    const std::string format = FormatName(report_.format, report_.output);
    if (format != "json" && format != "table") {
      return absl::InvalidArgumentError("an audit is a table or JSON, not " + format);
    }
    ASSIGN_OR_RETURN(CaseFiles files, FindCases(paths_, report_, console));
    ASSIGN_OR_RETURN(ReportOutput output,
                     ReportOutput::Open(report_.format, report_.paths(), console));
    ASSIGN_OR_RETURN(
        service::Audit audit,
        service::AuditCases(ReadCases(std::move(files), case_options_), case_options_.rules(),
                            [&console](double done, int64_t cases) {
                              console.ShowProgress(done, cases, "audited");
                            }));
    if (fill_) RETURN_IF_ERROR(SaveFillers(*fill_, audit));
    RETURN_IF_ERROR(output.Close(output.Write([&](size_t i) {
      const Destination& destination = output.destinations()[i];
      return destination.format == "json" ? service::AuditJson(audit)
                                          : AuditTable(audit, report_.all, destination.colour);
    })));
    return audit.sound() ? ExitCode::kPassed : ExitCode::kFailed;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> fill_;
  CaseOptions case_options_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> AuditCommand() { return std::make_unique<AuditTests>(); }

}  // namespace blizzard::client
