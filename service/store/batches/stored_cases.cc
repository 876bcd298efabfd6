#include "service/store/batches/stored_cases.h"

#include <absl/strings/str_cat.h>
#include <endian.h>
#include <zlib.h>

#include <cstring>
#include <tuple>

#include "proto/files/packing.h"
#include "service/base/digest.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

int64_t CaseChecksum(BatchKey batch, const CaseRow& row) {
  return RowChecksum({batch, row.index, row.verdict},
                     row.verdict == v1::VERDICT_PENDING ? row.name : row.result);
}

void WriteCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows,
                std::string_view on_conflict) {
  std::vector<Value> values;
  for (const CaseRow& row : rows) {
    values.insert(values.end(), {batch, row.index, Blob{row.name}, int64_t{row.verdict},
                                 Blob{row.result}, CaseChecksum(batch, row)});
  }
  transaction.InsertRows("INSERT INTO cases (batch, case_index, name, verdict, result, checksum)",
                         6, values, on_conflict);
}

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

// What the `tests` table holds of a case.
std::vector<std::string*> TextsOf(v1::Case& test) {
  if (!test.has_input_content()) return {test.mutable_text()};
  return {test.mutable_input_content()->mutable_data(),
          test.mutable_answer_content()->mutable_data()};
}

std::string ReferenceTo(std::string_view text) {
  Digest digest;
  digest.Add(text);
  return digest.ShortHex();
}

}  // namespace

std::vector<CaseRow> SelectCases(Transaction& transaction, const BatchRow& batch,
                                 std::string_view condition,
                                 std::initializer_list<Value> parameters) {
  std::string sql = "SELECT case_index, name, verdict, result, checksum FROM cases ";
  std::vector<CaseRow> rows;
  for (const Row& row :
       transaction.Run(sql.append("WHERE batch = ?1 AND ").append(condition), parameters)) {
    rows.push_back({.index = row.Int("case_index"),
                    .name = row.String("name"),
                    .verdict = static_cast<v1::Verdict>(row.Int("verdict")),
                    .result = row.Optional<std::string>("result").value_or("")});
    if (!ChecksumHolds(row, CaseChecksum(batch.key, rows.back())))
      ReportDamagedCase(transaction, batch, rows.back().index);
  }
  return rows;
}

void InsertCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows) {
  WriteCases(transaction, batch, rows, "");
}

void UpdateCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows) {
  // This is the one form of update that takes many rows and needs no plan.
  WriteCases(
      transaction, batch, rows,
      "ON CONFLICT (batch, case_index) DO UPDATE "
      "SET verdict = excluded.verdict, result = excluded.result, checksum = excluded.checksum");
}

void ReportDamagedCase(Transaction& transaction, const BatchRow& batch, int64_t index) {
  transaction.ReportDamage(
      absl::StrCat("the result at index ", index, " of ", Mention(batch.name)));
}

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
  if (!cases) return ChangedSinceStored("a chunk of cases");
  if (cases->empty()) return Damaged("a chunk is missing");
  if (const auto assignment = rows[0].Optional<int64_t>("assignment"))
    ResolveTexts(transaction, *assignment, *cases);
  return *std::move(cases);
}

// Byte 0 has 1 if a line feed comes first, plus 2 if one comes last. Bytes 1 and 2 are N and M.
// Each row then has four cells to a byte, from the low bits up, and ends at a whole byte. Each
// spell is one byte: 32 * d + s.
void RestorePackedText(v1::Case& test) {
  constexpr int kField = 12;
  const google::protobuf::UnknownFieldSet& unknown =
      v1::Case::GetReflection()->GetUnknownFields(test);
  if (unknown.empty() || unknown.field(0).number() != kField ||
      unknown.field(0).type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
    return;
  const std::string packed(unknown.field(0).length_delimited());
  const auto byte = [&packed](size_t i) -> size_t { return static_cast<uint8_t>(packed[i]); };
  if (packed.size() < 3) return;
  const size_t size = byte(1);
  const size_t row_bytes = (size + 3) / 4;
  const size_t first_spell = 3 + size * row_bytes;
  if (packed.size() != first_spell + byte(2)) return;

  std::string text = absl::StrCat((byte(0) & 1) != 0 ? "\n" : "", size, " ", byte(2));
  for (size_t i = 0; i < size * size; ++i) {
    const size_t column = i % size;
    text += column == 0 ? '\n' : ' ';
    text += static_cast<char>(
        '0' + (byte(3 + i / size * row_bytes + column / 4) >> 2 * (column % 4) & 3));
  }
  for (size_t i = first_spell; i < packed.size(); ++i)
    absl::StrAppend(&text, "\n", byte(i) / 32, " ", byte(i) % 32);
  test.set_text((byte(0) & 2) != 0 ? text + '\n' : text);
  test.DiscardUnknownFields();
}

void ReferToTexts(Cases& cases) {
  for (v1::Case& test : cases) {
    for (std::string* const text : TextsOf(test)) *text = ReferenceTo(*text);
  }
}

int64_t InsertTexts(Transaction& transaction, int64_t assignment, const Cases& cases) {
  int64_t bytes = 0;
  for (v1::Case test : cases) {
    for (const std::string* const text : TextsOf(test)) {
      std::string packed;
      Pack(*text, packed);
      const bool added = transaction.Any(
          "INSERT INTO tests (assignment, digest, packed) VALUES (?1, ?2, ?3) ON CONFLICT DO "
          "NOTHING "
          "RETURNING 1",
          {assignment, ReferenceTo(*text), Blob{packed}});
      if (added) bytes += std::ssize(packed);
    }
  }
  return bytes;
}

void ResolveTexts(Transaction& transaction, int64_t assignment, Cases& cases) {
  std::string buffer;
  for (v1::Case& test : cases) {
    for (std::string* const reference : TextsOf(test)) {
      const Rows rows =
          transaction.Run("SELECT packed FROM tests WHERE assignment = ?1 AND digest = ?2",
                          {assignment, *reference});
      const std::optional<std::string_view> text =
          rows.empty() ? std::nullopt : Unpack(rows[0].String("packed"), buffer);
      if (!text || ReferenceTo(*text) != *reference)
        return transaction.ReportDamage("the test \"" + test.name() + "\"");
      *reference = *text;
    }
  }
}

}  // namespace blizzard::store
