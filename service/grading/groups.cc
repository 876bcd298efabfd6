#include "service/grading/groups.h"

#include <absl/strings/str_cat.h>
#include <fnmatch.h>

#include <algorithm>
#include <string_view>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/support/status_macros.h"
#include "service/files/composed_name.h"

namespace blizzard::service {
namespace {

// The length of the folders that all the tests' names start with.
size_t SharedFolderLength(const Cases& tests) {
  std::string_view shared = tests.empty() ? std::string_view() : tests[0].name();
  for (const v1::Case& test : tests)
    shared = shared.substr(0, std::ranges::mismatch(shared, test.name()).in1 - shared.begin());
  return shared.rfind('/') + 1;
}

// The ways in which a pattern may name a test: by its name or by its file's, and without the
// folders that all tests are in, such as a package's "data/".
std::vector<std::string> NamesOf(const v1::Case& test, size_t shared) {
  std::vector<std::string> names;
  for (size_t start = 0; start <= shared; start = test.name().find('/', start) + 1) {
    const std::string name = test.name().substr(start);
    const size_t number = name.find_last_not_of("0123456789");
    const bool is_part = number != std::string::npos && name[number] == '#';  // As in "all#2".
    const std::string file = is_part ? name.substr(0, number) : name;
    names.insert(names.end(), {name, file + std::string(SuffixOf(test.source().file()))});
    if (is_part) names.push_back(file);
    if (start == shared) break;
  }
  return names;
}

class Grouping {
 public:
  explicit Grouping(Cases& tests) : tests_(tests) {
    const size_t shared = SharedFolderLength(tests);
    for (v1::Case& test : tests) {
      names_.push_back(NamesOf(test, shared));
      test.mutable_source()->clear_group();
      test.mutable_source()->set_sample(false);
    }
  }

  absl::Status Add(const v1::Group& group, int pattern_index) {
    std::string pattern = ComposedName(group.tests(pattern_index));
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    if (pattern.ends_with('/')) pattern.pop_back();
    const auto matches = [&pattern](const std::string& name) {
      return fnmatch(pattern.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
    };
    const std::string origin =
        pattern_index < group.origins_size() ? group.origins(pattern_index) + ": " : "";
    bool any = false;
    for (int i = 0; i < tests_.size(); ++i) {
      if (std::ranges::none_of(names_[i], matches)) continue;
      v1::Source& source = *tests_[i].mutable_source();
      if (!source.group().empty() && source.group() != group.name()) {
        return absl::InvalidArgumentError(
            absl::StrCat(origin, "the test ", tests_[i].name(), " is in two groups, ",
                         Quoted(source.group()), " and ", Quoted(group.name())));
      }
      source.set_group(group.name());
      source.set_sample(group.visible());
      any = true;
    }
    if (any) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(origin, "the pattern ", Quoted(group.tests(pattern_index)), " of the group ",
                     Quoted(group.name()), " matches no test that counts",
                     tests_.empty() ? "" : "; their names are like " + tests_.rbegin()->name()));
  }

 private:
  Cases& tests_;
  std::vector<std::vector<std::string>> names_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> AssignGroups(const v1::Marking& marking, Cases& tests) {
  std::vector<std::string> warnings;
  if (marking.groups().empty()) return warnings;
  Grouping grouping(tests);
  for (const v1::Group& group : marking.groups()) {
    for (int i = 0; i < group.tests_size(); ++i) RETURN_IF_ERROR(grouping.Add(group, i));
  }
  const auto is_left = [](const v1::Case& test) { return test.source().group().empty(); };
  if (const auto first = std::ranges::find_if(tests, is_left); first != tests.end()) {
    const int64_t others = std::ranges::count_if(tests, is_left) - 1;
    warnings.push_back(absl::StrCat("warning: the test ", first->name(),
                                    " is in no group, and is worth no points",
                                    others > 0 ? "; nor are " + Counted(others, "other") : ""));
  }
  return warnings;
}

std::string StopGroupOf(const v1::Case& test, const v1::Marking& marking) {
  const auto group = std::ranges::find(marking.groups(), test.source().group(), &v1::Group::name);
  const bool stops = group != marking.groups().end() && group->scoring() == v1::Group::SCORING_ALL;
  return stops ? group->name() : "";
}

v1::Attempt SkippedAttempt() {
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_SKIPPED);
  return attempt;
}

}  // namespace blizzard::service
