#include "service/input/kattis_checking.h"

#include <absl/status/statusor.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/input/kattis.h"
#include "service/input/source_reader.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

// Arguments for the output validator, and where the last of them were written.
struct ValidatorFlags {
  std::vector<std::string> words;
  std::string origin;
};

absl::Status Unsupported(const std::string& place, const std::string& what) {
  return absl::InvalidArgumentError(absl::StrCat(place, ": ", what, " cannot be judged here"));
}

// Unlike our own comparison, the default validator ignores letter case unless it is told not to.
absl::StatusOr<v1::Comparison> DefaultValidator(const ValidatorFlags& flags) {
  v1::Comparison how;
  how.set_ignore_case(std::ranges::count(flags.words, "case_sensitive") == 0);
  how.set_exact_spaces(std::ranges::count(flags.words, "space_change_sensitive") > 0);
  for (auto word = flags.words.begin(); word != flags.words.end(); ++word) {
    if (*word == "case_sensitive" || *word == "space_change_sensitive") continue;
    const std::string& flag = *word;
    const bool absolute = flag == "float_tolerance" || flag == "float_absolute_tolerance";
    const bool relative = flag == "float_tolerance" || flag == "float_relative_tolerance";
    if (!absolute && !relative) {
      return absl::InvalidArgumentError(
          absl::StrCat(flags.origin, ": the default output validator has no flag ", Quoted(flag)));
    }
    double tolerance = 0;
    ++word;
    const bool is_valid = word != flags.words.end() && absl::SimpleAtod(*word, &tolerance) &&
                          tolerance >= 0 && tolerance <= kMaxTolerance;
    if (!is_valid)
      return absl::InvalidArgumentError(absl::StrCat(flags.origin, ": ", flag, " needs a number"));
    if (absolute) how.set_float_absolute_tolerance(tolerance);
    if (relative) how.set_float_relative_tolerance(tolerance);
  }
  return how;
}

class CheckingReader {
 public:
  CheckingReader(const Package& package, Settings& settings)
      : tree_(*package.top.tree),
        top_(package.top.path),
        is_legacy_(package.is_legacy),
        settings_(settings) {}

  absl::Status Read(const CaseFiles& tests) {
    if (tree_.Has(top_ + "include/"))
      return Unsupported(top_ + "include/", "a problem that adds files to each submission");
    RETURN_IF_ERROR(ReadProblem());
    ASSIGN_OR_RETURN(const ValidatorFlags of_data, FlagsOfFolder(top_ + "data/"));
    ASSIGN_OR_RETURN(settings_.comparison, ComparisonOf(of_data));
    for (const CaseFile& test : tests.files) {
      if (test.kind != CaseFile::Kind::kInput) continue;
      const std::string stem(WithoutSuffix(test.file.path()));
      if (tree_.Has(stem + ".files"))
        return Unsupported(stem + ".files", "a test that gives a program files");
      // A package that was found above the tests goes by its real path.
      const std::string& folder = test.file.folder->path;
      ASSIGN_OR_RETURN(ValidatorFlags flags,
                       FlagsOfFolder(folder.starts_with(top_) ? folder : tree_.RealPath(folder)));
      RETURN_IF_ERROR(TakeFlags(stem + ".yaml", flags));
      if (flags.words == of_data.words) continue;
      ASSIGN_OR_RETURN(settings_.own_comparisons[test.file.path()], ComparisonOf(flags));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadProblem() {
    // DOMjudge's own file says nothing of validators, so one that is there is meant.
    if (!tree_.Has(top_ + "problem.yaml")) return FindValidator(top_, 0, /*is_required=*/false);
    YamlFile problem(*tree_.Open(top_ + "problem.yaml"));
    const YamlEntry validation = problem.top()["validation"];
    const std::vector<std::string> words = WordsOf(validation);
    if (std::ranges::count(words, "score") > 0)
      return Unsupported(problem.Place(validation), "a problem whose validator gives the scores");
    const YamlEntry flags = problem.top()["validator_flags"];
    of_problem_ = {WordsOf(flags), problem.Place(flags)};
    const YamlEntry time = problem.top()["limits"]["validation_time"];
    const double seconds = time.is_set() ? problem.Number(time, 0.001, kMaxSeconds) : 60;
    RETURN_IF_ERROR(problem.status());
    const bool is_custom = std::ranges::count(words, "custom") > 0;
    if (is_legacy_ && !is_custom) return absl::OkStatus();
    return FindValidator(problem.Place(validation), seconds, is_custom);
  }

  absl::Status FindValidator(const std::string& origin, double seconds, bool is_required) {
    std::vector<std::string> programs;
    if (tree_.Has(top_ + "output_validator/")) programs.push_back(top_ + "output_validator/");
    const std::string folder = top_ + "output_validators/";
    tree_.List(folder, [&](std::string_view name) {
      if (!IsToolArtifact(name, languages_) &&
          (name.ends_with('/') || languages_.OfFile(name) != nullptr))
        programs.push_back(folder + std::string(name));
    });
    // One in a language that is not built in must not be taken for the default validator.
    if (programs.empty() && (is_required || tree_.Has(folder))) programs.push_back(folder);
    if (programs.empty()) return absl::OkStatus();
    if (programs.size() > 1) return Unsupported(folder, "a problem with several output validators");
    CheckerPlace& place = settings_.checker.emplace(CheckerPlace{&tree_, programs[0], origin});
    place.checker.set_protocol(v1::Checker::PROTOCOL_KATTIS);
    place.checker.set_cpu_seconds(seconds);
    return absl::OkStatus();
  }

  // What the file says replaces what was inherited.
  absl::Status TakeFlags(const std::string& path, ValidatorFlags& flags) const {
    if (!tree_.Has(path)) return absl::OkStatus();
    YamlFile file(*tree_.Open(path));
    if (const YamlEntry args = file.top()["args"]; !WordsOf(args).empty())
      return Unsupported(file.Place(args), "a test that gives a program arguments");
    if (const YamlEntry entry = file.top()["output_validator_flags"]; entry.is_set())
      flags = {WordsOf(entry.value.IsMap() ? entry["flags"] : entry), file.Place(entry)};
    if (const YamlEntry entry = file.top()["output_validator_args"]; entry.is_set()) {
      flags = {{}, file.Place(entry)};
      for (const YamlEntry& item : YamlFile::List(entry)) flags.words.push_back(file.Text(item));
      if (entry.value.IsScalar()) flags.words = WordsOf(entry);  // As drafts of the format had it.
    }
    return file.status();
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  absl::StatusOr<ValidatorFlags> FlagsOfFolder(const std::string& folder) {
    if (folder.size() <= top_.size()) return ValidatorFlags();
    if (const auto known = of_folders_.find(folder); known != of_folders_.end())
      return known->second;
    ASSIGN_OR_RETURN(ValidatorFlags flags,
                     FlagsOfFolder(folder.substr(0, folder.rfind('/', folder.size() - 2) + 1)));
    for (const char* name : kGroupFileNames) RETURN_IF_ERROR(TakeFlags(folder + name, flags));
    return of_folders_[folder] = flags;
  }

  absl::StatusOr<v1::Comparison> ComparisonOf(const ValidatorFlags& own) const {
    ValidatorFlags flags = {of_problem_.words, own.words.empty() ? of_problem_.origin : own.origin};
    flags.words.insert(flags.words.end(), own.words.begin(), own.words.end());
    if (!settings_.checker) return DefaultValidator(flags);
    v1::Comparison how;
    for (const std::string& word : flags.words) how.add_checker_arguments(EscapeNonUtf8(word));
    return how;
  }

  const Tree& tree_;
  const std::string top_;
  const bool is_legacy_;
  const Languages languages_;
  Settings& settings_;
  ValidatorFlags of_problem_;
  std::map<std::string, ValidatorFlags> of_folders_;
};

}  // namespace

absl::Status ReadKattisChecking(const CaseFiles& tests, Settings& settings) {
  return settings.package ? CheckingReader(*settings.package, settings).Read(tests)
                          : absl::OkStatus();
}

}  // namespace blizzard::service
