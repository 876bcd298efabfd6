#include "service/input/settings_file.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/rules.h"
#include "proto/times.h"
#include "service/files/composed_name.h"
#include "service/files/tree.h"
#include "service/files/yaml_file.h"
#include "service/problem/problem.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

class SettingsReader {
 public:
  SettingsReader(TextFile& file, const Tree& tree, const std::string& path, Settings& settings)
      : file_(file),
        tree_(tree),
        folder_(FolderOf(path)),
        settings_(settings),
        zone_(settings.zone),
        run_(settings.run),
        marking_(settings.marking) {}

  absl::Status Read() {
    using Entry = const YamlEntry&;
    ReadKeys(
        file_.top(),
        {{"languages", [this](Entry entry) { ReadLanguages(entry); }},
         {"rules", [this](Entry entry) { ReadRules(entry); }},
         {"compare", [this](Entry entry) { ReadComparison(entry); }},
         {"checker", [this](Entry entry) { ReadChecker(entry); }},
         {"groups", [this](Entry entry) { ReadGroups(entry); }},
         {"due", [this](Entry entry) { ReadDue(entry); }},
         {"close", [this](Entry entry) { ReadClose(entry); }},
         {"opens", [this](Entry entry) { ReadOpens(entry); }},
         {"title", [this](Entry entry) { ReadTitle(entry); }},
         {"statement",
          [this](Entry entry) {
            settings_.statement = {&tree_, PathIn(entry), file_.Place(entry)};
          }},
         {"counts", [this](Entry entry) { ReadCounts(entry); }},
         {"max_attempts",
          [this](Entry entry) {
            marking_.set_max_attempts(file_.Integer(entry, 1, kMaxSubmissionsOfStudent));
          }},
         {"late_penalty", [this](Entry entry) { ReadPenalty(entry); }},
         {"time_limit",
          [this](Entry entry) {
            ReadLimit(entry, [this](Entry value, auto& limits) {
              limits.set_cpu_seconds(Seconds(value));
            });
          }},
         {"wall_limit",
          [this](Entry entry) {
            ReadLimit(entry, [this](Entry value, auto& limits) {
              limits.set_wall_seconds(Seconds(value));
            });
          }},
         {"memory_limit",
          [this](Entry entry) {
            ReadLimit(entry, [this](Entry value, auto& limits) {
              limits.set_memory_mib(file_.Integer(value, 1, kMaxMemoryMib));
            });
          }},
         {"output_limit",
          [this](Entry entry) { run_.set_output_mib(file_.Integer(entry, 1, kMaxOutputMib)); }},
         {"program_limit",
          [this](Entry entry) { run_.set_program_mib(file_.Integer(entry, 1, kMaxProgramMib)); }},
         {"students", [this](Entry entry) { ReadStudents(entry); }},
         {"find_failing_board",
          [this](Entry entry) { marking_.set_find_failing_board(file_.Flag(entry)); }}});
    return file_.status();
  }

 private:
  using Keys = std::vector<std::pair<std::string, std::function<void(const YamlEntry&)>>>;

  // Reads those of `keys` that the map has, in the order of `keys`, and refuses any other.
  void ReadKeys(const YamlEntry& map, const Keys& keys) {
    const std::vector<YamlEntry> entries = file_.Map(map);
    for (const YamlEntry& entry : entries) {
      if (std::ranges::count(keys, entry.key, &Keys::value_type::first) > 0) continue;
      const auto add_name = [](std::string* out, const auto& key) { *out += key.first; };
      file_.Refuse(entry,
                   absl::StrCat("the key ", Quoted(entry.key), " is unknown; the keys here are ",
                                absl::StrJoin(keys, ", ", add_name)));
    }
    for (const auto& [key, read] : keys) {
      const auto entry = std::ranges::find(entries, key, &YamlEntry::key);
      if (entry != entries.end()) read(*entry);
    }
  }

  void Check(const YamlEntry& entry, const absl::Status& status) {
    if (!status.ok()) file_.Refuse(entry, std::string(status.message()));
  }

  std::string PathIn(const YamlEntry& entry) {
    const std::string path = file_.Text(entry);
    return path.starts_with('/') ? path : folder_ + path;
  }

  void ReadTitle(const YamlEntry& entry) {
    settings_.title = ComposedName(file_.Text(entry));
    Check(entry, CheckTitle(settings_.title));
  }

  double Seconds(const YamlEntry& entry) { return file_.Number(entry, 0.001, kMaxSeconds); }

  std::string KnownLanguage(const YamlEntry& entry, const std::string& name) {
    const Languages languages(run_);
    const auto add_name = [](std::string* out, const Language& known) { *out += known.name; };
    if (languages.Named(name) == nullptr) {
      file_.Refuse(entry, absl::StrCat("the language ", Quoted(name), " is not one of ",
                                       absl::StrJoin(languages.all(), ", ", add_name)));
    }
    return name;
  }

  // One value for all languages, or a map with one for each.
  void ReadLimit(const YamlEntry& entry, const auto& set) {
    if (!entry.value.IsMap()) return set(entry, run_);
    for (const YamlEntry& each : file_.Map(entry)) {
      if (each.key == "default") {
        set(each, run_);
      } else {
        set(each, EntryFor(KnownLanguage(each, each.key), run_));
      }
    }
  }

  void ReadLanguages(const YamlEntry& map) {
    using Entry = const YamlEntry&;
    for (const YamlEntry& each : file_.Map(map)) {
      v1::Language& language = EntryFor(each.key, run_);
      ReadKeys(
          each,
          {{"suffixes",
            [&](Entry list) {
              for (Entry suffix : YamlFile::List(list)) language.add_suffixes(file_.Text(suffix));
            }},
           {"build",
            [&](Entry entry) { language.set_build(entry.is_set() ? file_.Text(entry) : ""); }},
           {"run", [&](Entry entry) { language.set_run(file_.Text(entry)); }},
           {"test_program", [&](Entry entry) { language.set_test_program(file_.Text(entry)); }}});
      Check(each, CheckLanguage(language));
    }
  }

  void ReadRules(const YamlEntry& entry) {
    const std::string word = file_.Text(entry);
    settings_.rules = RulesNamed(word);
    if (settings_.rules == v1::RULES_UNSPECIFIED)
      file_.Refuse(entry, "rules must be boj, codetree or answers, not " + Quoted(word));
  }

  // Either key replaces all that a package says of checking.
  void BeginChecking(const YamlEntry& entry) {
    if (settings_.rules == v1::RULES_UNSPECIFIED) settings_.rules = v1::RULES_ANSWERS;
    Check(entry, NoEngineFor(entry.key, settings_.rules));
    settings_.comparison.Clear();
    settings_.own_comparisons.clear();
    settings_.checker.reset();
  }

  void ReadComparison(const YamlEntry& map) {
    using Entry = const YamlEntry&;
    BeginChecking(map);
    v1::Comparison& how = settings_.comparison;
    const auto tolerance = [this](Entry entry) { return file_.Number(entry, 0, kMaxTolerance); };
    ReadKeys(map,
             {{"float_tolerance",
               [&](Entry entry) {
                 how.set_float_absolute_tolerance(tolerance(entry));
                 how.set_float_relative_tolerance(tolerance(entry));
               }},
              {"float_absolute_tolerance",
               [&](Entry entry) { how.set_float_absolute_tolerance(tolerance(entry)); }},
              {"float_relative_tolerance",
               [&](Entry entry) { how.set_float_relative_tolerance(tolerance(entry)); }},
              {"ignore_case", [&](Entry entry) { how.set_ignore_case(file_.Flag(entry)); }},
              {"exact_spaces", [&](Entry entry) { how.set_exact_spaces(file_.Flag(entry)); }}});
  }

  void ReadChecker(const YamlEntry& map) {
    using Entry = const YamlEntry&;
    if (file_.top()["compare"].is_set()) file_.Refuse(map, "give either compare or checker");
    BeginChecking(map);
    CheckerPlace& place = settings_.checker.emplace(CheckerPlace{&tree_, "", file_.Place(map)});
    ReadKeys(map,
             {{"source", [&](Entry entry) { place.path = PathIn(entry); }},
              {"protocol", [&](Entry entry) { place.checker.set_protocol(Protocol(entry)); }},
              {"arguments",
               [&](Entry list) {
                 for (Entry word : YamlFile::List(list))
                   settings_.comparison.add_checker_arguments(file_.Text(word));
                 if (place.checker.protocol() != v1::Checker::PROTOCOL_KATTIS)
                   file_.Refuse(list, "only the protocol kattis takes arguments");
               }},
              {"time_limit", [&](Entry entry) { place.checker.set_cpu_seconds(Seconds(entry)); }}});
    if (!map["source"].is_set() || !map["protocol"].is_set())
      file_.Refuse(map, "a checker needs a source, and a protocol: kattis or testlib");
  }

  v1::Checker::Protocol Protocol(const YamlEntry& entry) {
    const std::string word = file_.Text(entry);
    if (word != "kattis" && word != "testlib")
      file_.Refuse(entry, "protocol must be kattis or testlib, not " + Quoted(word));
    return word == "kattis" ? v1::Checker::PROTOCOL_KATTIS : v1::Checker::PROTOCOL_TESTLIB;
  }

  void ReadGroups(const YamlEntry& list) {
    using Entry = const YamlEntry&;
    settings_.unscorable = absl::OkStatus();
    marking_.clear_groups();
    std::set<std::string> names;
    for (const YamlEntry& each : YamlFile::List(list)) {
      v1::Group& group = *marking_.add_groups();
      ReadKeys(each,
               {{"name", [&](Entry entry) { group.set_name(file_.Text(entry)); }},
                {"tests",
                 [&](Entry patterns) {
                   for (Entry pattern : YamlFile::List(patterns)) {
                     group.add_tests(file_.Text(pattern));
                     group.add_origins(file_.Place(pattern));
                   }
                 }},
                {"points",
                 [&](Entry entry) { group.set_points(file_.Number(entry, 0, kMaxGroupPoints)); }},
                {"scoring", [&](Entry entry) { group.set_scoring(Scoring(entry)); }},
                {"needs",
                 [&](Entry others) {
                   for (Entry other : YamlFile::List(others)) {
                     group.add_needs(file_.Text(other));
                     if (!names.contains(file_.Text(other)))
                       file_.Refuse(other,
                                    "no group above this is named " + Quoted(file_.Text(other)));
                   }
                 }},
                {"visible", [&](Entry entry) { group.set_visible(file_.Flag(entry)); }}});
      if (group.name().empty() || group.tests().empty() || !each["points"].is_set())
        file_.Refuse(each, "a group needs a name, tests and points");
      Check(each, CheckId("group", group.name(), kMaxGroupNameBytes));
      if (!names.insert(group.name()).second)
        file_.Refuse(each, "there are two groups named " + Quoted(group.name()));
    }
  }

  v1::Group::Scoring Scoring(const YamlEntry& entry) {
    const std::string word = file_.Text(entry);
    if (word != "all" && word != "each")
      file_.Refuse(entry, "scoring must be all or each, not " + Quoted(word));
    return word == "all" ? v1::Group::SCORING_ALL : v1::Group::SCORING_EACH;
  }

  std::optional<absl::Time> Deadline(const YamlEntry& entry) {
    const std::string text = file_.Text(entry);
    const std::optional<absl::Time> time = ReadDeadline(text, zone_.value_or(absl::UTCTimeZone()));
    if (!zone_ && time != ReadDeadline(text, absl::FixedTimeZone(3600)))
      file_.Refuse(entry,
                   entry.key + " needs an offset such as +09:00, or the request a time_zone");
    if (!time)
      file_.Refuse(entry,
                   entry.key + " must be like 2026-03-01T23:59:00+09:00, not " + Quoted(text));
    return time;
  }

  void ReadClose(const YamlEntry& entry) {
    const std::optional<absl::Time> close = Deadline(entry);
    if (!close) return;
    *marking_.mutable_close() = ToTimestamp(*close);
    if (*close < ToTime(marking_.due())) file_.Refuse(entry, "close is before due");
  }

  void ReadOpens(const YamlEntry& entry) {
    if (const auto opens = Deadline(entry)) *marking_.mutable_opens() = ToTimestamp(*opens);
    if (OpensTooLate(marking_)) file_.Refuse(entry, "opens is after due or close");
  }

  void ReadCounts(const YamlEntry& entry) {
    const std::string word = file_.Text(entry);
    if (word != "latest" && word != "best")
      file_.Refuse(entry, "counts must be latest or best, not " + Quoted(word));
    if (word == "best") marking_.set_counts(v1::Marking::COUNTS_BEST);
  }

  void ReadDue(const YamlEntry& entry) {
    const std::string text = file_.Text(entry);
    const std::optional<absl::Time> due = Deadline(entry);
    if (!due) return;
    *marking_.mutable_due() = ToTimestamp(*due);
    if (const auto on_the_clock = ReadTime(text.substr(0, 16), absl::UTCTimeZone())) {
      const absl::Duration offset = absl::Ceil(*on_the_clock - *due, absl::Minutes(1));
      settings_.zone = absl::FixedTimeZone(static_cast<int>(absl::ToInt64Seconds(offset)));
    }
  }

  void ReadPenalty(const YamlEntry& entry) {
    std::string text = file_.Text(entry);
    const bool has_sign = text.ends_with('%');
    if (has_sign) text.pop_back();
    marking_.set_late_penalty(file_.Number({entry.key, YAML::Node(text), entry.line}, 0, 100));
    if (!has_sign && marking_.late_penalty() > 0 && marking_.late_penalty() < 1)
      file_.Refuse(entry, "late_penalty is a percentage: write 20 for a fifth, or " + text +
                              "% if that is meant");
  }

  void ReadStudents(const YamlEntry& map) {
    using Entry = const YamlEntry&;
    for (const YamlEntry& each : file_.Map(map)) {
      const std::string name = ComposedName(each.key);
      settings_.student_origins[name] = file_.Place(each);
      v1::StudentSettings& student = (*marking_.mutable_students())[name];
      ReadKeys(
          each,
          {{"file", [&](Entry entry) { student.set_file(ComposedName(file_.Text(entry))); }},
           {"language",
            [&](Entry entry) { student.set_language(KnownLanguage(entry, file_.Text(entry))); }},
           {"late", [&](Entry entry) { student.set_late(file_.Flag(entry)); }}});
      if (student.file().empty() && !student.language().empty())
        file_.Refuse(each, "language needs a file to go with it");
    }
  }

  YamlFile file_;
  const Tree& tree_;
  const std::string folder_;
  Settings& settings_;
  const std::optional<absl::TimeZone> zone_;  // The caller's, since `due` replaces the settings'.
  v1::RunSettings& run_;
  v1::Marking& marking_;
};

}  // namespace

absl::Status ApplySettingsFile(TextFile& file, const Tree& tree, const std::string& path,
                               Settings& settings) {
  return SettingsReader(file, tree, path, settings).Read();
}

}  // namespace blizzard::service
