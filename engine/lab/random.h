#ifndef BLIZZARD_ENGINE_LAB_RANDOM_H_
#define BLIZZARD_ENGINE_LAB_RANDOM_H_

#include <cstdint>

namespace blizzard::lab {

// SplitMix64. The standard's distributions differ between libraries, and a seed must give the
// same cases everywhere. For the same reason, never draw twice in one list of arguments.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  int Between(int least, int most) { return least + static_cast<int>(Next() % (most - least + 1)); }
  bool OneIn(int chances) { return Between(1, chances) == 1; }

 private:
  uint64_t state_;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_RANDOM_H_
