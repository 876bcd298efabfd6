#include "proto/revision_difference.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "proto/conversions.h"
#include "proto/times.h"

namespace blizzard {
namespace {

// The settings that are not at their defaults, by their keys.
class SettingTexts {
 public:
  explicit SettingTexts(const v1::PutAssignmentRequest& revision) {
    AddRunSettings(revision.settings());
    AddMarking(revision.marking());
    for (const auto& [key, value] : revision.labels()) {
      if (key != kTestsLabel) texts_["label " + key] = '"' + value + '"';
    }
  }

  const std::map<std::string, std::string>& all() const { return texts_; }

  std::string Of(const std::string& key) const {
    const auto found = texts_.find(key);
    return found == texts_.end() ? "unset" : found->second;
  }

 private:
  void AddNumber(const std::string& key, double number) {
    if (number != 0) texts_[key] = absl::StrFormat("%.15g", number);
  }

  void AddLimits(const auto& limits, const std::string& suffix) {
    AddNumber("time_limit" + suffix, limits.cpu_seconds());
    AddNumber("wall_limit" + suffix, limits.wall_seconds());
    AddNumber("memory_limit" + suffix, limits.memory_mib());
  }

  void AddRunSettings(const v1::RunSettings& settings) {
    AddLimits(settings, "");
    AddNumber("output_limit", settings.output_mib());
    AddNumber("program_limit", settings.program_mib());
    if (settings.no_sandbox()) texts_["no_sandbox"] = "true";
    for (const v1::Language& language : settings.languages()) {
      const std::string of_it = " of " + language.name();
      AddLimits(language, of_it);
      if (language.has_build()) texts_["build" + of_it] = '"' + language.build() + '"';
      if (language.has_run()) texts_["run" + of_it] = '"' + language.run() + '"';
      if (!language.test_program().empty())
        texts_["test_program" + of_it] = '"' + language.test_program() + '"';
      if (!language.suffixes().empty())
        texts_["suffixes" + of_it] = absl::StrJoin(language.suffixes(), " ");
    }
  }

  void AddMarking(const v1::Marking& marking) {
    if (marking.has_due()) texts_["due"] = TimestampText(marking.due());
    if (marking.has_close()) texts_["close"] = TimestampText(marking.close());
    AddNumber("late_penalty", marking.late_penalty());
    AddNumber("max_attempts", marking.max_attempts());
    texts_["counts"] = marking.counts() == v1::Marking::COUNTS_BEST ? "best" : "latest";
    if (marking.find_failing_board()) texts_["find_failing_board"] = "true";
    for (const v1::Group& group : marking.groups()) {
      std::string& names = texts_["groups"];
      absl::StrAppend(&names, names.empty() ? "" : ", ", group.name());
      texts_["group " + group.name()] =
          absl::StrFormat("%.15g points for %s of %s%s", group.points(),
                          group.scoring() == v1::Group::SCORING_ALL ? "all" : "each",
                          absl::StrJoin(group.tests(), ", "), group.visible() ? ", visible" : "");
    }
  }

  std::map<std::string, std::string> texts_;
};

// "tests added: a, b, c and 4 more".
void ListTests(const char* how, const std::vector<std::string>& names,
               std::vector<std::string>& lines) {
  constexpr ptrdiff_t kMaxNamed = 5;
  if (names.empty()) return;
  const auto end = names.begin() + std::min(std::ssize(names), kMaxNamed);
  lines.push_back(
      absl::StrCat("tests ", how, ": ", absl::StrJoin(names.begin(), end, ", "),
                   end == names.end() ? "" : absl::StrCat(" and ", names.end() - end, " more")));
}

std::vector<std::string> TestDifference(const v1::PutAssignmentRequest& before,
                                        const v1::PutAssignmentRequest& after) {
  std::multimap<std::string_view, const v1::Case*> unmatched;
  for (const v1::Case& test : before.tests()) unmatched.emplace(test.name(), &test);
  std::map<std::string, std::vector<std::string>> names;  // By what has happened to them.
  for (const v1::Case& test : after.tests()) {
    const auto match = unmatched.lower_bound(test.name());
    if (match == unmatched.end() || match->first != test.name()) {
      names["added"].push_back(test.name());
      continue;
    }
    const v1::Case& old = *match->second;
    unmatched.erase(match);
    if (old.text() != test.text() || RulesOf(old) != RulesOf(test))
      names["changed"].push_back(test.name());
    if (old.source().sample() != test.source().sample())
      names[test.source().sample() ? "made visible" : "hidden"].push_back(test.name());
    if (old.source().group() != test.source().group()) names["regrouped"].push_back(test.name());
  }
  for (const auto& [name, test] : unmatched) names["removed"].emplace_back(name);
  std::vector<std::string> lines;
  for (const auto& [how, tests] : names) ListTests(how.c_str(), tests, lines);
  if (lines.empty() && TestsDigestOf(before) != TestsDigestOf(after))
    lines.emplace_back("tests: their order, their strictness or the lines of their warnings");
  return lines;
}

}  // namespace

std::vector<std::string> RevisionDifference(const v1::PutAssignmentRequest& before,
                                            const v1::PutAssignmentRequest& after) {
  const SettingTexts old_texts(before);
  const SettingTexts new_texts(after);
  std::map<std::string, std::string> either = old_texts.all();
  either.insert(new_texts.all().begin(), new_texts.all().end());
  std::vector<std::string> lines = TestDifference(before, after);
  for (const auto& [key, text] : either) {
    if (old_texts.Of(key) != new_texts.Of(key))
      lines.push_back(absl::StrCat(key, ": ", old_texts.Of(key), " -> ", new_texts.Of(key)));
  }
  return lines;
}

}  // namespace blizzard
