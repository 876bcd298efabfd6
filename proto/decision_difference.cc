#include "proto/decision_difference.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <array>
#include <utility>

#include "blizzard/v1/settings.pb.h"
#include "proto/times.h"

namespace blizzard {
namespace {

// Each thing that can be decided, with its value or else an empty text.
std::array<std::pair<const char*, std::string>, 6> TextsOf(const v1::Decision& decisions) {
  const v1::StudentSettings& settings = decisions.settings();
  const char* const late = settings.late() ? "true" : "false";
  return {{{"due", decisions.has_due() ? TimestampText(decisions.due()) : ""},
           {"late", settings.has_late() ? late : ""},
           {"file", ChosenFile(decisions)},
           {"submission that counts", decisions.submission_id()},
           {"points", decisions.has_points() ? absl::StrFormat("%.15g", decisions.points()) : ""},
           {"withdrawn", decisions.withdraw() ? "true" : ""}}};
}

}  // namespace

std::string ChosenFile(const v1::Decision& decisions) {
  const v1::StudentSettings& settings = decisions.settings();
  return settings.language().empty() ? settings.file()
                                     : settings.file() + " in " + settings.language();
}

std::vector<std::string> DecisionDifference(const v1::Decision& before, const v1::Decision& after) {
  const auto old_texts = TextsOf(before);
  const auto new_texts = TextsOf(after);
  std::vector<std::string> lines;
  for (size_t i = 0; i < new_texts.size(); ++i) {
    const std::string& old_text = old_texts[i].second;
    const auto& [key, text] = new_texts[i];
    if (text == old_text) continue;
    lines.push_back(absl::StrCat(key, ": ", old_text, old_text.empty() ? "" : " -> ",
                                 text.empty() ? "unset" : text));
  }
  return lines;
}

}  // namespace blizzard
