#ifndef BLIZZARD_SERVICE_STORE_CHECKSUM_H_
#define BLIZZARD_SERVICE_STORE_CHECKSUM_H_

#include <endian.h>
#include <zlib.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "service/store/database.h"

namespace blizzard::store {

// For the `checksum` columns: the CRC-32 of the numbers, in 64 bits with the lowest byte first, and
// then of the bytes. It is signed, and 1 in place of 0, so that it differs from a NULL.
inline int64_t RowChecksum(std::initializer_list<int64_t> numbers, std::string_view bytes) {
  uLong crc = 0;
  for (const int64_t number : numbers) {
    const uint64_t stored = htole64(number);
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(&stored), sizeof(stored));
  }
  if (!bytes.empty())
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return crc == 0 ? 1 : static_cast<int32_t>(crc);
}

// A row of schema version 1 has no checksum until Store::AddChecksums has come to it.
inline bool ChecksumHolds(const Field& stored, int64_t computed) {
  return stored.number == 0 || stored.number == computed;
}

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_CHECKSUM_H_
