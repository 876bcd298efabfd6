#ifndef BLIZZARD_PROTO_SHA256_H_
#define BLIZZARD_PROTO_SHA256_H_

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

// The digest by which an upload and a large test are known.
namespace blizzard {

// Whether it is 64 lower-case hex digits.
bool IsSha256Hex(std::string_view text);

// The plain SHA-256 of content that comes in pieces, as sha256sum gives it.
class Sha256 {
 public:
  Sha256();

  void Add(std::string_view piece);

  // Call it once, after the last piece.
  std::string Hex();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_SHA256_H_
