#include "service/runner/toolchain.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <set>

#include "engine/text/utf8.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/runner/tool.h"

namespace blizzard::service {
namespace {

// With a smaller heap Java fails to start, which would not be reported as a memory limit.
constexpr int kMinHeapMib = 16;

// Keeps a student's file name from being read as an option.
std::string AsArgument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

// These folders are searched after the system's, so that a student's own string.h does not replace
// the standard one.
std::vector<std::string> IncludeOptions(const Sources& sources) {
  std::set<std::string> options;
  for (const auto& [path, text] : sources.files) {
    if (IsHeaderName(path)) options.insert("-idirafter./" + path.substr(0, path.rfind('/') + 1));
  }
  return {options.begin(), options.end()};
}

constexpr const char* kWholeLibrary = "bits/stdc++.h";

// It takes about 130 MiB, and must not take the room that builds need.
constexpr int64_t kMinFreeBytes = int64_t{1} << 30;

// Precompiling costs about what it would have saved in this many builds.
constexpr int kBuildsBeforeHeader = 4;

constexpr supervisor::Limits kPrecompileLimits = {
    .cpu_seconds = 60, .wall_seconds = 240, .memory_kib = 2 << 20, .output_bytes = 1 << 20};

}  // namespace

absl::StatusOr<Toolchain> Toolchain::Find(const Language& language, const RunOptions& options,
                                          std::optional<Sandbox> sandbox) {
  Toolchain tools;
  tools.language_ = language;
  tools.options_ = options;
  tools.sandbox_ = std::move(sandbox);
  RETURN_IF_ERROR(tools.ResolveCommand(language.build, "--build-command", tools.build_));
  RETURN_IF_ERROR(tools.ResolveCommand(language.run, "--run-command", tools.run_));
  if (tools.run_.empty()) return absl::InvalidArgumentError("--run-command names no command");
  // GCC 14 has made errors of some warnings in C that -w used to silence. This makes them warnings
  // again, and earlier versions ignore it.
  const std::string compiler =
      tools.build_.empty() ? "" : std::filesystem::path(tools.build_.front()).filename();
  const bool is_gcc = absl::StrContains(compiler, "gcc");
  if (language.name == "c" && std::ranges::count(tools.build_, "-w") > 0 && is_gcc)
    tools.build_.emplace_back("-fpermissive");
  // GCC 12.2 can take an address that it has itself computed in a loop over a grid for a null
  // pointer. It then drops every call of that function, and a right program gives wrong answers.
  if (is_gcc || absl::StrContains(compiler, "g++"))
    tools.build_.emplace_back("-fno-delete-null-pointer-checks");
  return tools;
}

absl::Status Toolchain::ResolveCommand(const std::string& text, const char* flag,
                                       std::vector<std::string>& command) {
  commands_ += text + '\n';
  command = SplitCommand(text).value_or(std::vector<std::string>());
  if (command.empty() || command.front().starts_with('{')) return absl::OkStatus();
  if (const auto known = found_.find(command.front()); known != found_.end()) {
    command.front() = known->second;
    return absl::OkStatus();
  }
  const std::optional<Tool> tool = FindTool(command.front(), options_.as_nobody);
  if (!tool) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot find %s, which %s needs; install it, or give blizzard another with %s '%s=...'",
        command.front(), language_.title, flag, language_.name));
  }
  found_[command.front()] = tool->path;
  command.front() = tool->path;
  if (home_.empty() && !tool->homes.empty()) home_ = tool->homes.back();
  if (sandbox_) sandbox_->Show(*tool);
  return absl::OkStatus();
}

std::string Toolchain::Name() const {
  constexpr size_t kMaxToolBytes = 64;
  utsname machine = {};
  uname(&machine);
  Digest digest;
  digest.Add(absl::StrCat(machine.machine, " ", gnu_get_libc_version()));
  for (const auto& [name, path] : found_) {
    struct stat status = {};
    stat(path.c_str(), &status);
    digest.Add(absl::StrCat(status.st_size, " ", status.st_mtime));
  }
  std::error_code error;
  const std::string tool =
      std::filesystem::canonical((build_.empty() ? run_ : build_).front(), error).filename();
  return absl::StrCat(
      std::string(Utf8Prefix(Printable(error ? language_.name : tool), kMaxToolBytes)), " ",
      digest.Hex().substr(0, 8));
}

std::string Toolchain::Fingerprint() const {
  Digest digest;
  digest.Add(
      absl::StrCat(Name(), commands_, options_.program_mib, sandboxed() ? " sandboxed" : ""));
  for (const auto& [name, path] : found_) digest.Add(path);
  for (const std::string& word : Expand(build_, {}, "")) digest.Add(word);
  return digest.ShortHex();
}

// Sets the locale so that compilers' messages are English and UTF-8, and TMPDIR so that their
// temporary files are removed with `scratch`.
Launch Toolchain::Unsandboxed(std::vector<std::string> command, const std::string& folder,
                              const std::string& scratch) const {
  const bool as_nobody = options_.as_nobody && getuid() == 0;
  std::vector<std::string> own = {"LC_ALL=C.UTF-8", "TMPDIR=" + scratch};
  if (as_nobody) own.push_back("HOME=" + scratch);
  std::vector<std::string> environment = CallersEnvironment();
  for (const std::string& setting : own) {
    std::erase_if(environment, [&setting](const std::string& entry) {
      return entry.starts_with(setting.substr(0, setting.find('=') + 1));
    });
    environment.push_back(setting);
  }
  return {.command = std::move(command),
          .environment = std::move(environment),
          .folder = folder,
          .as_nobody = as_nobody};
}

std::vector<std::string> Toolchain::Expand(const std::vector<std::string>& command,
                                           const Sources& sources,
                                           const std::string& folder) const {
  const std::string top = sandbox_ ? Sandbox::kSolutionFolder : folder;
  std::vector<std::string> words;
  for (const std::string& word : command) {
    if (word == "{sources}") {
      std::ranges::transform(sources.units, std::back_inserter(words), AsArgument);
    } else if (word == "{includes}") {
      std::ranges::copy(IncludeOptions(sources), std::back_inserter(words));
    } else {
      words.push_back(absl::StrReplaceAll(
          word, {{"{folder}", top},
                 {"{program}", top + "/.program"},
                 {"{main}", AsArgument(sources.main)},
                 {"{home}", home_},
                 {"{class}", AsArgument(sources.main_class)},
                 {"{memory}", std::to_string(std::max(options_.memory_mib, kMinHeapMib))}}));
    }
  }
  return words;
}

Launch Toolchain::CompilerLaunch(std::vector<std::string> command, const std::string& folder,
                                 const std::string& scratch, const std::string& headers) const {
  if (!headers.empty()) command.insert(command.end(), {"-isystem", headers});
  std::optional<Sandbox> sandbox = sandbox_;
  if (sandbox && !headers.empty()) sandbox->Show(headers);
  Launch launch =
      sandbox
          ? sandbox->Wrap(
                std::move(command),
                {.solution = folder, .writable = true, .working_folder = Sandbox::kSolutionFolder})
          : Unsandboxed(std::move(command), folder, scratch);
  launch.is_build = true;
  return launch;
}

std::optional<Launch> Toolchain::BuildLaunch(const Sources& sources, const std::string& folder,
                                             const std::string& scratch,
                                             const std::string& headers) const {
  if (build_.empty()) return std::nullopt;
  return CompilerLaunch(Expand(build_, sources, folder), folder, scratch, headers);
}

// An option that adds headers could lead to another bits/stdc++.h than the one that was compiled.
bool Toolchain::IsPlainGcc() const {
  const auto adds_headers = [](const std::string& word) {
    return word.starts_with("-I") || word.starts_with("-i");
  };
  return language_.name == "cpp" && !build_.empty() && absl::StrContains(build_.front(), "/g++") &&
         std::ranges::none_of(build_, adds_headers);
}

Launch Toolchain::RunLaunch(const Sources& sources, const std::string& folder,
                            const std::string& scratch) const {
  std::vector<std::string> command = Expand(run_, sources, folder);
  if (!sandbox_) return Unsandboxed(std::move(command), scratch, scratch);
  return sandbox_->Wrap(std::move(command), {.solution = folder});
}

Launch Toolchain::InvokeLaunch(const Sources& sources, const std::string& folder,
                               const std::string& given, const std::string& working) const {
  if (!sandbox_) return RunLaunch(sources, folder, working);
  Sandbox sandbox = *sandbox_;
  sandbox.Show(given);
  return sandbox.Wrap(
      Expand(run_, sources, folder),
      {.solution = folder, .working_folder = working, .shares_working_folder = true});
}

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
  if (++asked_ == kBuildsBeforeHeader + 1) {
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
  std::vector<std::string> command = tools_->build_;
  std::erase_if(command, [](const std::string& word) {
    return word == "-o" || absl::StrContains(word, '{');
  });
  command.insert(command.end(), {"-c", "-x", "c++-header", kWholeLibrary});
  const std::string& path = (*folder)->path();
  const absl::StatusOr<ProcessResult> made =
      RunProcess(tools_->CompilerLaunch(std::move(command), path, path, ""), kPrecompileLimits, "");
  return made.ok() && made->succeeded() ? *std::move(folder) : nullptr;
}

}  // namespace blizzard::service
