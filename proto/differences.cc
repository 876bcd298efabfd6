#include "proto/differences.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "blizzard/text.h"
#include "blizzard/v1/settings.pb.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/times.h"

namespace blizzard {
namespace {

// Serialized bytes are not canonical, so fields are compared.
bool Same(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  return &a == &b || google::protobuf::util::MessageDifferencer::Equals(a, b);
}

bool HasSameRules(const v1::Case& a, const v1::Case& b) {
  return std::max(a.rules(), v1::RULES_BOJ) == std::max(b.rules(), v1::RULES_BOJ);
}

bool HasSameInput(const v1::Case& a, const v1::Case& b) {
  return a.input_case() == b.input_case() && a.text() == b.text() &&
         Same(a.input_error(), b.input_error()) && Same(a.puzzle(), b.puzzle()) &&
         Same(a.input_content(), b.input_content());
}

// A case may move within its file, unless its result has an error or a warning that names a line.
bool LinesAreStale(const v1::Case& stored, const v1::Case& sent) {
  if (std::max(stored.source().first_line(), 1) == std::max(sent.source().first_line(), 1) ||
      !stored.has_text()) {
    return false;
  }
  const Checked<ParsedCase> parsed = ParseCase(stored.text(), RulesOf(stored));
  return !parsed.ok() || !parsed->warnings.empty();
}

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

// The settings that are not at their defaults, by their keys.
class SettingTexts {
 public:
  explicit SettingTexts(const v1::PutAssignmentRequest& revision) {
    AddRunSettings(revision.settings());
    AddMarking(revision.marking());
    if (!revision.title().empty()) texts_["title"] = '"' + revision.title() + '"';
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
    if (marking.has_opens()) texts_["opens"] = TimestampText(marking.opens());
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
      if (!group.needs().empty())
        texts_["group " + group.name()] += ", needs " + absl::StrJoin(group.needs(), ", ");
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
    if (!HasSameInput(old, test) || !HasSameRules(old, test)) {
      names["changed"].push_back(test.name());
    } else if (!Same(old.answer_content(), test.answer_content())) {
      names["with another answer"].push_back(test.name());
    }
    if (HasSameRules(old, test) && !Same(old.comparison(), test.comparison()))
      names["with another comparison or checker"].push_back(test.name());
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

std::string CaseDifference(const v1::Case& stored, const v1::Case& sent) {
  if (stored.name() != sent.name()) {
    return "the name " + ('"' + std::string(Utf8Prefix(stored.name(), kMaxNameBytes))) + '"';
  }
  if (!HasSameRules(stored, sent)) return "other rules";
  if (!HasSameInput(stored, sent)) return "another input";
  if (stored.answer_case() != sent.answer_case() ||
      stored.expected_score() != sent.expected_score() ||
      !Same(stored.answer_error(), sent.answer_error()) ||
      !Same(stored.answer_content(), sent.answer_content()) ||
      stored.has_answer_warning() != sent.has_answer_warning() ||
      !Same(stored.answer_warning(), sent.answer_warning())) {
    return "another answer";
  }
  if (!Same(stored.comparison(), sent.comparison())) return "another comparison or checker";
  // What attempts hold is not compared: no two runs take the same time.
  if (stored.has_attempt() != sent.has_attempt()) {
    return stored.has_attempt() ? "a solution's attempt" : "no attempt";
  }
  if (stored.strict() != sent.strict()) return "another strictness";
  if (stored.source().sample() != sent.source().sample()) {
    return stored.source().sample() ? "a sample" : "a hidden test";
  }
  if (stored.source().group() != sent.source().group()) return "another group";
  return LinesAreStale(stored, sent) ? "a case that starts on another line" : "";
}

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
  if (!std::ranges::equal(before.statement(), after.statement(), Same))
    lines.emplace_back(after.statement().empty() ? "statement: removed" : "statement: changed");
  return lines;
}

}  // namespace blizzard
