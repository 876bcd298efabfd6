#include "service/tokens.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <map>
#include <mutex>

#include "engine/text/utf8.h"
#include "service/base/status_macros.h"
#include "service/log.h"
#include "service/rpc/credentials.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxOwnerBytes = 64;
constexpr size_t kShortestSafeToken = 16;

// Digests are compared, since they all have one length.
std::array<uint8_t, SHA256_DIGEST_LENGTH> DigestOf(std::string_view token) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest = {};
  SHA256(reinterpret_cast<const uint8_t*>(token.data()), token.size(), digest.data());
  return digest;
}

// The words of a line, up to one that starts a comment.
std::vector<std::string> WordsOf(absl::string_view line) {
  std::vector<std::string> words;
  for (const absl::string_view word :
       absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    if (word.front() == '#') break;
    words.emplace_back(word);
  }
  return words;
}

absl::StatusOr<Caller> ReadHolder(const std::vector<std::string>& words) {
  if (words.size() < 2 || words.size() > 3) {
    return absl::InvalidArgumentError("the line is not NAME TOKEN or NAME TOKEN ROLE");
  }
  if (words[0].size() > kMaxOwnerBytes || Printable(words[0]) != words[0]) {
    return absl::InvalidArgumentError(
        absl::StrCat("the name is not 1 to ", kMaxOwnerBytes, " bytes of printable UTF-8"));
  }
  RETURN_IF_ERROR(CheckToken(words[1]));
  if (words.size() == 2 || words[2] == "owner") return Caller{words[0]};
  if (words[2] == "reader") return Caller{words[0], Role::kReader};
  if (words[2] == "worker") return Caller{words[0], Role::kWorker};
  return absl::InvalidArgumentError(
      "the line is not NAME TOKEN, and its third word is not owner, reader or worker");
}

}  // namespace

absl::StatusOr<int> Tokens::Load() {
  ASSIGN_OR_RETURN(std::string text, ReadCredentialFile(path_));
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  std::vector<Entry> entries;
  std::map<std::string, int> lines_of_tokens;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::string place = absl::StrCat(Printable(path_), ":", ++number);
    const std::vector<std::string> words = WordsOf(line);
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
    entries.push_back({*holder, DigestOf(words[1])});
  }
  const std::lock_guard lock(mutex_);
  entries_ = std::move(entries);
  return static_cast<int>(entries_.size());
}

absl::StatusOr<Caller> Tokens::HolderOf(std::string_view token) const {
  if (token.empty()) {
    return absl::UnauthenticatedError("the call needs the header \"authorization: Bearer TOKEN\"");
  }
  const auto digest = DigestOf(token);
  const std::shared_lock lock(mutex_);
  const Entry* match = nullptr;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) match = &entry;
  }
  if (match == nullptr) return absl::UnauthenticatedError("the token is not known");
  return match->holder;
}

}  // namespace blizzard::service
