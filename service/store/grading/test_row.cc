#include "service/store/grading/test_row.h"

#include <optional>
#include <string>
#include <string_view>

#include "service/base/digest.h"
#include "service/store/sql/packing.h"

namespace blizzard::store {
namespace {

std::string ReferenceTo(std::string_view text) {
  Digest digest;
  digest.Add(text);
  return digest.ShortHex();
}

}  // namespace

void ReferToTexts(Cases& cases) {
  for (v1::Case& test : cases) test.set_text(ReferenceTo(test.text()));
}

int64_t InsertTexts(Transaction& transaction, int64_t assignment, const Cases& cases) {
  int64_t bytes = 0;
  for (const v1::Case& test : cases) {
    std::string packed;
    Pack(test.text(), packed);
    const bool added = transaction.Any(
        "INSERT INTO tests (assignment, digest, packed) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING "
        "RETURNING 1",
        {assignment, ReferenceTo(test.text()), Blob{packed}});
    if (added) bytes += std::ssize(packed);
  }
  return bytes;
}

void ResolveTexts(Transaction& transaction, int64_t assignment, Cases& cases) {
  std::string buffer;
  for (v1::Case& test : cases) {
    const Rows rows =
        transaction.Run("SELECT packed FROM tests WHERE assignment = ?1 AND digest = ?2",
                        {assignment, test.text()});
    const std::optional<std::string_view> text =
        rows.empty() ? std::nullopt : Unpack(rows[0].String("packed"), buffer);
    if (!text || ReferenceTo(*text) != test.text()) {
      return transaction.ReportDamage("the test \"" + test.name() +
                                      "\" has changed since it was stored");
    }
    test.set_text(std::string(*text));
  }
}

}  // namespace blizzard::store
