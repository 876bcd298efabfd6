#ifndef BLIZZARD_SERVICE_STORE_BATCHES_BATCH_ROW_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_BATCH_ROW_H_

#include <optional>
#include <string>

#include "service/store/batches/store.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// A row of the `batches` table. A write transaction finds it, and so locks it, before it
// touches the batch's other rows, and saves it last.
struct BatchRow {
  // What From needs.
  static constexpr const char* kSelect = "SELECT key, owner, id, record, checksum FROM batches";

  BatchKey key;
  BatchName name;
  v1::Batch batch;
  v1::Batch::State saved_state = v1::Batch::STATE_UNSPECIFIED;  // Unspecified if it is new.
  bool damaged = false;                                         // If so, `batch` is empty.

  // These give a damaged row as such, so that it can be deleted. None finds a deleted batch.
  static BatchRow From(const Row& selected);
  static std::optional<BatchRow> FindEvenIfDamaged(Transaction& transaction, const BatchName& name);
  static std::optional<BatchRow> FindEvenIfDamaged(Transaction& transaction, BatchKey key);

  // Here a damaged one fails the transaction.
  static std::optional<BatchRow> Find(Transaction& transaction, const BatchName& name);

  // An open batch with no cases, or else the one that another server has just inserted.
  // Nothing if that has already been deleted again.
  static std::optional<BatchRow> Insert(Transaction& transaction, const BatchName& name);

  // Fails the transaction if the row is damaged.
  void RequireIntact(Transaction& transaction) const;

  int count(v1::Verdict verdict) const;
  void AddToCount(v1::Verdict verdict, int change);

  // Adds the verdicts and warnings of all but the first `skip`.
  void CountResults(const Results& results, int skip = 0);

  // Also ends a running batch that has no waiting case left, logs a change of state, and wakes
  // those who wait for the batch.
  void Save(Transaction& transaction);

  // In place of Save: stores `batch` as it is, with its checksum.
  void SaveRecord(Transaction& transaction) const;

  // In place of Save: marks the batch as deleted.
  void MarkDeleted(Transaction& transaction) const;
};

// Whether the batch has each of these labels. It may have others too.
bool HasLabels(const v1::Batch& batch,
               const google::protobuf::Map<std::string, std::string>& labels);

// For ChangeSignal.
inline constexpr const char* kQueueTopic = "queue";
std::string TopicOf(const BatchName& name);

// `batch "x"`, for messages.
std::string Mention(const BatchName& name);

absl::Status NoSuchBatch(const BatchName& name);

// batch_index.cc. These add and remove the terms through which ListBatches finds a batch. Both need
// its id, labels and time of creation.
void IndexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                const v1::Batch& batch);
void UnindexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                  const v1::Batch& batch);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_BATCH_ROW_H_
