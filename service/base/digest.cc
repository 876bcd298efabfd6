#include "service/base/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <fstream>

namespace blizzard {

bool IsSha256Hex(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string Sha256Of(std::string_view text) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(hash.data()));
  return hash;
}

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr);
}

void Sha256::Add(std::string_view piece) {
  EVP_DigestUpdate(context_.get(), piece.data(), piece.size());
}

std::string Sha256::Hex() {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(hash.data()), nullptr);
  return absl::BytesToHexString(hash);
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
