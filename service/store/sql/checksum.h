#ifndef BLIZZARD_SERVICE_STORE_SQL_CHECKSUM_H_
#define BLIZZARD_SERVICE_STORE_SQL_CHECKSUM_H_

#include <endian.h>
#include <google/protobuf/message_lite.h>
#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "service/store/sql/database.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// For the `checksum` columns: the CRC-32 of the numbers, in 64 bits with the lowest byte first, and
// then of the bytes. It is signed, and 1 in place of 0.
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
inline bool ChecksumHolds(const Row& row, int64_t computed) {
  return row.Optional<int64_t>("checksum").value_or(computed) == computed;
}

// The tables of grading and of uploads keep a checksum at the end of each blob, in 32 bits with the
// lowest byte first. `numbers` say which row it is.
inline std::string AppendChecksum(std::initializer_list<int64_t> numbers, std::string bytes) {
  const uint32_t checksum = htole32(static_cast<uint32_t>(RowChecksum(numbers, bytes)));
  return bytes.append(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
}

// The bytes before the checksum, or nothing if they do not match it.
inline std::optional<std::string_view> StripChecksum(std::initializer_list<int64_t> numbers,
                                                     std::string_view stored) {
  uint32_t checksum = 0;
  if (stored.size() < sizeof(checksum)) return std::nullopt;
  const std::string_view bytes = stored.substr(0, stored.size() - sizeof(checksum));
  std::memcpy(&checksum, &stored[bytes.size()], sizeof(checksum));
  if (le32toh(checksum) != static_cast<uint32_t>(RowChecksum(numbers, bytes))) return std::nullopt;
  return bytes;
}

// A record is a message and its checksum.
inline std::string MakeRecord(std::initializer_list<int64_t> numbers,
                              const google::protobuf::MessageLite& message) {
  return AppendChecksum(numbers, message.SerializeAsString());
}

template <typename Message>
std::optional<Message> ParseRecord(std::initializer_list<int64_t> numbers,
                                   std::string_view stored) {
  Message message;
  const std::optional<std::string_view> bytes = StripChecksum(numbers, stored);
  if (bytes && message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size())))
    return message;
  return std::nullopt;
}

// Likewise, but damage fails the transaction, with `what` as the thing that has changed.
template <typename Message>
Message RequireRecord(Transaction& transaction, std::initializer_list<int64_t> numbers,
                      std::string_view stored, const std::string& what) {
  std::optional<Message> message = ParseRecord<Message>(numbers, stored);
  if (!message) transaction.ReportDamage(what);
  return std::move(message).value_or(Message());
}

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_CHECKSUM_H_
