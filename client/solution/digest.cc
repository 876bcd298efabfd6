#include "client/solution/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

#include <array>

#include "client/files/text_file.h"

namespace blizzard::client {

// Each step hashes the last hash and one text.
void Digest::Add(std::string_view text) {
  state_.resize(SHA256_DIGEST_LENGTH);
  state_ += text;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash;
  SHA256(reinterpret_cast<const unsigned char*>(state_.data()), state_.size(), hash.data());
  state_.assign(hash.begin(), hash.end());
}

void Digest::AddFile(const std::string& path) {
  TextFile file(path, TextFile::Accept::kRegularFile);
  for (std::string_view block; !(block = file.NextBlock()).empty();) Add(block);
  Add("");
}

std::string Digest::Hex() const { return absl::BytesToHexString(state_); }

}  // namespace blizzard::client
