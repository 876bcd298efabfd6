#include "client/files/save.h"

#include <filesystem>
#include <system_error>

#include "proto/files/file_name.h"
#include "proto/files/output_file.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {

absl::Status SaveFiles(const std::string& folder, const Files& files) {
  using std::filesystem::perms;
  for (const v1::File& file : files) {
    const std::string path = AsFolder(folder) + file.name();
    RETURN_IF_ERROR(SaveFile(path, file.content()));
    if (!file.executable()) continue;
    std::error_code error;
    std::filesystem::permissions(path, perms::owner_exec | perms::group_exec | perms::others_exec,
                                 std::filesystem::perm_options::add, error);
    if (error) return WriteError(path, error.value());
  }
  return absl::OkStatus();
}

absl::Status SavePages(const std::string& folder, const Files& files) {
  for (const v1::File& file : files) {
    if (file.name() != BaseName(file.name()) || !file.name().ends_with(".html"))
      return absl::DataLossError("the server sent a file that is not a page");
    RETURN_IF_ERROR(SaveFile(AsFolder(folder) + file.name(), file.content()));
  }
  return absl::OkStatus();
}

absl::Status CheckReplacesNothing(const std::string& folder, const Files& files) {
  for (const v1::File& file : files) {
    const std::string path = AsFolder(folder) + file.name();
    if (HoldsOtherThan(path, file.content()))
      return absl::AlreadyExistsError(
          path + " holds something else; choose another folder, or add --force");
  }
  return absl::OkStatus();
}

}  // namespace blizzard::client
