#include "service/report/diagnosis_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <vector>

#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

std::string LineOf(const v1::Phrase& phrase, Locale locale) {
  return Printable(locale == Locale::kKorean ? phrase.korean() : phrase.english()) + '\n';
}

}  // namespace

std::string MistakesText(const v1::Diagnosis& diagnosis, Locale locale) {
  if (!diagnosis.has_preface()) return "";
  std::vector<v1::Mistake> found;
  if (diagnosis.has_setup()) found.push_back(diagnosis.setup());
  for (const auto* list : {&diagnosis.mistakes(), &diagnosis.together(), &diagnosis.partly()})
    found.insert(found.end(), list->begin(), list->end());
  std::string text = LineOf(diagnosis.preface(), locale);
  for (const v1::Mistake& mistake : found) {
    const auto korean = mistake.wordings().find("ko");
    const bool in_korean = locale == Locale::kKorean && korean != mistake.wordings().end();
    absl::StrAppend(&text, "  ",
                    Printable(mistake.name() + ": " +
                              (in_korean ? korean->second.mistake() + ' ' + korean->second.fix()
                                         : mistake.advice())),
                    "\n");
  }
  return text;
}

std::string ExplanationText(const v1::Failure& failure, Locale locale) {
  constexpr size_t kMaxLineBytes = 200;
  std::string text;
  for (const v1::Phrase& sentence : failure.explanation()) text += LineOf(sentence, locale);
  const int line =
      failure.divergence().line() > 0 ? failure.divergence().line() : failure.location().line();
  const std::vector<absl::string_view> lines = absl::StrSplit(failure.source(), '\n');
  if (failure.source().empty() || line < 1 || line > std::ssize(lines)) return text;
  const std::string code(absl::StripAsciiWhitespace(lines[line - 1]));
  return absl::StrCat(text, "  ", line, " | ", Printable(Utf8Prefix(code, kMaxLineBytes)), "\n");
}

}  // namespace blizzard::service
