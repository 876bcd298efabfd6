#include "service/input/case_file.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <functional>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "service/files/composed_name.h"

namespace blizzard::service {
namespace {

// Sorted hashes of names or paths, to find possible duplicates with only eight bytes a file.
class NameHashes {
 public:
  NameHashes(const std::deque<CaseFile>& files, std::string (CaseFile::*name)() const) {
    hashes_.reserve(files.size());
    for (const CaseFile& file : files) hashes_.push_back(Hash((file.*name)()));
    std::ranges::sort(hashes_);
  }

  bool Repeated(std::string_view name) const { return Count(name) > 1; }

  // Whether `name` is also that of a case in a file of several: "all#2" beside "all".
  bool LooksNumbered(std::string_view name) const {
    const size_t mark = name.find_last_not_of("0123456789");
    return mark != std::string_view::npos && name[mark] == '#' && mark + 1 < name.size() &&
           Count(name.substr(0, mark)) > 0;
  }

 private:
  static size_t Hash(std::string_view name) { return std::hash<std::string_view>()(name); }
  size_t Count(std::string_view name) const {
    return std::ranges::equal_range(hashes_, Hash(name)).size();
  }

  std::vector<size_t> hashes_;
};

// Ignores numbers and words such as "input": "Samples" and "sample_input2" count, but
// "sample_stress" does not.
bool MeansSample(std::string key) {
  std::erase_if(key, [](char c) { return c == ' ' || absl::ascii_isdigit(c); });
  return key == "sample" || key == "samples" || key == "example" || key == "examples" ||
         key == "예제";
}

}  // namespace

std::string CaseFile::Name() const {
  constexpr size_t kMaxBytes = kMaxNameBytes - 32;  // Leaves room for "~2" and "#3".
  const std::string path = file.path();
  std::string_view kept = std::string_view(path).substr(name_begin);
  const std::string_view suffix = SuffixOf(kept);
  const bool numbered = suffix.size() > 1 && absl::ascii_isdigit(suffix[1]);  // As in "a.in.3".
  if (!keep_suffix && !numbered && kind != Kind::kBadFolder && kind != Kind::kLoneAnswer) {
    kept = WithoutSuffix(kept);
    if (absl::EndsWithIgnoreCase(path, ".in.txt")) kept = WithoutSuffix(kept);
  }
  std::string name = path == kStandardInput ? "stdin" : CaseName(kept);
  if (name.size() > kMaxBytes) name = "..." + std::string(Utf8Suffix(name, kMaxBytes));
  if (duplicate_number > 1) name += '~' + std::to_string(duplicate_number);
  return name;
}

absl::Status CaseFiles::CheckNotAmong(const std::string& output) const {
  const std::string real = source.tree().RealPath(output);
  if (real.empty()) return absl::OkStatus();
  const std::string name = BaseName(output);
  const auto is_it = [&](const FileRef& file) {
    return (file.name == name || real.ends_with(file.name)) &&
           source.tree().RealPath(file.path()) == real;
  };
  if (std::ranges::none_of(files, is_it, &CaseFile::file) && std::ranges::none_of(answers, is_it))
    return absl::OkStatus();
  return absl::InvalidArgumentError("the output would replace the test file " + output);
}

void MakeNamesUnique(std::deque<CaseFile>& files) {
  {
    const NameHashes paths(files, &CaseFile::CanonicalPath);
    absl::flat_hash_set<std::string> seen;
    std::erase_if(files, [&](const CaseFile& file) {
      return paths.Repeated(file.CanonicalPath()) && !seen.insert(file.CanonicalPath()).second;
    });
  }
  for (bool first_round = true, clashed = true; clashed; first_round = false) {
    const NameHashes names(files, &CaseFile::Name);
    absl::flat_hash_map<std::string, uint32_t> seen;
    clashed = false;
    for (CaseFile& file : files) {
      const std::string name = file.Name();
      const bool numbered = names.LooksNumbered(name);
      if (!numbered && !names.Repeated(name)) continue;
      const uint32_t step = seen[name]++ + (numbered ? 1 : 0);
      if (first_round) {
        file.keep_suffix = true;
      } else {
        file.duplicate_number += step;
      }
      clashed = clashed || step > 0;
    }
  }
}

bool IsSample(const FileRef& file, size_t begin) {
  const auto lower = [](const std::string& path) {
    return absl::AsciiStrToLower(ComposedName(path));
  };
  const std::string canonical = lower(file.canonical_path());
  const auto says = [&canonical](const char* word) { return absl::StrContains(canonical, word); };
  if (!says("sample") && !says("example") && !says("예제")) return false;
  for (const char* word : {"secret", "hidden", "private", "비공개"}) {
    if (says(word) || absl::StrContains(lower(file.path()), word)) return false;
  }
  const std::string below =
      lower(file.folder->path.substr(std::min(begin, file.folder->path.size())));
  std::string folder = KeyOfFolder(below);
  if (!folder.empty()) folder.pop_back();
  return (says("/data/sample/") && absl::StrContains('/' + below, "/sample/")) ||
         MeansSample(RoleOfFile(file.name).key) ||
         MeansSample(folder.substr(folder.rfind('/') + 1));
}

}  // namespace blizzard::service
