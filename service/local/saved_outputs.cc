#include "service/local/saved_outputs.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "engine/text/counted.h"
#include "proto/chunk.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/files/archive.h"
#include "service/files/file_bytes.h"
#include "service/files/text_file.h"
#include "service/files/tree.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

namespace fs = std::filesystem;

// What "a/input3" shares with "a/out/output3.txt".
std::string LooseKey(const std::string& path) {
  const size_t slash = path.rfind('/') + 1;
  return KeyOfFolder(path.substr(0, slash)) + RoleOfFile(path.substr(slash)).key;
}

// The folders that the names of all cases start with.
std::string SharedFolder(const CaseFiles& tests) {
  std::string shared = tests.files.front().Name();
  for (const CaseFile& file : tests.files) {
    const std::string name = file.Name();
    shared.erase(std::ranges::mismatch(shared, name).in1, shared.end());
  }
  return FolderOf(shared);
}

// Also compares the paths, since a file inside an archive is not on disk.
bool SameFile(const std::string& a, const std::string& b) {
  std::error_code error;
  if (fs::equivalent(a, b, error)) return true;
  const fs::path real = fs::weakly_canonical(a, error);
  return !error && real == fs::weakly_canonical(b, error);
}

class OutputFolder final : public Solution {
 public:
  OutputFolder(std::unique_ptr<Tree> archive, const std::string& path, const RunOptions& options)
      : archive_(std::move(archive)),
        tree_(archive_ ? *archive_ : Disk()),
        top_(AsFolder(path)),
        limit_mib_(options.output_mib) {}

  absl::Status Index(const CaseFiles& tests) {
    shared_ = SharedFolder(tests);
    for (const CaseFile& file : tests.files)
      ++cases_with_key_[LooseKey(Below(file.Name()) + ".txt")];
    std::set<std::string> seen;
    for (std::deque<std::string> folders = {""}; !folders.empty(); folders.pop_front()) {
      const std::string& folder = folders.front();
      if (!seen.insert(tree_.RealPath(top_ + folder)).second) continue;
      const std::string error = tree_.List(top_ + folder, [&](std::string_view name) {
        if (IsNeverATest(name)) return;
        if (name.ends_with('/')) return folders.push_back(folder + std::string(name));
        Add(folder, std::string(name));
      });
      if (!error.empty()) {
        return absl::InvalidArgumentError(
            absl::StrCat("--attempts: cannot read ", top_, folder, ": ", error));
      }
    }
    return absl::OkStatus();
  }

  Labels Identify() const override {
    Digest digest;
    for (const auto& [name, file] : files_) {
      digest.Add(name);
      digest.Add(Read(*tree_.Open(file.path)));
    }
    return {{kSolutionLabel, digest.Hex()}};
  }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& /*input*/) const override {
    Execution run;
    run.attempt.set_end(v1::Attempt::END_FINISHED);
    const File* const found = Find(test);
    if (found == nullptr) return run;
    found->used = true;
    if (SameFile(found->path, test.source().answer_file())) ++also_answers_;
    const absl::StatusOr<Bytes> saved = BytesOf(tree_.Open(found->path));
    if (!saved.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--attempts: ", found->path, ": ", saved.status().message()));
    }
    // UTF-32 takes four bytes for each of the program's.
    if (std::cmp_less_equal(saved->size(), 4 * (limit_mib_ << 20) + 4)) {
      // A score is surely text. Another problem's output may be any bytes.
      ASSIGN_OR_RETURN(run.output,
                       ProblemOf(test).engine() ? Decoded(*saved) : DecodedIfMarked(*saved));
      if (std::cmp_less_equal(run.output.size(), limit_mib_ << 20)) return run;
    }
    run.attempt.set_end(v1::Attempt::END_OUTPUT_LIMIT);
    return run;
  }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes;
    if (also_answers_ > 0) {
      notes.push_back("warning: in " + Counted(also_answers_, "case") +
                      ", the output that was judged is also the test's answer file");
    }
    const auto unused = [](const auto& entry) {
      return entry.second.named_as_output && !entry.second.used;
    };
    if (const auto first = std::ranges::find_if(files_, unused); first != files_.end()) {
      notes.push_back(absl::StrCat(
          "judged no case by ", Counted(std::ranges::count_if(files_, unused), "file"),
          " of --attempts, such as ", first->second.path, "; the output of case X is X.out"));
    }
    return notes;
  }

 private:
  struct File {
    std::string path;
    bool named_as_output = false;
    mutable std::atomic<bool> used = false;
  };

  void Add(const std::string& folder, const std::string& name) {
    File& file = files_[CaseName(folder + name)];
    file.path = top_ + folder + name;
    const TestRole role = RoleOfFile(name).role;
    file.named_as_output = role == TestRole::kAnswer
                               ? SuffixOf(name) != ".ans"
                               : SuffixOf(name) == ".txt" && !name.starts_with("in");
    if (role == TestRole::kAnswer) by_key_.emplace(LooseKey(folder + name), &file);
  }

  std::string Below(const std::string& name) const {
    return name.starts_with(shared_) ? name.substr(shared_.size()) : name;
  }

  std::string Read(TextFile& file) const { return file.ReadAtLeast(limit_mib_ << 20); }

  const File* Find(const v1::Case& test) const {
    for (const std::string& name : {test.name(), Below(test.name())}) {
      for (const char* suffix : {".out", ".output", ".txt", ".out.txt", "", ".ans"}) {
        const auto found = files_.find(name + suffix);
        if (found != files_.end() && !IsPartOf(test, found->second)) return &found->second;
      }
    }
    // A loose match is accepted only if exactly one case and one file have the key.
    const std::string key = LooseKey(Below(test.name()) + ".txt");
    const auto cases = cases_with_key_.find(key);
    if (cases == cases_with_key_.end() || cases->second > 1 || by_key_.count(key) != 1) {
      return nullptr;
    }
    const File* const file = by_key_.find(key)->second;
    return IsPartOf(test, *file) ? nullptr : file;
  }

  // Outputs may lie beside the tests, and a case's own answer must not pass for one.
  static bool IsPartOf(const v1::Case& test, const File& file) {
    const bool only_answers = SuffixOf(file.path) == ".ans" || SuffixOf(file.path) == ".a";
    return SameFile(file.path, test.source().file()) ||
           (only_answers && SameFile(file.path, test.source().answer_file()));
  }

  const std::unique_ptr<Tree> archive_;
  const Tree& tree_;
  const std::string top_;
  const size_t limit_mib_;
  mutable std::atomic<int> also_answers_ = 0;
  std::string shared_;
  std::map<std::string, File> files_;
  std::multimap<std::string, const File*> by_key_;
  std::map<std::string, int> cases_with_key_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Solution>> SavedOutputs(const std::string& path,
                                                       const RunOptions& options,
                                                       CaseFiles& tests) {
  if (path.empty()) return absl::InvalidArgumentError("--attempts names no folder");
  std::error_code error;
  std::unique_ptr<Tree> archive;
  if (fs::is_regular_file(path, error) && RoleOfFile(path).role == TestRole::kArchive) {
    ASSIGN_OR_RETURN(archive, ReadArchive(Disk(), path, [](std::string_view) { return true; }));
  }
  const std::string top = AsFolder(fs::weakly_canonical(path, error));
  std::erase_if(tests.files, [&](const CaseFile& file) {
    return file.kind == CaseFile::Kind::kLoneAnswer &&
           fs::canonical(file.file.path(), error).string().starts_with(top);
  });
  auto outputs = std::make_unique<OutputFolder>(std::move(archive), path, options);
  RETURN_IF_ERROR(outputs->Index(tests));
  return outputs;
}

}  // namespace blizzard::service
