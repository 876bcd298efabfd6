#ifndef BLIZZARD_TESTS_FUZZ_HEAP_METER_H_
#define BLIZZARD_TESTS_FUZZ_HEAP_METER_H_

#include <cstdint>
#include <functional>

namespace blizzard::fuzz {

// The most that `work` holds from operator new at any moment, in bytes. Only this thread counts.
int64_t PeakHeapBytes(const std::function<void()>& work);

}  // namespace blizzard::fuzz

#endif  // BLIZZARD_TESTS_FUZZ_HEAP_METER_H_
