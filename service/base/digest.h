#ifndef BLIZZARD_SERVICE_BASE_DIGEST_H_
#define BLIZZARD_SERVICE_BASE_DIGEST_H_

#include <string>
#include <string_view>

namespace blizzard {

// As 32 bytes.
std::string Sha256Of(std::string_view text);

// A SHA-256 hash of a list of texts: "ab", "c" and "a", "bc" give different results.
//
// Stored batches carry digests in their labels, so the same input must give the same digest in
// every release.
class Digest {
 public:
  void Add(std::string_view text);

  // `path` is a regular file. One that cannot be read counts as empty.
  void AddFile(const std::string& path);

  std::string Hex() const;

  // The first 32 digits of Hex(), which identify a test's text, an input or a program.
  std::string ShortHex() const;

 private:
  std::string state_;
};

}  // namespace blizzard

#endif  // BLIZZARD_SERVICE_BASE_DIGEST_H_
