#ifndef BLIZZARD_CLIENT_SOLUTION_DIGEST_H_
#define BLIZZARD_CLIENT_SOLUTION_DIGEST_H_

#include <string>
#include <string_view>

namespace blizzard::client {

// A SHA-256 of a list of texts, in which it matters where each ends.
class Digest {
 public:
  void Add(std::string_view text);
  void AddFile(const std::string& path);

  std::string Hex() const;

 private:
  std::string state_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_DIGEST_H_
