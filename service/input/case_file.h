#ifndef BLIZZARD_SERVICE_INPUT_CASE_FILE_H_
#define BLIZZARD_SERVICE_INPUT_CASE_FILE_H_

#include <absl/status/status.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "service/files/sent_files.h"
#include "service/files/text_file.h"
#include "service/files/tree.h"

namespace blizzard::service {

struct Folder {
  const Tree* tree;
  std::string path;  // As the user would type it.

  // Absolute, with links resolved. Roles and pairs go by this, so that they do not depend on the
  // working folder or on how a path was typed.
  std::string canonical_path;

  std::string error;  // Why it could not be listed, or empty.
};

// A file as just two pointers, since a test set may have millions.
struct FileRef {
  const Folder* folder;
  const char* name;  // Empty for the folder itself.

  std::string path() const { return folder->path + name; }
  std::string canonical_path() const { return folder->canonical_path + name; }
  std::unique_ptr<TextFile> Open() const { return folder->tree->Open(path()); }
};

// Owns what FileRefs point to.
class FileTable {
 public:
  // The unpacked archive of that path. It is null until the caller sets it.
  std::unique_ptr<Tree>& Archive(const std::string& path) { return archives_[path]; }

  Folder& Keep(Folder folder) { return folders_.emplace_back(std::move(folder)); }

  const char* Keep(std::string_view name) {
    auto* const kept = static_cast<char*>(names_.allocate(name.size() + 1, 1));
    kept[name.copy(kept, name.size())] = 0;
    return kept;
  }

 private:
  std::map<std::string, std::unique_ptr<Tree>> archives_;
  std::deque<Folder> folders_;
  std::pmr::monotonic_buffer_resource names_;
};

// A file that gives one or more results, and how to name them. There may be millions, so the name
// is computed when needed and not stored.
struct CaseFile {
  enum class Kind : uint8_t {
    kInput,
    kJsonTests,
    kLoneAnswer,  // An answer file whose input is missing.
    kBadFolder,   // One that could not be searched.
  };

  FileRef file;
  Kind kind = Kind::kInput;
  bool keep_suffix = false;
  bool is_sample = false;
  uint32_t answer_count = 0;
  uint32_t first_answer = 0;      // In CaseFiles::answers.
  uint32_t name_begin = 0;        // The name is the path from here on.
  uint32_t duplicate_number = 1;  // Appended as ~N if above 1, to make the name unique.

  // UTF-8, and short enough for the schema even with a case number after it.
  std::string Name() const;

  std::string CanonicalPath() const { return file.canonical_path(); }
};

// All the test files of one request.
struct CaseFiles {
  SentFiles source;
  std::vector<std::string> paths;  // Those in `source` that were searched.
  std::unique_ptr<FileTable> table = std::make_unique<FileTable>();
  std::deque<CaseFile> files;  // In the order of their results.
  std::deque<FileRef> answers;
  bool has_answers = false;   // Whether any case has an answer.
  bool needs_answers = true;  // Not when solutions are judged, and then a missing one is no news.

  // INVALID_ARGUMENT if `output` is one of these files, or of their answer files, by any route.
  absl::Status CheckNotAmong(const std::string& output) const;
};

// Drops repeats of the same file, and makes the names of the rest unique.
void MakeNamesUnique(std::deque<CaseFile>& files);

// Whether the file's name and folder mark it as a sample, which students may see. Only its path
// from `begin` on counts, which is what lies below the folder that the user gave. Showing a secret
// case cannot be undone, so in doubt this returns false.
bool IsSample(const FileRef& file, size_t begin);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CASE_FILE_H_
