#include "tests/fuzz/heap_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local int64_t held_bytes = 0;
thread_local int64_t peak_bytes = 0;

}  // namespace

// The library's other forms of these two call them. They are not inlined, or GCC would find their
// malloc and free mismatched with new and delete.
[[gnu::noinline]] void* operator new(size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  held_bytes += static_cast<int64_t>(malloc_usable_size(block));
  peak_bytes = std::max(peak_bytes, held_bytes);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  held_bytes -= static_cast<int64_t>(malloc_usable_size(block));
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, size_t /*size*/) noexcept {
  operator delete(block);
}

// A sanitizer has its own, which would not match.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

namespace blizzard::fuzz {

int64_t PeakHeapBytes(const std::function<void()>& work) {
  const int64_t before = peak_bytes = held_bytes;
  work();
  return peak_bytes - before;
}

}  // namespace blizzard::fuzz
