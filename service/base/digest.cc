#include "service/base/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

#include <fstream>

namespace blizzard {

std::string Sha256Of(std::string_view text) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(hash.data()));
  return hash;
}

// Each step hashes the last hash and one text.
void Digest::Add(std::string_view text) {
  state_.resize(SHA256_DIGEST_LENGTH);
  state_ = Sha256Of(state_ += text);
}

void Digest::AddFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(128 << 10, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    Add(std::string_view(block).substr(0, file.gcount()));
  }
  Add("");
}

std::string Digest::Hex() const { return absl::BytesToHexString(state_); }

std::string Digest::ShortHex() const { return Hex().substr(0, 32); }

}  // namespace blizzard
