#include "service/store/batches/chunk_row.h"

#include <endian.h>
#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "service/store/batches/packed_text.h"
#include "service/store/grading/test_row.h"
#include "service/store/sql/packing.h"

namespace blizzard::store {
namespace {

constexpr size_t kNumberBytes = sizeof(uint32_t);

void PutNumber(size_t number, char* at) {
  const uint32_t stored = htole32(static_cast<uint32_t>(number));
  std::memcpy(at, &stored, kNumberBytes);
}

size_t FirstNumber(std::string_view bytes) {
  uint32_t stored = 0;
  std::memcpy(&stored, bytes.data(), kNumberBytes);
  return le32toh(stored);
}

size_t Checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// Nothing if the blob is damaged.
std::optional<Cases> DecodeCases(std::string_view blob, int64_t skip, int most) {
  if (blob.size() < kNumberBytes) return std::nullopt;
  std::string_view rest = blob.substr(0, blob.size() - kNumberBytes);
  if (Checksum(rest) != FirstNumber(blob.substr(rest.size()))) return std::nullopt;
  Cases cases;
  for (std::string buffer; rest.size() >= kNumberBytes && cases.size() < most;) {
    const std::string_view packed = rest.substr(kNumberBytes, FirstNumber(rest));
    rest.remove_prefix(kNumberBytes + packed.size());
    if (skip-- > 0) continue;
    const std::optional<std::string_view> bytes = Unpack(packed, buffer);
    if (!bytes || !cases.Add()->ParseFromArray(bytes->data(), static_cast<int>(bytes->size()))) {
      return std::nullopt;
    }
    RestorePackedText(*cases.rbegin());
  }
  return cases;
}

}  // namespace

int64_t InsertChunk(Transaction& transaction, BatchKey batch, int first_index, const Cases& cases,
                    int skip) {
  std::string blob;
  std::string bytes;
  for (int i = skip; i < cases.size(); ++i) {
    const size_t start = blob.size();
    std::ignore = cases[i].SerializeToString(&bytes);  // It fails only past 2 GiB.
    Pack(bytes, blob.append(kNumberBytes, '\0'));
    PutNumber(blob.size() - start - kNumberBytes, &blob[start]);
  }
  const size_t checksum = Checksum(blob);
  blob.append(kNumberBytes, '\0');
  PutNumber(checksum, &blob[blob.size() - kNumberBytes]);
  transaction.Run(
      "INSERT INTO chunks (batch, first_index, case_count, cases) VALUES (?1, ?2, ?3, ?4)",
      {batch, first_index, cases.size() - skip, Blob{blob}});
  return std::ssize(blob);
}

absl::StatusOr<Cases> ReadChunkFrom(Transaction& transaction, BatchKey batch, int index, int most) {
  const Rows rows = transaction.Run(
      "SELECT first_index, cases, (SELECT assignment FROM batches WHERE key = ?1) AS assignment "
      "FROM chunks WHERE batch = ?1 AND first_index <= ?2 ORDER BY first_index DESC LIMIT 1",
      {batch, index});
  std::optional<Cases> cases =
      rows.empty()
          ? Cases()
          : DecodeCases(rows[0].String("cases"), index - rows[0].Int64("first_index"), most);
  if (!cases) return Damaged("a chunk of cases has changed since it was stored");
  if (cases->empty()) return Damaged("a chunk is missing");
  if (const auto assignment = rows[0].Optional<int64_t>("assignment"))
    ResolveTexts(transaction, *assignment, *cases);
  return *std::move(cases);
}

}  // namespace blizzard::store
