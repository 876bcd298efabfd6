#include "proto/rpc/credentials.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

constexpr size_t kMaxCredentialFileBytes = 1 << 20;
constexpr size_t kMaxTokenBytes = 512;

absl::Status BadFile(const std::string& path, const std::string& why) {
  return absl::InvalidArgumentError(absl::StrCat(Printable(path), ": ", why));
}

// Null if there is none. It never asks for a pass phrase.
template <typename T>
std::unique_ptr<T, void (*)(T*)> FirstIn(std::string_view pem,
                                         T* (*read)(BIO*, T**, pem_password_cb*, void*),
                                         void (*release)(T*)) {
  BIO* const source = BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()));
  T* const found = read(source, nullptr, [](char*, int, int, void*) { return -1; }, nullptr);
  BIO_free(source);
  ERR_clear_error();
  return {found, release};
}

auto FirstCertificate(std::string_view pem) { return FirstIn(pem, PEM_read_bio_X509, X509_free); }

}  // namespace

absl::StatusOr<std::string> ReadCredentialFile(const std::string& path) {
  std::string text(kMaxCredentialFileBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file.good()) return BadFile(path, "it is over 1 MiB");
  if (!file.eof()) return BadFile(path, std::generic_category().message(errno));
  text.resize(file.gcount());
  if (text.find('\0') != std::string::npos) {
    return BadFile(path, "it is binary or UTF-16; save it as plain text");
  }
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::vector<std::vector<std::string>> WordsOfLines(const std::string& text) {
  std::vector<std::vector<std::string>> lines;
  for (const absl::string_view line :
       absl::StrSplit(absl::StrReplaceAll(text, {{"\r\n", "\n"}}), absl::ByAnyChar("\r\n"))) {
    std::vector<std::string>& words = lines.emplace_back();
    for (const absl::string_view word :
         absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      if (word.front() == '#') break;
      words.emplace_back(word);
    }
  }
  return lines;
}

absl::Status CheckToken(std::string_view token) {
  if (!token.empty() && token.size() <= kMaxTokenBytes &&
      std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the token is not one word of 1 to ", kMaxTokenBytes, " ASCII characters"));
}

std::string_view BearerToken(std::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kScheme)) return {};
  return authorization.substr(kScheme.size());
}

absl::StatusOr<std::string> ReadCertificates(const std::string& path) {
  absl::StatusOr<std::string> text = ReadCredentialFile(path);
  if (!text.ok() || FirstCertificate(*text) != nullptr) return text;
  return BadFile(path, "it holds no certificate in PEM form");
}

absl::StatusOr<TlsIdentity> ReadTlsIdentity(const std::string& certificate_path,
                                            const std::string& key_path) {
  ASSIGN_OR_RETURN(const std::string certificates, ReadCertificates(certificate_path));
  ASSIGN_OR_RETURN(const std::string key_text, ReadCredentialFile(key_path));
  const auto key = FirstIn(key_text, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr) {
    return BadFile(key_path, "it holds no private key in PEM form without a pass phrase");
  }
  if (X509_check_private_key(FirstCertificate(certificates).get(), key.get()) != 1) {
    return BadFile(key_path,
                   "it is not the key of the first certificate in " + Printable(certificate_path));
  }
  return TlsIdentity{certificates, key_text};
}

bool IsCertificateFor(X509& certificate, const std::string& host) {
  constexpr int kNotAnAddress = -2;
  const int by_address = X509_check_ip_asc(&certificate, host.c_str(), 0);
  if (by_address != kNotAnAddress) return by_address == 1;
  return X509_check_host(&certificate, host.data(), host.size(),
                         X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS, nullptr) == 1;
}

bool IsCertificateFor(std::string_view certificate, const std::string& host) {
  const auto parsed = FirstCertificate(certificate);
  return parsed != nullptr && IsCertificateFor(*parsed, host);
}

}  // namespace blizzard
