#ifndef BLIZZARD_ENGINE_KERNEL_WORD_H_
#define BLIZZARD_ENGINE_KERNEL_WORD_H_

#include <bit>
#include <cstdint>
#include <cstring>

// Eight bytes at a time, in an ordinary register.
namespace blizzard {

// The first byte is the lowest, on any processor.
inline uint64_t LoadWord(const void* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

constexpr uint64_t EveryByte(uint8_t byte) { return byte * uint64_t{0x0101010101010101}; }

// How many of a word's first bytes are `byte`. Counting them one at a time would mostly be wrong
// guesses of the branch predictor.
constexpr int Repeats(uint64_t word, uint8_t byte) {
  return std::countr_zero(word ^ EveryByte(byte)) / 8;
}

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_KERNEL_WORD_H_
