// How batches are found. As in a search engine's inverted index, a batch is listed under terms:
// each prefix of its id, the empty one too, and each label. A term's batches lie in order of
// creation, as do those in one state. So with one filter and any span of time, a page reads only
// its own rows. With several, it follows the filter that the fewest batches meet, and tests the
// others.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>

#include "proto/times.h"
#include "service/store/batches/batch_row.h"

namespace blizzard::store {
namespace {

// A longer prefix is looked up by its start.
constexpr size_t kLongestIndexedPrefix = 48;

// A page reads at most this many blocks, however few of their batches meet every filter.
constexpr int kBlocksPerPage = 10;
constexpr int kMinBlock = 100;

constexpr int64_t kEndOfTime = std::numeric_limits<int64_t>::max();

// Terms are part of the database format.
std::string PrefixTerm(const std::string& owner, const std::string& prefix) {
  return owner + '\0' + 'p' + prefix.substr(0, kLongestIndexedPrefix);
}

std::string LabelTerm(const std::string& owner, const std::string& key, const std::string& value) {
  return owner + '\0' + 'l' + static_cast<char>(key.size()) + key + value;
}

std::vector<std::string> TermsOf(const std::string& owner, const v1::Batch& batch) {
  std::vector<std::string> terms;
  for (size_t size = 0; size <= std::min(batch.id().size(), kLongestIndexedPrefix); ++size) {
    terms.push_back(PrefixTerm(owner, batch.id().substr(0, size)));
  }
  for (const auto& [key, value] : batch.labels()) terms.push_back(LabelTerm(owner, key, value));
  return terms;
}

bool HasLabelWords(const v1::Batch& batch, const std::string& search) {
  if (search.empty()) return true;
  std::string labels;
  for (const auto& [key, value] : batch.labels()) {
    if (!key.starts_with("blizzard.")) absl::StrAppend(&labels, key, "=", value, " ");
  }
  absl::AsciiStrToLower(&labels);
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(search), absl::ByAnyChar(" ,="));
  return std::ranges::all_of(words, [&](auto& word) { return absl::StrContains(labels, word); });
}

std::optional<v1::Batch> BatchIfWanted(Transaction& transaction, const Row& selected,
                                       const std::string& owner,
                                       const v1::ListBatchesRequest& filter) {
  if (!selected.Optional<std::string>("id")) return std::nullopt;  // It is deleted.
  BatchRow row = BatchRow::From(selected);
  row.RequireIntact(transaction);
  if (row.name.owner != owner || !row.batch.id().starts_with(filter.id_prefix()) ||
      !HasLabels(row.batch, filter.labels()) || !HasLabelWords(row.batch, filter.label_search()) ||
      (filter.state() != v1::Batch::STATE_UNSPECIFIED && filter.state() != row.batch.state()))
    return std::nullopt;
  return std::move(row.batch);
}

// The batches that meet one filter, the newest first: those with a term, or else those in a state.
struct Posting {
  std::optional<std::string> term;
  std::string owner;
  v1::Batch::State state = v1::Batch::STATE_UNSPECIFIED;

  // Rows for PlaceOf, and also for BatchRow::From if `whole` is set.
  Rows Read(Transaction& transaction, bool whole, BatchPlace before, int64_t since, int skip,
            int limit) const {
    const auto sql = [whole](const char* row, const char* key, const char* from) {
      return absl::StrCat("SELECT ", whole ? row : "", "created, ", key, " AS key FROM ", from,
                          " AND (created, ", key,
                          ") < (?1, ?2) AND created >= ?3 ORDER BY created DESC, ", key,
                          " DESC LIMIT ?4 OFFSET ?5");
    };
    if (!term) {
      return transaction.Run(
          sql("owner, id, record, checksum, ", "key", "batches WHERE owner = ?6 AND state = ?7"),
          {before.created, before.key, since, limit, skip, owner, int64_t{state}});
    }
    // Unlike a join, these can only be planned as one lookup for each row. They are NULL for the
    // terms that a damaged batch has left behind.
    return transaction.Run(sql("(SELECT owner FROM batches WHERE key = batch) AS owner, "
                               "(SELECT id FROM batches WHERE key = batch) AS id, "
                               "(SELECT record FROM batches WHERE key = batch) AS record, "
                               "(SELECT checksum FROM batches WHERE key = batch) AS checksum, ",
                               "batch", "batch_terms WHERE term = ?6"),
                           {before.created, before.key, since, limit, skip, Blob{*term}});
  }
};

std::vector<Posting> PostingsFor(const std::string& owner, const v1::ListBatchesRequest& filter) {
  std::vector<Posting> postings;
  if (filter.state() != v1::Batch::STATE_UNSPECIFIED) {
    postings.push_back({.owner = owner, .state = filter.state()});
  }
  for (const auto& [key, value] : filter.labels())
    postings.push_back({LabelTerm(owner, key, value)});
  if (postings.empty() || !filter.id_prefix().empty()) {
    postings.push_back({PrefixTerm(owner, filter.id_prefix())});
  }
  return postings;
}

BatchPlace PlaceOf(const Row& row) { return {row.Int64("created"), row.Int64("key")}; }

// The one whose next block reaches furthest back.
const Posting& Sparsest(Transaction& transaction, const std::vector<Posting>& postings,
                        BatchPlace before, int64_t since, int block) {
  const Posting* best = postings.data();
  if (postings.size() == 1) return *best;
  BatchPlace furthest = before;
  for (const Posting& posting : postings) {
    const Rows last = posting.Read(transaction, /*whole=*/false, before, since, block - 1, 1);
    if (last.empty()) return posting;
    if (PlaceOf(last[0]) >= furthest) continue;
    furthest = PlaceOf(last[0]);
    best = &posting;
  }
  return *best;
}

}  // namespace

void IndexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                const v1::Batch& batch) {
  const std::vector<std::string> terms = TermsOf(owner, batch);
  std::vector<Value> values;
  for (const std::string& term : terms) {
    values.insert(values.end(), {Blob{term}, MicrosOf(batch.create_time()), key});
  }
  transaction.InsertRows("INSERT INTO batch_terms (term, created, batch)", 3, values);
}

void UnindexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                  const v1::Batch& batch) {
  for (const std::string& term : TermsOf(owner, batch)) {
    transaction.Run("DELETE FROM batch_terms WHERE term = ?1 AND created = ?2 AND batch = ?3",
                    {Blob{term}, MicrosOf(batch.create_time()), key});
  }
}

absl::StatusOr<BatchPage> Store::ListBatches(const std::string& owner,
                                             const v1::ListBatchesRequest& filter,
                                             std::optional<BatchPlace> before, int limit) {
  const std::vector<Posting> postings = PostingsFor(owner, filter);
  const int64_t since = filter.has_since() ? MicrosOf(filter.since()) : 0;
  const int block = std::max(limit, kMinBlock) + 1;
  const BatchPlace start =
      before.value_or(BatchPlace{filter.has_until() ? MicrosOf(filter.until()) : kEndOfTime, 0});
  return Read([&](Transaction& transaction) -> absl::StatusOr<BatchPage> {
    BatchPage page = {.next = start};
    for (int i = 0; i < kBlocksPerPage && page.next; ++i) {
      const Rows rows = Sparsest(transaction, postings, *page.next, since, block)
                            .Read(transaction, /*whole=*/true, *page.next, since, 0, block);
      for (const Row& each : rows) {
        std::optional<v1::Batch> batch = BatchIfWanted(transaction, each, owner, filter);
        if (batch && std::ssize(page.batches) == limit) return page;
        if (batch) page.batches.push_back(*std::move(batch));
        page.next = PlaceOf(each);
      }
      if (std::ssize(rows) < block) page.next.reset();
    }
    return page;
  });
}

}  // namespace blizzard::store
