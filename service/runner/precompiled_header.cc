#include "service/runner/precompiled_header.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <cstdint>
#include <map>

namespace blizzard::service {
namespace {

constexpr const char* kWholeLibrary = "bits/stdc++.h";

// It takes about 130 MiB, and must not take the room that builds need.
constexpr int64_t kMinFreeBytes = int64_t{1} << 30;

constexpr supervisor::Limits kPrecompileLimits = {
    .cpu_seconds = 60, .wall_seconds = 240, .memory_kib = 2 << 20, .output_bytes = 1 << 20};

}  // namespace

std::shared_ptr<PrecompiledHeader> PrecompiledHeader::For(
    const std::shared_ptr<const Toolchain>& tools) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<PrecompiledHeader>> by_fingerprint;
  const std::lock_guard lock(mutex);
  std::erase_if(by_fingerprint, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<PrecompiledHeader>& known = by_fingerprint[tools->Fingerprint()];
  std::shared_ptr<PrecompiledHeader> header = known.lock();
  if (header == nullptr) known = header = std::make_shared<PrecompiledHeader>(tools);
  return header;
}

std::string PrecompiledHeader::FolderFor(const Sources& sources) {
  const auto includes_it = [](const auto& file) {
    return absl::StrContains(file.second, kWholeLibrary);
  };
  if (!tools_->IsPlainGcc() || std::ranges::none_of(sources.files, includes_it)) return "";
  std::unique_lock lock(mutex_);
  if (++asked_ == 2) {
    // Other builds go on without it meanwhile.
    lock.unlock();
    std::unique_ptr<ScratchFolder> made = Make();
    lock.lock();
    folder_ = std::move(made);
  }
  return folder_ == nullptr ? "" : folder_->path();
}

std::unique_ptr<ScratchFolder> PrecompiledHeader::Make() const {
  if (!ScratchFolder::CheckRoom(kMinFreeBytes).ok()) return nullptr;
  auto folder = ScratchFolder::Create(tools_->gives_up_root());
  // GCC reads this file wherever it does not use the compiled one beside it.
  if (!folder.ok() || !(*folder)->Write(kWholeLibrary, "#include_next <bits/stdc++.h>\n").ok())
    return nullptr;
  const absl::StatusOr<ProcessResult> made =
      RunProcess(tools_->PrecompileLaunch(kWholeLibrary, (*folder)->path()), kPrecompileLimits, "");
  return made.ok() && made->succeeded() ? *std::move(folder) : nullptr;
}

}  // namespace blizzard::service
