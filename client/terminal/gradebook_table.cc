#include <absl/strings/str_cat.h>

#include "client/terminal/tables.h"
#include "service/judge/wording.h"

namespace blizzard::client {
namespace {

class MarkTable final : public service::GradebookFormat {
 public:
  explicit MarkTable(bool colour) : colour_(colour), columns_("lrrrrl", colour) {
    columns_.AddHeader({"STUDENT", "PASSED", "TOTAL", "TIME", "MEMORY", "FIRST FAILURE"});
  }

  void Add(const service::Mark& mark, std::string& /*out*/) override {
    std::string failure;
    if (const v1::CaseResult* const first = mark.first_failure()) {
      failure =
          (mark.was_run ? service::NameOf(*first) + ": " : "") + service::VerdictWithReason(*first);
    }
    if (const auto& mistakes = mark.summary.mistakes(); !mistakes.empty()) {
      failure += "; consistent with " + service::MistakeNames(mistakes);
    }
    columns_.Add(
        {{mark.student},
         {std::to_string(mark.summary.passed()), failure.empty() ? Colour::kGreen : Colour::kRed},
         {std::to_string(mark.summary.total())},
         {mark.was_run ? service::TimeText(mark.cpu_seconds) : "-"},
         {mark.was_run ? service::MemoryText(mark.peak_memory_kib) : "-"},
         {failure}});
  }

  void Finish(const service::ClassSummary& summary, std::string& out) override {
    columns_.Write(out);
    if (!summary.mistakes.empty()) {
      Columns mistakes("lrl", colour_);
      mistakes.AddHeader({"CONSISTENT WITH", "STUDENTS", "ADVICE"});
      for (const auto& [mistake, students] : summary.mistakes) {
        mistakes.Add({{std::string(mistake->name)},
                      {std::to_string(students)},
                      {std::string(mistake->advice)}});
      }
      out += '\n';
      mistakes.Write(out);
    }
    absl::StrAppend(&out, "\n", summary.Sentence(), "\n");
  }

 private:
  const bool colour_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<service::GradebookFormat> GradebookTable(bool colour) {
  return std::make_unique<MarkTable>(colour);
}

}  // namespace blizzard::client
