#include "service/input/kattis.h"

#include <absl/status/statusor.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "blizzard/v1/settings.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/tree.h"
#include "service/files/yaml_file.h"
#include "service/input/source_reader.h"
#include "service/marks/points.h"

namespace blizzard::service {
namespace {

// What a folder's testdata.yaml or test_group.yaml says of scoring.
struct ScoringRules {
  // The legacy format's, which a folder inherits from those above it.
  std::optional<double> accept_score;
  std::string mode = "sum";
  bool breaks = false;

  // These belong to one folder: the later formats' two, and the top of the legacy `range`.
  std::optional<double> max_score;
  std::string aggregation;
  std::optional<double> top_of_range;

  bool has_scores() const { return accept_score || max_score || top_of_range; }
};

std::vector<std::string> WordsOf(const YamlEntry& entry) {
  std::vector<std::string> words;
  for (const YamlEntry& item : YamlFile::List(entry)) {
    for (const absl::string_view word : absl::StrSplit(item.value.Scalar(), ' ', absl::SkipEmpty()))
      words.emplace_back(word);
  }
  return words;
}

// The pattern for the tests whose names start with `prefix`, or without `rest` for that name.
std::string PatternFor(const std::string& prefix, const char* rest) {
  return absl::StrReplaceAll(prefix, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}}) +
         rest;
}

class PackageReader {
 public:
  PackageReader(const Folder& top, const MessageSink& say, Settings& settings)
      : tree_(*top.tree), top_(top.path), say_(say), settings_(settings) {}

  absl::Status Read(const CaseFiles& tests) {
    RETURN_IF_ERROR(ReadTimeLimitFiles());
    if (tree_.Has(top_ + "problem.yaml")) RETURN_IF_ERROR(ReadProblem());
    RETURN_IF_ERROR(ReadGroups(tests));
    std::vector<std::string> taken;
    const v1::RunSettings& run = settings_.run;
    if (run.cpu_seconds() > 0) taken.push_back(absl::StrCat(run.cpu_seconds(), " s of CPU time"));
    if (run.memory_mib() > 0) taken.push_back(absl::StrCat(run.memory_mib(), " MiB of memory"));
    if (run.output_mib() > 0) taken.push_back(absl::StrCat(run.output_mib(), " MiB of output"));
    if (const int groups = settings_.marking.groups_size(); groups > 0)
      taken.push_back(absl::StrCat(Counted(groups, "group"), " worth ",
                                   marks::MaxPoints(settings_.marking, 0), " points"));
    if (!taken.empty()) say_("the Kattis package gives " + absl::StrJoin(taken, ", "));
    return absl::OkStatus();
  }

 private:
  // The legacy format has no time limit, so DOMjudge and others keep it in files of their own.
  absl::Status ReadTimeLimitFiles() {
    for (const std::string name : {"domjudge-problem.ini", ".timelimit"}) {
      if (!tree_.Has(top_ + name)) continue;
      const std::string text = tree_.Open(top_ + name)->ReadAtLeast(1 << 16);
      for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
        const std::vector<std::string> words =
            absl::StrSplit(line, absl::ByAnyChar(" \t\r='\""), absl::SkipEmpty());
        if (words.empty() || (name != ".timelimit" && words[0] != "timelimit")) continue;
        double seconds = 0;
        const bool valid =
            absl::SimpleAtod(words.back(), &seconds) && seconds > 0 && seconds <= kMaxSeconds;
        if (!valid)
          return absl::InvalidArgumentError(top_ + name + ": " + Quoted(words.back()) +
                                            " is no time limit");
        settings_.run.set_cpu_seconds(seconds);
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadProblem() {
    YamlFile file(*tree_.Open(top_ + "problem.yaml"));
    const YamlEntry limits = file.top()["limits"];
    v1::RunSettings& run = settings_.run;
    if (const YamlEntry time = limits["time_limit"]; time.is_set())
      run.set_cpu_seconds(file.Number(time, 0.001, kMaxSeconds));
    if (limits["memory"].is_set())
      run.set_memory_mib(file.Integer(limits["memory"], 1, kMaxMemoryMib));
    if (limits["output"].is_set())
      run.set_output_mib(file.Integer(limits["output"], 1, kMaxOutputMib));
    is_scored_ = std::ranges::count(WordsOf(file.top()["type"]), "scoring") > 0;
    is_legacy_ = !file.top()["problem_format_version"].value.Scalar().starts_with("20");
    return file.status();
  }

  absl::StatusOr<ScoringRules> RulesOf(const std::string& folder, const ScoringRules& above) {
    ScoringRules rules = {above.accept_score, above.mode, above.breaks};
    for (const char* name : {"testdata.yaml", "test_group.yaml"}) {
      if (!tree_.Has(folder + name)) continue;
      YamlFile file(*tree_.Open(folder + name));
      TakeRules(file, rules);
      RETURN_IF_ERROR(file.status());
    }
    is_scored_ = is_scored_ || rules.has_scores();
    return rules;
  }

  void TakeRules(YamlFile& file, ScoringRules& rules) const {
    const YamlEntry& top = file.top();
    const auto not_followed = [&](const YamlEntry& entry) {
      say_(absl::StrCat("warning: ", file.Place(entry), ": this ", entry.key,
                        " is not followed; assignment.yaml can set the groups"));
    };
    if (top["accept_score"].is_set())
      rules.accept_score = file.Number(top["accept_score"], 0, kMaxGroupPoints);
    if (top["on_reject"].is_set()) rules.breaks = file.Text(top["on_reject"]) == "break";
    if (top["grader_flags"].is_set()) rules.mode = "sum";
    for (const std::string& flag : WordsOf(top["grader_flags"])) {
      if (flag == "sum" || flag == "avg" || flag == "min") rules.mode = flag;
      if (flag == "max") not_followed(top["grader_flags"]);
    }
    const std::vector<std::string> range = WordsOf(top["range"]);
    if (double most = 0; range.size() == 2 && absl::SimpleAtod(range[1], &most) && most >= 0 &&
                         most <= kMaxGroupPoints)
      rules.top_of_range = most;
    // A draft of the later format had them under `scoring`.
    for (const YamlEntry& score : {top["scoring"]["score"], top["max_score"]}) {
      if (score.value.Scalar() == "unbounded") {
        not_followed(score);
      } else if (score.is_set()) {
        rules.max_score = file.Number(score, 0, kMaxGroupPoints);
      }
    }
    for (const YamlEntry& aggregation : {top["scoring"]["aggregation"], top["score_aggregation"]}) {
      if (aggregation.is_set()) rules.aggregation = file.Text(aggregation);
    }
    if (top["grading"].value.Scalar() == "custom") not_followed(top["grading"]);
    if (top["require_pass"].is_set()) not_followed(top["require_pass"]);
  }

  // A group for "sample", for each folder in "secret", and for the tests in "secret" itself.
  absl::Status ReadGroups(const CaseFiles& tests) {
    const std::string data = top_ + "data/";
    std::map<std::string, std::vector<const CaseFile*>> folders;
    for (const CaseFile& test : tests.files) {
      if (!test.file.folder->path.starts_with(data) || test.kind != CaseFile::Kind::kInput)
        continue;
      const std::string below = test.file.folder->path.substr(data.size());
      if (below.starts_with("sample/")) folders["sample/"].push_back(&test);
      if (below.starts_with("secret/"))
        folders[below.substr(0, std::max<size_t>(below.find('/', 7) + 1, 7))].push_back(&test);
    }
    ASSIGN_OR_RETURN(const ScoringRules root, RulesOf(data, {}));
    ASSIGN_OR_RETURN(const ScoringRules secret, RulesOf(data + "secret/", root));
    const bool has_subgroups =
        std::ranges::any_of(folders, [](const auto& each) { return each.first.size() > 7; });
    if (has_subgroups && !secret.aggregation.empty() && secret.aggregation != "sum")
      say_("warning: " + data +
           "secret/ does not add up its groups' scores, but here they are added up");
    v1::Marking marking;
    std::vector<v1::Group*> unscored;
    for (const auto& [folder, files] : folders) {
      // Samples earn only what their own file says.
      ASSIGN_OR_RETURN(const ScoringRules rules,
                       folder == "secret/"
                           ? secret
                           : RulesOf(data + folder, folder == "sample/" ? ScoringRules() : secret));
      v1::Group& group = *marking.add_groups();
      const std::string name = folder.substr(folder.size() > 7 ? 7 : 0);
      group.set_name(
          std::string(Utf8Prefix(Printable(name.substr(0, name.size() - 1)), kMaxGroupNameBytes)));
      group.set_visible(folder == "sample/");
      AddPatterns(data + folder, files, /*one_by_one=*/folder == "secret/" && has_subgroups, group);
      if (group.visible() && !rules.has_scores()) continue;
      Score(rules, folder == "secret/", files.size(), group);
      if (!is_legacy_ && !rules.has_scores()) unscored.push_back(&group);
    }
    // As in drafts of the later format, groups without a score share what the others leave.
    const double left =
        std::max(secret.max_score.value_or(100) - marks::MaxPoints(marking, 0), 0.0);
    for (v1::Group* const group : unscored)
      group->set_points(left / static_cast<double>(unscored.size()));
    if (is_scored_) *settings_.marking.mutable_groups() = marking.groups();
    return absl::OkStatus();
  }

  static void AddPatterns(const std::string& folder, const std::vector<const CaseFile*>& files,
                          bool one_by_one, v1::Group& group) {
    if (one_by_one) {
      for (const CaseFile* const file : files) group.add_tests(PatternFor(file->Name(), ""));
    } else {
      // The tests' names start where the user's path ends, so take the folder's from one of them.
      std::string name = files.front()->Name();
      const std::string below = files.front()->file.path().substr(folder.size());
      for (auto parts = std::ranges::count(below, '/'); parts >= 0; --parts)
        name.erase(std::min(name.rfind('/'), name.size()));
      group.add_tests(PatternFor(name, "/*"));
    }
    while (group.origins_size() < group.tests_size()) group.add_origins(EscapeNonUtf8(folder));
  }

  void Score(const ScoringRules& rules, bool is_secret, size_t tests, v1::Group& group) const {
    bool all_or_nothing = rules.mode == "min" || rules.breaks;
    double points =
        rules.accept_score.value_or(1) * (rules.mode == "sum" ? static_cast<double>(tests) : 1);
    if (rules.top_of_range)
      points = rules.accept_score ? std::min(points, *rules.top_of_range) : *rules.top_of_range;
    if (rules.max_score || (!is_legacy_ && !rules.has_scores())) {
      points = rules.max_score.value_or(0);
      all_or_nothing = rules.aggregation.empty() ? !is_secret : rules.aggregation != "sum";
    }
    group.set_points(points);
    group.set_scoring(all_or_nothing ? v1::Group::SCORING_ALL : v1::Group::SCORING_EACH);
  }

  const Tree& tree_;
  const std::string top_;
  const MessageSink& say_;
  Settings& settings_;
  bool is_scored_ = false;
  bool is_legacy_ = true;
};

}  // namespace

bool IsKattisPackage(const Folder& folder) {
  const auto has = [&folder](const char* name) { return folder.tree->Has(folder.path + name); };
  return has("data/") && (has("problem.yaml") || has("domjudge-problem.ini"));
}

std::vector<JurySolution> ReadJurySolutions(const Folder& top, const Languages& languages) {
  const auto names_in = [&](const std::string& folder) {
    std::set<std::string> names;
    top.tree->List(folder, [&](std::string_view name) {
      if (!IsToolArtifact(name, languages)) names.emplace(name);
    });
    return names;
  };
  std::vector<JurySolution> solutions;
  for (const std::string& folder : names_in(top.path + "submissions/")) {
    const std::string verdict = folder.substr(0, folder.size() - 1);
    if (!folder.ends_with('/')) continue;
    const std::string path = absl::StrCat(top.path, "submissions/", folder);
    for (const std::string& name : names_in(path))
      solutions.push_back(
          {verdict, name,
           ReadUploads(*top.tree, {{path + name, name}}, languages).value_or(Files())});
  }
  return solutions;
}

absl::Status ReadKattisPackage(const Folder& top, const CaseFiles& tests, const MessageSink& say,
                               Settings& settings) {
  return PackageReader(top, say, settings).Read(tests);
}

}  // namespace blizzard::service
