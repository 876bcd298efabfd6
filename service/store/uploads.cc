#include "service/store/uploads.h"

#include <absl/strings/str_cat.h>

#include <optional>
#include <set>

#include "proto/files/packing.h"
#include "proto/limits.h"
#include "proto/sha256.h"
#include "service/store/disk_use.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// What is stored of one file. The key is 0 if nothing is.
struct UploadRow {
  int64_t key = 0;
  int64_t stored = 0;

  static UploadRow From(const Rows& rows) {
    return rows.empty() ? UploadRow() : UploadRow{rows[0].Int64("key"), rows[0].Int64("stored")};
  }
};

// The size is part of an upload's name, so a caller who states a wrong one blocks nobody.
UploadRow FindUpload(Transaction& transaction, const std::string& owner, const std::string& digest,
                     int64_t size) {
  const Rows rows = transaction.SelectForUpdate(
      "SELECT key, stored FROM uploads WHERE owner = ?1 AND digest = ?2 AND size = ?3",
      {owner, digest, size});
  return UploadRow::From(rows);
}

// Another server may just have inserted the same.
UploadRow InsertUpload(Transaction& transaction, const std::string& owner,
                       const v1::UploadFileRequest& request, int64_t now) {
  const Rows rows = transaction.Run(
      "INSERT INTO uploads (owner, digest, size, used, batch_id) VALUES (?1, ?2, ?3, ?4, ?5) "
      "ON CONFLICT (owner, digest, size) DO UPDATE SET used = ?4 RETURNING key, stored",
      {owner, request.digest(), request.size(), now, request.batch_id()});
  return UploadRow::From(rows);
}

// Returns the bytes to charge for it.
int64_t AppendPiece(Transaction& transaction, const UploadRow& row, int64_t size,
                    const std::string& packed, int64_t now) {
  const int64_t bytes = std::ssize(packed) + 2 * kBytesOfRow;
  transaction.Run("INSERT INTO upload_pieces (upload, start, packed) VALUES (?1, ?2, ?3)",
                  {row.key, row.stored, Blob{AppendChecksum({row.key, row.stored}, packed)}});
  transaction.Run(
      "UPDATE uploads SET stored = stored + ?2, bytes = bytes + ?3, used = ?4 WHERE key = ?1",
      {row.key, size, bytes, now});
  return bytes;
}

// Returns the bytes to refund.
int64_t MarkUploadsDeleted(Transaction& transaction, const char* condition,
                           std::initializer_list<Value> parameters) {
  return BytesIn(transaction.Run(
      absl::StrCat(
          "UPDATE uploads SET digest = NULL, used = 0, batch_id = '', assignment_id = '' WHERE ",
          condition, " AND digest IS NOT NULL AND kept = 0 RETURNING bytes"),
      parameters));
}

// Nothing if no piece starts there. Damage fails the transaction.
std::optional<std::string> ReadPiece(Transaction& transaction, int64_t key, int64_t start) {
  const Rows rows = transaction.Run(
      "SELECT packed FROM upload_pieces WHERE upload = ?1 AND start = ?2", {key, start});
  if (rows.empty()) return std::nullopt;
  std::string buffer;
  std::optional<std::string_view> piece = StripChecksum({key, start}, rows[0].String("packed"));
  if (piece) piece = Unpack(*piece, buffer);
  if (!piece || piece->empty()) transaction.ReportDamage("an upload");
  return std::string(piece.value_or(""));
}

absl::Status WrongDigest() {
  return absl::InvalidArgumentError("the file's content does not have the SHA-256 that was stated");
}

absl::Status NotUploaded() {
  return absl::FailedPreconditionError(
      std::string("no file with this digest has been uploaded whole, or it has been deleted; ") +
      kUploadAgain);
}

}  // namespace

absl::StatusOr<int64_t> Uploads::Write(const std::string& owner,
                                       const v1::UploadFileRequest& request) {
  if (request.size() == 0) {
    if (request.digest() != Sha256().Hex()) return WrongDigest();
    return 0;
  }
  const std::string& data = request.data();
  const bool is_last = !data.empty() && request.offset() + std::ssize(data) == request.size();

  // Hashing and packing come first, so that they hold up no other writer.
  Sha256 hash;
  UploadRow hashed;
  if (is_last && request.offset() > 0) {
    ASSIGN_OR_RETURN(hashed, store_.Read([&](Transaction& transaction) {
      return absl::StatusOr<UploadRow>(
          FindUpload(transaction, owner, request.digest(), request.size()));
    }));
    if (hashed.stored != request.offset()) return hashed.stored;
    const absl::Status read = ReadPieces(hashed.key, hashed.stored, [&](std::string_view piece) {
      hash.Add(piece);
      return absl::OkStatus();
    });
    // If it is gone or damaged, the hash is wrong, and so it is dropped below.
    if (!absl::IsFailedPrecondition(read) && !absl::IsDataLoss(read)) RETURN_IF_ERROR(read);
  }
  if (is_last) hash.Add(data);
  const bool is_wrong = is_last && hash.Hex() != request.digest();
  std::string packed;
  Pack(data, packed);

  constexpr int64_t kDropped = -1;
  const auto write = [&](Transaction& transaction) -> absl::StatusOr<int64_t> {
    const int64_t now = absl::ToUnixMicros(transaction.now());
    UploadRow row = FindUpload(transaction, owner, request.digest(), request.size());
    if (row.key == 0 && !data.empty() && request.offset() == 0)
      row = InsertUpload(transaction, owner, request, now);
    if (row.stored < request.size()) {
      RETURN_IF_ERROR(
          CheckOwnersQuota(transaction, store_.quotas(), owner, request.size() - row.stored));
    }
    if (data.empty() || request.offset() != row.stored ||
        (hashed.key != 0 && hashed.key != row.key)) {
      transaction.Run("UPDATE uploads SET used = ?2 WHERE key = ?1", {row.key, now});
      return row.stored;
    }
    if (is_wrong) {
      Refund(transaction, owner, MarkUploadsDeleted(transaction, "key = ?1", {row.key}));
      return kDropped;
    }
    RETURN_IF_ERROR(RequireRoom(transaction, std::ssize(packed)));
    ChargeOwner(transaction, owner, AppendPiece(transaction, row, std::ssize(data), packed, now));
    return row.stored + std::ssize(data);
  };
  ASSIGN_OR_RETURN(const int64_t stored, store_.Write(write));
  if (stored == kDropped) return WrongDigest();
  return stored;
}

absl::Status Uploads::Read(const std::string& owner, const std::string& digest,
                           const std::string& batch_id, const std::string& assignment_id,
                           const std::function<absl::Status(std::string_view)>& take) {
  if (digest == Sha256().Hex()) return absl::OkStatus();
  const auto mark_as_read = [&](Transaction& transaction) -> absl::StatusOr<UploadRow> {
    const Rows rows = transaction.Run(
        "UPDATE uploads SET used = ?3 WHERE owner = ?1 AND digest = ?2 AND stored = size "
        "RETURNING key, stored",
        {owner, digest, absl::ToUnixMicros(transaction.now())});
    if (rows.empty()) return NotUploaded();
    const UploadRow row = UploadRow::From(rows);
    if (!batch_id.empty() || !assignment_id.empty()) {
      transaction.Run("UPDATE uploads SET batch_id = ?2, assignment_id = ?3 WHERE key = ?1",
                      {row.key, batch_id, assignment_id});
    }
    return row;
  };
  ASSIGN_OR_RETURN(const UploadRow row, store_.Write(mark_as_read));
  return ReadPieces(row.key, row.stored, take);
}

absl::StatusOr<v1::GetTestFileResponse> Uploads::ReadKept(int64_t assignment,
                                                          const std::string& digest,
                                                          int64_t offset) {
  if (!IsSha256Hex(digest)) return absl::InvalidArgumentError("digest is not a SHA-256 in hex");
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetTestFileResponse> {
    const Rows rows = transaction.Run(
        "SELECT upload, (SELECT size FROM uploads WHERE key = upload) AS size FROM test_files "
        "WHERE assignment = ?1 AND digest = ?2",
        {assignment, digest});
    if (rows.empty()) return absl::InvalidArgumentError("the assignment has no such file");
    std::optional<std::string> piece = ReadPiece(transaction, rows[0].Int64("upload"), offset);
    if (!piece) return absl::InvalidArgumentError("no piece of the file starts at that offset");
    v1::GetTestFileResponse reply;
    reply.set_data(*std::move(piece));
    reply.set_size(rows[0].Int64("size"));
    reply.set_digest(digest);
    return reply;
  });
}

absl::Status Uploads::DeleteOfBatch(const BatchName& batch) {
  return store_.WriteUsingReserve([&](Transaction& transaction) {
    const int64_t bytes = DeleteUploadsOfBatch(transaction, batch.owner, batch.id);
    if (bytes > 0) Refund(transaction, batch.owner, bytes);
    return absl::OkStatus();
  });
}

absl::Status Uploads::ReadPieces(int64_t key, int64_t size,
                                 const std::function<absl::Status(std::string_view)>& take) {
  for (int64_t start = 0; start < size;) {
    const auto select = [&](Transaction& transaction) -> absl::StatusOr<std::string> {
      if (!transaction.Any("SELECT 1 FROM uploads WHERE key = ?1 AND digest IS NOT NULL", {key}))
        return NotUploaded();
      return ReadPiece(transaction, key, start).value_or("");
    };
    ASSIGN_OR_RETURN(const std::string piece, store_.Read(select));
    if (piece.empty()) return ChangedSinceStored("an upload");
    RETURN_IF_ERROR(take(piece));
    start += std::ssize(piece);
  }
  return absl::OkStatus();
}

absl::Status KeepUploads(Transaction& transaction, const std::string& owner, int64_t assignment,
                         const Cases& tests) {
  std::set<std::pair<std::string, int64_t>> files;  // In order, as their rows are locked.
  for (const v1::Case& test : tests) {
    for (const v1::Content* content : {&test.input_content(), &test.answer_content()}) {
      if (!content->digest().empty()) files.emplace(content->digest(), content->size());
    }
  }
  for (const auto& [digest, size] : files) {
    const UploadRow row = FindUpload(transaction, owner, digest, size);
    if (row.key == 0 || row.stored < size) return NotUploaded();
    const bool is_new = transaction.Any(
        "INSERT INTO test_files (assignment, digest, upload) VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO NOTHING RETURNING 1",
        {assignment, digest, row.key});
    if (is_new) transaction.Run("UPDATE uploads SET kept = kept + 1 WHERE key = ?1", {row.key});
  }
  return absl::OkStatus();
}

int64_t DeleteUploadsOfBatch(Transaction& transaction, const std::string& owner,
                             const std::string& id) {
  return MarkUploadsDeleted(transaction, "batch_id = ?2 AND owner = ?1", {owner, id});
}

void ReleaseUploads(Transaction& transaction, int64_t assignment, const std::string& id) {
  for (const Row& file :
       transaction.Run("SELECT upload FROM test_files WHERE assignment = ?1", {assignment})) {
    transaction.Run("UPDATE uploads SET kept = kept - 1, assignment_id = ?2 WHERE key = ?1",
                    {file.Int64("upload"), id});
  }
}

int64_t DeleteUploadsOfAssignment(Transaction& transaction, const std::string& owner,
                                  const std::string& id) {
  return MarkUploadsDeleted(transaction, "assignment_id = ?2 AND owner = ?1", {owner, id});
}

bool PurgeUploads(Transaction& transaction, int pieces) {
  const Rows old = transaction.SelectSkipLocked(
      "SELECT key, owner FROM uploads WHERE kept = 0 AND used <= ?1 ORDER BY used LIMIT 1",
      {absl::ToUnixMicros(transaction.now() - Uploads::kLifetime)});
  if (old.empty()) return false;
  const int64_t key = old[0].Int64("key");
  const int64_t bytes = MarkUploadsDeleted(transaction, "key = ?1", {key});
  const Rows removed = transaction.Run(
      "DELETE FROM upload_pieces WHERE upload = ?1 AND start IN (SELECT start FROM upload_pieces "
      "WHERE upload = ?1 ORDER BY start LIMIT ?2) RETURNING start",
      {key, pieces});
  if (std::ssize(removed) < pieces) transaction.Run("DELETE FROM uploads WHERE key = ?1", {key});
  Refund(transaction, old[0].String("owner"), bytes);
  return true;
}

}  // namespace blizzard::store
