#ifndef BLIZZARD_PROTO_SUPPORT_DESCRIPTOR_H_
#define BLIZZARD_PROTO_SUPPORT_DESCRIPTOR_H_

#include <unistd.h>

#include <string_view>
#include <utility>

namespace blizzard {

// On failure, sets errno.
inline bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

// Owns a file descriptor, or holds -1.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { Close(); }

  bool ok() const { return number_ >= 0; }
  int get() const { return number_; }

  // Hands the descriptor to the caller.
  int Release() { return std::exchange(number_, -1); }

  void Close() {
    if (ok()) close(std::exchange(number_, -1));
  }

 private:
  int number_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_SUPPORT_DESCRIPTOR_H_
