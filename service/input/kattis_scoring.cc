#include "service/input/kattis_scoring.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/input/kattis.h"

namespace blizzard::service {
namespace {

// NOLINTBEGIN(misc-no-recursion): the folders' depth is bounded by the length of a path.

// A folder in data/, with the tests that lie directly in it.
struct DataFolder {
  std::string path;
  std::string name;  // Below data/, with no slash at its end.
  std::vector<const CaseFile*> tests;
  std::map<std::string, DataFolder> below;
  std::optional<YamlFile> file;  // Its testdata.yaml or test_group.yaml.

  YamlEntry operator[](const std::string& key) const {
    return file ? file->top()[key] : YamlEntry();
  }

  bool AnySets(std::initializer_list<const char*> keys) const {
    return std::ranges::any_of(keys, [this](const char* key) { return (*this)[key].is_set(); }) ||
           std::ranges::any_of(below, [&](const auto& each) { return each.second.AnySets(keys); });
  }

  const CaseFile& AnyTest() const {
    return tests.empty() ? below.begin()->second.AnyTest() : *tests.front();
  }

  void OpenFiles(const Tree& tree) {
    for (const char* own : kGroupFileNames) {
      if (tree.Has(path + own)) file.emplace(*tree.Open(path + own));
    }
    for (auto& [part, folder] : below) folder.OpenFiles(tree);
  }

  // The first fault in reading its file, or one below.
  absl::Status status() const {
    absl::Status first = file ? file->status() : absl::OkStatus();
    for (const auto& [part, folder] : below) first.Update(folder.status());
    return first;
  }
};

DataFolder ReadDataFolder(const Folder& top, const CaseFiles& tests) {
  DataFolder data = {.path = top.path + "data/"};
  for (const CaseFile& test : tests.files) {
    const std::string& path = test.file.folder->path;
    if (test.kind != CaseFile::Kind::kInput ||
        (!path.starts_with(data.path + "sample/") && !path.starts_with(data.path + "secret/")))
      continue;
    DataFolder* folder = &data;
    while (folder->path.size() < path.size()) {
      const size_t begin = folder->path.size();
      const size_t end = path.find('/', begin);
      folder = &folder->below[path.substr(begin, end - begin)];
      folder->path = path.substr(0, end + 1);
      folder->name = path.substr(data.path.size(), end - data.path.size());
    }
    folder->tests.push_back(&test);
  }
  data.OpenFiles(*top.tree);
  return data;
}

// A group's name, from its folder's below data/.
std::string GroupName(const std::string& folder) {
  const std::string_view secret = "secret/";
  const std::string name = folder.starts_with(secret) ? folder.substr(secret.size()) : folder;
  return std::string(Utf8Prefix(Printable(name), kMaxGroupNameBytes));
}

// A group of the tests that lie directly in the folder, or `with_below` of all in it.
v1::Group GroupOf(const DataFolder& folder, bool with_below) {
  const auto escaped = [](const std::string& name) {
    return absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
  };
  v1::Group group;
  group.set_name(GroupName(folder.name));
  group.set_visible(folder.name == "sample" || folder.name.starts_with("sample/"));
  if (with_below || folder.below.empty()) {
    // The tests' names start where the user's path ends, so take the folder's from one of them.
    std::string name = folder.AnyTest().Name();
    const std::string rest = folder.AnyTest().file.path().substr(folder.path.size());
    for (auto parts = std::ranges::count(rest, '/'); parts >= 0; --parts)
      name.erase(std::min(name.rfind('/'), name.size()));
    group.add_tests(escaped(name) + "/*");
  } else {
    for (const CaseFile* const test : folder.tests) group.add_tests(escaped(test->Name()));
  }
  while (group.origins_size() < group.tests_size()) group.add_origins(EscapeNonUtf8(folder.path));
  return group;
}

// What a folder earns, as groups.
struct Scored {
  std::vector<v1::Group> groups;

  // The folder is accepted if all tests of these groups pass. If it `needs_some`, it is also
  // rejected when nothing in it is accepted, which no Group.needs can say.
  std::set<std::string> needs;
  bool needs_some = false;

  double points() const {
    double sum = 0;
    for (const v1::Group& group : groups) sum += group.points();
    return sum;
  }

  bool is_all_or_nothing() const { return !needs_some && needs.size() == groups.size(); }

  void Scale(double factor) {
    for (v1::Group& group : groups) group.set_points(group.points() * factor);
  }

  void EarnOnlyAfter(const std::set<std::string>& names) {
    for (v1::Group& group : groups) {
      for (const std::string& name : names) {
        if (group.points() > 0 && name != group.name() &&
            std::ranges::count(group.needs(), name) == 0)
          group.add_needs(name);
      }
    }
  }
};

Scored OneGroup(v1::Group group, double points, bool all_or_nothing) {
  group.set_points(points);
  group.set_scoring(all_or_nothing ? v1::Group::SCORING_ALL : v1::Group::SCORING_EACH);
  Scored scored = {{group}};
  if (all_or_nothing) scored.needs = {group.name()};
  return scored;
}

Scored Joined(const std::vector<Scored>& parts) {
  Scored all;
  for (const Scored& part : parts) {
    all.groups.insert(all.groups.end(), part.groups.begin(), part.groups.end());
    all.needs.insert(part.needs.begin(), part.needs.end());
    all.needs_some = all.needs_some || part.needs_some;
  }
  return all;
}

// The last group gets the points, once every test has passed.
Scored AllOrNothing(const std::vector<Scored>& parts, double points) {
  Scored all = Joined(parts);
  all.Scale(0);
  all.groups.back().set_points(points);
  all.groups.back().set_scoring(v1::Group::SCORING_ALL);
  for (const v1::Group& group : all.groups) all.needs.insert(group.name());
  all.EarnOnlyAfter(all.needs);
  return all;
}

class Scorer {
 public:
  // Why the groups are not what the format says, if they are not.
  const absl::Status& refusal() const { return refusal_; }

  // What a folder inherits from those above it in the legacy format.
  struct LegacyRules {
    double accept_score = 1;
    bool breaks = true;
    std::vector<std::string> flags;

    bool Has(const char* flag) const { return std::ranges::count(flags, flag) > 0; }
    std::string Last(std::initializer_list<const char*> modes) const {
      const auto last =
          std::find_first_of(flags.rbegin(), flags.rend(), modes.begin(), modes.end());
      return last == flags.rend() ? *modes.begin() : *last;
    }
    std::string mode() const { return Last({"sum", "avg", "min", "max"}); }
    bool always_accepts() const {
      return Last({"worst_error", "first_error", "always_accept"}) == "always_accept";
    }
    // One rejected part rejects the folder, whose score then counts for nothing.
    bool is_strict() const { return !always_accepts() && !Has("accept_if_any_accepted"); }
  };

  Scored Legacy(DataFolder& folder, LegacyRules rules) {
    TakeLegacyRules(folder, rules);
    const std::string mode = rules.mode();
    std::vector<Scored> parts;
    if (!folder.tests.empty()) parts.push_back(LegacyTests(folder, rules));
    for (auto& [name, each] : folder.below) parts.push_back(Legacy(each, rules));
    if (folder.name.empty() && rules.Has("ignore_sample")) {
      if (folder.below.contains("sample")) parts.front().Scale(0);
      return Added(folder, parts, /*strict=*/false, rules.breaks);
    }
    const size_t count = folder.tests.size() + folder.below.size();
    const bool in_order = !rules.is_strict() && rules.breaks && parts.size() > 1;
    if (in_order && (mode == "avg" || !folder.tests.empty())) RefuseBreak(folder);
    if (mode == "avg") {
      for (Scored& part : parts) part.Scale(1 / static_cast<double>(count));
    }
    Scored all = mode == "sum" || mode == "avg"
                     ? Added(folder, parts, rules.is_strict(), rules.breaks)
                     : Extreme(folder, parts, mode, rules.is_strict());
    if (rules.always_accepts() || (!rules.is_strict() && count > 1)) {
      all.needs.clear();
      all.needs_some = !rules.always_accepts();
    }
    return all;
  }

  Scored Later(DataFolder& data) {
    std::vector<Scored> parts;
    if (data.below.contains("sample"))
      parts.push_back(OneGroup(GroupOf(data.below["sample"], true), 0, /*all_or_nothing=*/false));
    if (data.below.contains("secret")) parts.push_back(LaterSecret(data.below["secret"]));
    Scored all = Joined(parts);
    // A group that has no tests has none that fail.
    for (v1::Group& group : all.groups) {
      auto& needs = *group.mutable_needs();
      const auto is_absent = [&all](const std::string& name) {
        return std::ranges::count(all.groups, name, &v1::Group::name) == 0;
      };
      needs.erase(std::remove_if(needs.begin(), needs.end(), is_absent), needs.end());
    }
    return all;
  }

  void Refuse(const std::string& place, const std::string& what) {
    refusal_.Update(
        absl::InvalidArgumentError(absl::StrCat(place, ": points cannot be given here by ", what,
                                                "; assignment.yaml can set other groups")));
  }

 private:
  void Refuse(const DataFolder& folder, const std::string& key, const std::string& what) {
    Refuse(folder.file && folder[key].is_set() ? folder.file->Place(folder[key]) : folder.path,
           what);
  }

  void RefuseBreak(const DataFolder& folder) {
    Refuse(folder, "on_reject", "the part of a group that comes before its first rejected test");
  }

  void TakeLegacyRules(DataFolder& folder, LegacyRules& rules) {
    if (!folder.file) return;
    YamlFile& file = *folder.file;
    if (folder["accept_score"].is_set())
      rules.accept_score = file.Number(folder["accept_score"], 0, kMaxGroupPoints);
    if (folder["on_reject"].is_set()) rules.breaks = file.Text(folder["on_reject"]) != "continue";
    if (folder["grader_flags"].is_set()) rules.flags = WordsOf(folder["grader_flags"]);
    if (folder["grading"].value.Scalar() == "custom") Refuse(folder, "grading", "a custom grader");
    if (folder["reject_score"].is_set() &&
        file.Number(folder["reject_score"], -kMaxGroupPoints, kMaxGroupPoints) != 0)
      Refuse(folder, "reject_score", "a reject_score other than 0");
  }

  Scored LegacyTests(const DataFolder& folder, const LegacyRules& rules) {
    const std::string mode = rules.mode();
    const auto count = static_cast<double>(folder.tests.size());
    const bool all_or_nothing = rules.is_strict() || mode == "min" || count == 1;
    if (!all_or_nothing && rules.accept_score > 0) {
      if (mode == "max") Refuse(folder, "grader_flags", "the best of several tests");
      if (rules.breaks) RefuseBreak(folder);
    }
    return OneGroup(GroupOf(folder, /*with_below=*/false),
                    rules.accept_score * (mode == "sum" || mode == "avg" ? count : 1),
                    all_or_nothing);
  }

  // The sum, in which each part needs the others if `strict`, or the earlier ones if it `breaks`.
  Scored Added(const DataFolder& folder, std::vector<Scored> parts, bool strict, bool breaks) {
    for (size_t i = 0; i < parts.size(); ++i) {
      for (size_t other = 0; other < parts.size(); ++other) {
        const bool is_needed = strict ? other != i : breaks && other < i;
        if (!is_needed || parts[i].points() == 0) continue;
        if (parts[other].needs_some)
          Refuse(folder, "grader_flags", "a group that needs just some of another to pass");
        parts[i].EarnOnlyAfter(parts[other].needs);
      }
    }
    return Joined(parts);
  }

  // The least or the most that a part earns.
  Scored Extreme(const DataFolder& folder, const std::vector<Scored>& parts,
                 const std::string& mode, bool strict) {
    if (parts.size() == 1) return parts.front();
    if ((mode == "max" && !strict) || !std::ranges::all_of(parts, &Scored::is_all_or_nothing))
      Refuse(folder, "grader_flags", "the " + mode + " of several groups' scores");
    const auto [least, most] = std::ranges::minmax(parts, {}, &Scored::points);
    return AllOrNothing(parts, (mode == "min" ? least : most).points());
  }

  // A draft of the later format had these two under `scoring`.
  std::optional<double> MaxScore(DataFolder& folder) {
    const YamlEntry entry =
        folder["max_score"].is_set() ? folder["max_score"] : folder["scoring"]["score"];
    if (!folder.file || !entry.is_set()) return std::nullopt;
    if (entry.value.Scalar() != "unbounded") return folder.file->Number(entry, 0, kMaxGroupPoints);
    Refuse(folder.file->Place(entry), "an unbounded score");
    return std::nullopt;
  }

  static std::string Aggregation(DataFolder& folder, const char* by_default) {
    for (const YamlEntry& entry : {folder["score_aggregation"], folder["scoring"]["aggregation"]}) {
      if (!folder.file || !entry.is_set()) continue;
      std::string word = folder.file->Text(entry);
      if (word != "pass-fail" && word != "sum" && word != "min")
        folder.file->Refuse(entry,
                            entry.key + " must be pass-fail, sum or min, not " + Quoted(word));
      return word;
    }
    return by_default;
  }

  // A group that is not run has not passed, so what it requires is required too.
  std::set<std::string> Required(DataFolder& folder) {
    std::set<std::string> names;
    for (const YamlEntry& entry : YamlFile::List(folder["require_pass"])) {
      const std::string name = GroupName(entry.value.Scalar());
      const auto earlier = required_.find(name);
      if (earlier != required_.end()) {
        names.insert(name);
        names.insert(earlier->second.begin(), earlier->second.end());
      } else if (folder.file) {
        folder.file->Refuse(entry, Quoted(entry.value.Scalar()) + " is not an earlier group");
      }
    }
    return required_[GroupName(folder.name)] = names;
  }

  Scored LaterSecret(DataFolder& secret) {
    const double most = MaxScore(secret).value_or(100);
    const std::string aggregation = Aggregation(secret, "sum");
    const std::set<std::string> required = Required(secret);
    const std::vector<Scored> parts = LaterGroups(secret, most);
    Scored all = Joined(parts);
    if (parts.empty()) {
      all = OneGroup(GroupOf(secret, /*with_below=*/true), most, aggregation != "sum");
    } else if (aggregation != "sum") {
      all = aggregation == "min" ? Extreme(secret, parts, "min", true) : AllOrNothing(parts, most);
    }
    all.EarnOnlyAfter(required);
    return all;
  }

  // None unless some folder in `secret` has a file that makes it a group.
  std::vector<Scored> LaterGroups(DataFolder& secret, double most) {
    const auto is_group = [](const auto& each) { return each.second.file.has_value(); };
    if (std::ranges::none_of(secret.below, is_group)) return {};
    if (!secret.tests.empty() || !std::ranges::all_of(secret.below, is_group))
      Refuse(secret.path, "groups beside tests that are in none, which the format forbids");
    // As in drafts of the format, groups without a score share what the others leave.
    double unscored = 0;
    for (auto& [name, folder] : secret.below) {
      const std::optional<double> score = MaxScore(folder);
      most -= score.value_or(0);
      unscored += score ? 0 : 1;
    }
    std::vector<Scored> parts;
    for (auto& [name, folder] : secret.below) {
      const double points =
          MaxScore(folder).value_or(std::max(most, 0.0) / std::max(unscored, 1.0));
      parts.push_back(OneGroup(GroupOf(folder, /*with_below=*/true), points,
                               Aggregation(folder, "pass-fail") != "sum"));
      parts.back().EarnOnlyAfter(Required(folder));
    }
    return parts;
  }

  absl::Status refusal_;
  std::map<std::string, std::set<std::string>> required_ = {{"sample", {}}};  // By each group.
};

// NOLINTEND(misc-no-recursion)

}  // namespace

absl::Status ReadKattisScoring(const YamlFile& problem, const Package& package,
                               const CaseFiles& tests, Settings& settings) {
  DataFolder data = ReadDataFolder(package.top, tests);
  const bool has_legacy_scores = data.AnySets({"accept_score", "range"});
  const bool has_current_scores = data.AnySets({"max_score", "scoring"});
  const bool is_scored = std::ranges::count(WordsOf(problem.top()["type"]), "scoring") > 0 ||
                         has_legacy_scores || has_current_scores;
  if (!is_scored || data.below.empty()) return data.status();
  Scorer scorer;
  if (const YamlEntry objective = problem.top()["grading"]["objective"];
      objective.value.Scalar() == "min")
    scorer.Refuse(problem.Place(objective), "a score that should be low");
  // A draft of the later format may still have the legacy keys.
  const bool is_legacy = !has_current_scores && (package.is_legacy || has_legacy_scores);
  const Scored scored = is_legacy ? scorer.Legacy(data, {}) : scorer.Later(data);
  settings.unscorable = scorer.refusal();
  if (settings.unscorable.ok())
    settings.marking.mutable_groups()->Add(scored.groups.begin(), scored.groups.end());
  return data.status();
}

}  // namespace blizzard::service
