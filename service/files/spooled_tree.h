#ifndef BLIZZARD_SERVICE_FILES_SPOOLED_TREE_H_
#define BLIZZARD_SERVICE_FILES_SPOOLED_TREE_H_

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "service/files/allowance.h"
#include "service/files/spool.h"
#include "service/files/text_file.h"
#include "service/files/tree.h"

namespace blizzard::service {

// A tree that is built an entry at a time, from a request or an archive. Nothing is created under
// its own name, and no link leads out of it.
//
// The methods that add fail as Allowance::Take and Spool::Append do.
class SpooledTree final : public Tree {
 public:
  enum class Kind : uint8_t { kFile, kUnreadable, kSymbolicLink, kHardLink };

  // An archive's files are read as if they were in the folder `archive_top`.
  explicit SpooledTree(std::shared_ptr<Allowance> allowance, std::string archive_top = "")
      : allowance_(std::move(allowance)), top_(std::move(archive_top)) {}
  SpooledTree(const SpooledTree&) = delete;
  SpooledTree& operator=(const SpooledTree&) = delete;

  // Paths here start with a slash, and go through no link. The folders above them are implied.
  //
  // `data` is a file's first bytes, why it cannot be read, or where a link leads. It replaces any
  // entry of that path.
  absl::Status Add(std::string_view path, Kind kind, std::string_view data);
  // More of the entry that was added last. `packed` is as in Spool::Append.
  absl::Status Append(std::string_view data, std::string_view packed = {});
  absl::Status AddFolder(std::string_view path, std::string_view error = "");
  std::optional<Kind> KindAt(std::string_view path) const;

  void set_working_folder(std::string path) { working_folder_ = std::move(path); }

  std::string List(const std::string& folder,
                   const std::function<void(std::string_view)>& add) const override;
  std::string RealPath(const std::string& path) const override;
  bool IsLink(const std::string& path) const override;
  bool IsArchive() const override { return !top_.empty(); }
  std::shared_ptr<Allowance> allowance() const override { return allowance_; }
  absl::Status machine_fault() const override;
  std::unique_ptr<TextFile> Open(const std::string& path) const override;

 private:
  struct Entry {
    Kind kind = Kind::kUnreadable;
    int64_t offset = 0;  // Of its data, in the spool.
    int64_t size = 0;
  };

  struct Listing {
    std::map<std::string, Entry, std::less<>> entries;  // A folder's name ends in a slash.
    std::string error;
    mutable int times_listed = 0;
  };

  absl::StatusOr<Listing*> MakeFolder(std::string_view path);
  ssize_t Read(int64_t offset, std::span<char> into) const;
  const Entry* Find(std::string_view path) const;
  std::string Data(const Entry& entry) const;
  std::string Resolve(const std::string& path, bool follow_last) const;

  const std::shared_ptr<Allowance> allowance_;
  const std::string top_;
  std::string working_folder_ = "/";
  std::map<std::string, Listing, std::less<>> folders_ = {{"/", {}}};
  Entry* last_ = nullptr;
  Spool spool_;
  mutable std::atomic<bool> has_failed_ = false;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_SPOOLED_TREE_H_
