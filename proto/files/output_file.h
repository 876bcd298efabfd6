#ifndef BLIZZARD_PROTO_FILES_OUTPUT_FILE_H_
#define BLIZZARD_PROTO_FILES_OUTPUT_FILE_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace blizzard {

// A file that appears whole or not at all: until Commit, one that was there stays
// as it was. A device or a pipe is written directly.
class OutputFile {
 public:
  // Creates missing folders, and follows a link. FAILED_PRECONDITION if it cannot be written.
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(const std::string& path);

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  absl::Status Write(std::string_view bytes);
  absl::Status Commit();

  const std::string& path() const { return path_; }

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}

  bool OpenTemporary();
  std::string DescriptorPath() const;

  const std::string path_;
  std::string target_;  // What the temporary file replaces; empty if there is no temporary file.
  std::string temporary_;
  bool temporary_has_name_ = false;
  int descriptor_ = -1;
};

// "cannot write WHAT: CAUSE", for a write that failed with the errno `error`. RESOURCE_EXHAUSTED
// if there is no room, and otherwise UNAVAILABLE.
absl::Status WriteError(const std::string& what, int error);

// Whether `path` exists, and is not a file with just these bytes.
bool HoldsOtherThan(const std::string& path, std::string_view bytes);

// Opens, writes and commits an OutputFile.
absl::Status SaveFile(const std::string& path, std::string_view bytes);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_FILES_OUTPUT_FILE_H_
