#ifndef BLIZZARD_PROTO_RPC_CREDENTIALS_H_
#define BLIZZARD_PROTO_RPC_CREDENTIALS_H_

#include <absl/status/statusor.h>
#include <openssl/ossl_typ.h>

#include <string>
#include <string_view>
#include <vector>

// The files of TLS and tokens. gRPC would only log that something is wrong with them.
// Errors are INVALID_ARGUMENT; they name the file, and never quote it.
namespace blizzard {

// All of a small file or a pipe, without a byte order mark.
absl::StatusOr<std::string> ReadCredentialFile(const std::string& path);

// The words of each line of a file of tokens, up to one that starts a comment.
std::vector<std::vector<std::string>> WordsOfLines(const std::string& text);

// Whether a token can travel in a header. The error's message starts with "the token".
absl::Status CheckToken(std::string_view token);

// The token in the value of an "authorization" header. Empty if there is none.
std::string_view BearerToken(std::string_view authorization);

// A file with at least one certificate in PEM form.
absl::StatusOr<std::string> ReadCertificates(const std::string& path);

// In PEM form.
struct TlsIdentity {
  std::string certificates;  // The server's own first.
  std::string key;
};

absl::StatusOr<TlsIdentity> ReadTlsIdentity(const std::string& certificate_path,
                                            const std::string& key_path);

// Whether a certificate in PEM form is made out to `host`, a name or an IP address.
bool IsCertificateFor(std::string_view certificate, const std::string& host);
bool IsCertificateFor(X509& certificate, const std::string& host);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_CREDENTIALS_H_
