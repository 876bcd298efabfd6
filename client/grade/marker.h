#ifndef BLIZZARD_CLIENT_GRADE_MARKER_H_
#define BLIZZARD_CLIENT_GRADE_MARKER_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "client/cases/chunk.h"
#include "client/rpc/batch_client.h"
#include "client/solution/solution.h"

namespace blizzard::client {

// Where one student's results are stored.
struct Shelf {
  std::string batch_id;  // Empty if they are not.
  Labels labels;
  int stored = 0;  // The cases that the batch already holds.
};

// Gets a student's verdicts from the server.
class Marker {
 public:
  // With a `prefix`, each student's results are stored as a batch whose id starts with it.
  Marker(const Connection& connection, std::optional<std::string> prefix, Labels labels)
      : connection_(connection),
        client_(connection),
        prefix_(std::move(prefix)),
        labels_(std::move(labels)) {}

  // The batch is PREFIX/STUDENT. If that holds other work or other tests it stays as it is,
  // and the batch is PREFIX/STUDENT~2, and so on.
  absl::StatusOr<Shelf> FindShelf(const std::string& student, const Solution& solution) const;

  absl::StatusOr<service::Results> Judge(std::vector<Chunk> attempts, const Shelf& shelf) const;

 private:
  const Connection connection_;
  const BatchClient client_;
  const std::optional<std::string> prefix_;
  const Labels labels_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_GRADE_MARKER_H_
