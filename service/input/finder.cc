#include "service/input/finder.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/text/counted.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/input/content_role.h"
#include "service/input/pairing.h"
#include "service/input/search.h"

namespace blizzard::service {
namespace {

// Such as "2 10 " for "set2-case010.txt".
std::string NumbersIn(const char* name) {
  std::string numbers;
  for (const absl::string_view word : absl::StrSplit(RoleOfFile(name).key, ' ')) {
    if (int64_t number = 0; absl::SimpleAtoi(word, &number)) absl::StrAppend(&numbers, number, " ");
  }
  return numbers;
}

constexpr size_t kMaxNotes = 5;

// Decides which candidates give results, and adds those to `tests`.
class Selection {
 public:
  Selection(const std::vector<std::string>& paths, Roles roles, SearchResult& search,
            CaseFiles& tests)
      : paths_(paths),
        roles_(roles),
        search_(search),
        tests_(tests),
        pairs_(PairUp(search.files)),
        in_pair_(search.files.size()),
        has_case_(paths.size()) {}

  absl::Status Select() {
    MarkPairs();
    for (uint32_t i = 0; i < search_.files.size(); ++i) Add(i);
    const bool any = std::ranges::count(has_case_, true) > 0;
    for (size_t i = 0; i < paths_.size(); ++i) {
      if (has_case_[i] || (any && !search_.searched[i])) continue;
      return absl::NotFoundError(
          "found no case in " + (paths_[i].empty() ? "the files" : paths_[i]) +
          ": a case is a file such as X.in or input1.txt, with its answer in X.ans or output1.txt");
    }
    return absl::OkStatus();
  }

 private:
  // If the user names only an answer file, its input is judged.
  void MarkPairs() {
    const Candidates& files = search_.files;
    for (const auto [input, answer] : pairs_) {
      if (files[input].asked_for()) in_pair_[input] = in_pair_[answer] = true;
    }
    for (const auto [input, answer] : pairs_) {
      if (files[answer].asked_for() && !in_pair_[answer]) in_pair_[input] = true;
    }
    for (const auto [input, answer] : pairs_) {
      if (!in_pair_[input]) continue;
      in_pair_[answer] = true;
      has_case_[files[answer].argument] = true;
    }
  }

  void Add(uint32_t index) {
    const Candidate& found = search_.files[index];
    const std::string name = found.file.name;
    if (in_pair_[index]) {
      if (found.role == TestRole::kInput) TakeAnswers(index, Keep(found, CaseFile::Kind::kInput));
    } else if (!found.asked_for()) {
      return;
    } else if (name.empty()) {
      Keep(found, CaseFile::Kind::kBadFolder);
    } else if (found.role == TestRole::kJsonTests) {
      Keep(found, CaseFile::Kind::kJsonTests);
    } else if (found.role == TestRole::kArchive) {
      if (std::ranges::count(paths_, found.file.path()) == 0)
        NoteSkipped(found, "an archive beside other tests is read only if it is given as a path");
    } else if (found.certain && found.role == TestRole::kUnknownSuffix) {
      const std::string format(UnreadFormatOf(name));
      NoteSkipped(found,
                  format.empty()
                      ? "it holds a case, but is not named as one; give it as a path to judge it"
                      : "cases are not read from " + format);
    } else if (found.certain && found.role == TestRole::kInput) {
      Keep(found, CaseFile::Kind::kInput);
    } else if (found.certain && found.role == TestRole::kAnswer) {
      // A compiled program may be called sol.out.
      if (!IsBinary(found.file)) Keep(found, CaseFile::Kind::kLoneAnswer);
    } else if (found.holds_answers) {
      AddStrayAnswer(found);
    } else if (absl::EndsWithIgnoreCase(name, ".txt") || absl::EndsWithIgnoreCase(name, ".dat") ||
               absl::EndsWithIgnoreCase(name, ".prob")) {
      NoteSkipped(found, roles_ == Roles::kByContent
                             ? "it does not look like a case; give it as a path to see why"
                             : "its name does not say that it is an input or an answer");
    }
  }

  // A file that holds a score, and whose name does not say so. It must not go unchecked if it may
  // be the answer that an input lacks.
  void AddStrayAnswer(const Candidate& found) {
    const std::string numbers = NumbersIn(found.file.name);
    const bool is_missed = IsAnswerMissing(found.file.folder->canonical_path, numbers);
    if (is_missed && !numbers.empty() && found.role != TestRole::kUnknownSuffix) {
      Keep(found, CaseFile::Kind::kLoneAnswer);
      return;
    }
    // It may as well be a time limit, as in "limit.txt" or "1.time", so the input only gets a
    // warning.
    tests_.has_answers = tests_.has_answers || is_missed;
    NoteSkipped(found, "it may be an answer, but its name ties it to no input");
  }

  // Whether an input with these numbers in its name has no answer. If there is such an input in
  // `folder`, only that counts.
  bool IsAnswerMissing(const std::string& folder, const std::string& numbers) {
    if (lacks_answer_.empty()) {
      for (uint32_t i = 0; i < search_.files.size(); ++i) {
        const Candidate& input = search_.files[i];
        if (!IsCase(input) || input.role != TestRole::kInput) continue;
        const bool lacks = !in_pair_[i] && !HasInlineAnswer(input.file);
        const std::string own = NumbersIn(input.file.name);
        lacks_answer_[input.file.folder->canonical_path + own] |= lacks;
        if (!own.empty()) lacks_answer_[own] |= lacks;
      }
    }
    const auto beside = lacks_answer_.find(folder + numbers);
    return beside != lacks_answer_.end() ? beside->second : lacks_answer_[numbers];
  }

  CaseFile& Keep(const Candidate& found, CaseFile::Kind kind) {
    if (kind != CaseFile::Kind::kLoneAnswer && found.asked_for()) has_case_[found.argument] = true;
    tests_.has_answers =
        tests_.has_answers || (kind == CaseFile::Kind::kJsonTests && found.holds_answers);
    return tests_.files.emplace_back(CaseFile{.file = found.file,
                                              .kind = kind,
                                              .is_sample = IsSample(found.file, GivenLength(found)),
                                              .name_begin = NameBegin(found)});
  }

  // How much of its path is that of the folder that was given, or of a given file's folder.
  size_t GivenLength(const Candidate& found) const {
    if (!found.asked_for() || !search_.searched[found.argument])
      return found.file.folder->path.size();
    return AsFolder(paths_[found.argument]).size() + search_.wrappers[found.argument].size();
  }

  // With one path, names start below it. With several, they start with it as typed.
  uint32_t NameBegin(const Candidate& found) const {
    if (paths_.size() > 1) return 0;
    if (!search_.searched[0]) return found.file.folder->path.size();
    const size_t top = AsFolder(paths_[0]).size();
    return found.asked_for() && found.file.path().size() > top ? top : 0;
  }

  // One file may have been found by several routes.
  void TakeAnswers(uint32_t input, CaseFile& file) {
    std::vector<FileRef> answers;
    for (; !pairs_.empty() && pairs_.front().input <= input; pairs_.pop_front()) {
      const Pair pair = pairs_.front();
      if (pair.input == input) answers.push_back(search_.files[pair.answer].file);
    }
    std::ranges::sort(answers, {}, &FileRef::canonical_path);
    answers.erase(std::ranges::unique(answers, {}, &FileRef::canonical_path).begin(),
                  answers.end());
    file.first_answer = tests_.answers.size();
    file.answer_count = answers.size();
    tests_.answers.insert(tests_.answers.end(), answers.begin(), answers.end());
    tests_.has_answers = true;
  }

  void NoteSkipped(const Candidate& found, const std::string& why) {
    search_.notes.push_back(absl::StrCat("passed over ", found.file.path(), ": ", why));
  }

  const std::vector<std::string>& paths_;
  const Roles roles_;
  SearchResult& search_;
  CaseFiles& tests_;
  std::deque<Pair> pairs_;
  std::vector<bool> in_pair_;   // For each candidate.
  std::vector<bool> has_case_;  // For each path.
  // By the numbers in inputs' names, with and without their folder. Filled when first needed.
  absl::flat_hash_map<std::string, bool> lacks_answer_;
};

absl::StatusOr<SearchResult> SearchAndResolve(const std::vector<std::string>& paths, Roles roles,
                                              CaseFiles& tests) {
  ASSIGN_OR_RETURN(SearchResult search, SearchPaths(tests.source.tree(), paths, *tests.table));
  std::ranges::for_each(search.files, roles == Roles::kByContent ? ResolveRole : ResolveByName);
  return search;
}

// Replaces each folder that has no case but has one archive, as DMOJ's do, by that archive. Says
// whether there was one.
bool DescendIntoArchives(const Candidates& files, std::vector<std::string>& paths) {
  std::vector<bool> has_case(paths.size());
  std::vector<std::vector<std::string>> archives(paths.size());
  for (const Candidate& found : files) {
    if (IsCase(found)) has_case[found.argument] = true;
    if (found.role == TestRole::kArchive && found.asked_for() &&
        !found.file.folder->tree->IsArchive())
      archives[found.argument].push_back(found.file.path());
  }
  bool replaced = false;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (has_case[i] || archives[i].size() != 1) continue;
    paths[i] = archives[i][0];
    replaced = true;
  }
  return replaced;
}

absl::Status Select(std::vector<std::string> paths, Roles roles, const MessageSink& say,
                    CaseFiles& tests) {
  ASSIGN_OR_RETURN(SearchResult search, SearchAndResolve(paths, roles, tests));
  if (DescendIntoArchives(search.files, paths)) {
    ASSIGN_OR_RETURN(search, SearchAndResolve(paths, roles, tests));
  }
  absl::Status selected = Selection(paths, roles, search, tests).Select();

  const std::vector<std::string>& notes = search.notes;
  for (size_t i = 0; i < std::min(notes.size(), kMaxNotes); ++i) say(notes[i]);
  if (notes.size() > kMaxNotes) {
    say("passed over " + Counted(static_cast<int64_t>(notes.size() - kMaxNotes), "more file"));
  }
  return selected;
}

// A list of files stands for a folder, but a lone file is judged whatever its name, and every
// archive is read.
std::vector<std::string> PathsToSearch(const SentFiles& files) {
  if (files.is_snapshot() || files.paths().size() == 1) return files.paths();
  std::vector<std::string> paths;
  bool has_loose_tests = false;
  for (const std::string& path : files.paths()) {
    const std::string name = BaseName(path);
    const TestRole role = RoleOfFile(name).role;
    if (role == TestRole::kArchive) paths.push_back(path);
    has_loose_tests =
        has_loose_tests ||
        (!IsNeverATest(name) && (role == TestRole::kInput || role == TestRole::kJsonTests));
  }
  if (has_loose_tests || paths.empty()) paths.emplace_back();
  return paths;
}

}  // namespace

absl::Status FindCaseFiles(CaseFiles& tests, Roles roles, const MessageSink& say) {
  tests.files.clear();
  tests.answers.clear();
  tests.has_answers = false;
  tests.paths = PathsToSearch(tests.source);
  if (tests.paths.empty()) return absl::InvalidArgumentError("the request has no files");
  RETURN_IF_ERROR(Select(tests.paths, roles, say, tests));
  MakeNamesUnique(tests.files);
  for (const std::string& path : tests.source.reserved())
    RETURN_IF_ERROR(tests.CheckNotAmong(path));
  return absl::OkStatus();
}

}  // namespace blizzard::service
