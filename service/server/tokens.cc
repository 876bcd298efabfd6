#include "service/server/tokens.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "absl/strings/str_join.h"
#include "engine/text/utf8.h"
#include "proto/rpc/credentials.h"
#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/base/log.h"
#include "service/base/token.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxOwnerBytes = 64;
constexpr size_t kShortestSafeToken = 16;

absl::Status CheckName(const char* what, const std::string& name) {
  if (name.size() <= kMaxOwnerBytes && Printable(name) == name) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the ", what, " is not 1 to ", kMaxOwnerBytes, " bytes of printable UTF-8"));
}

absl::StatusOr<Caller> ReadHolder(const std::vector<std::string>& words) {
  const std::map<std::string, Role> roles = {{"owner", Role::kOwner},
                                             {"assistant", Role::kAssistant},
                                             {"reader", Role::kReader},
                                             {"worker", Role::kWorker}};
  const auto role = roles.find(words.size() > 2 ? words[2] : "owner");
  if (words.size() < 2 || role == roles.end()) {
    return absl::InvalidArgumentError(
        "the line is not NAME TOKEN [ROLE [PERSON]], with the role owner, assistant, reader or "
        "worker");
  }
  Caller holder = {words[0], role->second};
  if (words.size() > 3) holder.person = absl::StrJoin(words.begin() + 3, words.end(), " ");
  RETURN_IF_ERROR(CheckName("name", holder.owner));
  RETURN_IF_ERROR(CheckName("person", holder.person));
  RETURN_IF_ERROR(CheckToken(words[1]));
  return holder;
}

}  // namespace

// Their name is that of a server without tokens, so that what was stored there is still theirs.
absl::StatusOr<bool> Tokens::CreateIfMissing() const {
  if (access(path_.c_str(), F_OK) == 0 || errno != ENOENT) return false;
  ASSIGN_OR_RETURN(const std::string owner, NewToken());
  ASSIGN_OR_RETURN(const std::string worker, NewToken());
  const std::string text = absl::StrCat(
      "# Each line is NAME TOKEN ROLE, and may end with the name of the person who holds it.\n"
      "# blizzard and blizzard-worker take this file as --token-file.\n"
      "# For another person or machine, add a line, and give them only its token.\n",
      kDefaultOwner, " ", owner, " owner\n", kDefaultOwner, " ", worker, " worker\n");
  const Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file.ok() && WriteAll(file.get(), text) && fsync(file.get()) == 0) return true;
  const std::string why = std::generic_category().message(errno);
  if (file.ok()) unlink(path_.c_str());
  return absl::InvalidArgumentError(
      absl::StrCat(Printable(path_), ": it is missing, and cannot be made: ", why));
}

absl::StatusOr<int> Tokens::Load() {
  ASSIGN_OR_RETURN(const std::string text, ReadCredentialFile(path_));
  std::vector<Entry> entries;
  std::map<std::string, int> lines_of_tokens;
  int number = 0;
  for (const std::vector<std::string>& words : WordsOfLines(text)) {
    const std::string place = absl::StrCat(Printable(path_), ":", ++number);
    if (words.empty()) continue;
    const absl::StatusOr<Caller> holder = ReadHolder(words);
    if (!holder.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(place, ": ", holder.status().message()));
    }
    if (const int first = lines_of_tokens.emplace(words[1], number).first->second;
        first != number) {
      return absl::InvalidArgumentError(absl::StrCat(place, ": the token is also on line ", first));
    }
    if (words[1].size() < kShortestSafeToken) {
      LogRateLimited("token short enough to guess", {{"place", place}});
    }
    entries.push_back({*holder, Sha256Of(words[1])});
  }
  const std::lock_guard lock(mutex_);
  entries_ = std::move(entries);
  return static_cast<int>(entries_.size());
}

absl::StatusOr<Caller> Tokens::HolderOf(std::string_view token) const {
  if (token.empty()) {
    return absl::UnauthenticatedError("the call needs the header \"authorization: Bearer TOKEN\"");
  }
  const std::string digest = Sha256Of(token);  // Compared, since they all have one length.
  const std::shared_lock lock(mutex_);
  const Entry* match = nullptr;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) match = &entry;
  }
  if (match == nullptr) return absl::UnauthenticatedError("the token is not known");
  return match->holder;
}

}  // namespace blizzard::service
