#include <optional>
#include <string>
#include <utility>

#include "blizzard/codes.h"
#include "blizzard/solver.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/files/text_file.h"
#include "service/judge/wording.h"

namespace blizzard::client {
namespace {

class SolveFile final : public Command {
 public:
  Help help() const override {
    return {"solve", "Print the score of each case in one file, as a contest solution would", R"(
  blizzard solve < case.in
  blizzard solve many-cases.in > many-cases.ans)"};
  }

  void Declare(Flags& flags) override {
    flags.Text({"FILE", "", "The input; by default standard input"}, path_);
    DeclareReading(flags, options_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    TextFile file(path_.value_or(std::string(kStandardInput)), TextFile::Accept::kAnyStream);
    const auto describe = [&file](const Diagnostic& diagnostic) {
      return service::Describe(ToProto(diagnostic), file.name());
    };
    CaseReader reader(file.Window(), options_.rules(), CaseReader::Answers::kInline);
    ExitCode code = ExitCode::kPassed;
    while (!reader.done()) {
      const Checked<ParsedCase> parsed =
          options_.strict ? RefuseWarnings(reader.Next()) : reader.Next();
      if (const auto& error = file.error()) return absl::InvalidArgumentError(describe(*error));
      if (!parsed.ok()) {
        console.Say(describe(parsed.error()));
        return parsed.error().code == codes::kNoCase ? ExitCode::kUsage : ExitCode::kFailed;
      }
      for (const Diagnostic& warning : parsed->warnings)
        console.Say("warning: " + describe(warning));
      const int score = Solve(parsed->puzzle).score;
      RETURN_IF_ERROR(console.Print(std::to_string(score) + '\n'));
      const std::optional<Checked<Answer>>& answer = reader.answer();
      if (const auto fault = answer ? CheckAnswer(*answer, score) : std::nullopt) {
        console.Say(describe(*fault));
        code = ExitCode::kFailed;
      }
    }
    return code;
  }

 private:
  std::optional<std::string> path_;
  CaseOptions options_;
};

}  // namespace

std::unique_ptr<Command> SolveCommand() { return std::make_unique<SolveFile>(); }

}  // namespace blizzard::client
