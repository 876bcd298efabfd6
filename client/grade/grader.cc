#include "client/grade/grader.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <map>
#include <utility>

#include "client/solution/attempt_stream.h"
#include "client/solution/source_solution.h"

namespace blizzard::client {
namespace {

using Attempts = absl::StatusOr<std::vector<Chunk>>;

// One pool does every build and run, whoever they are for.
class Runs {
 public:
  Runs(const TestSet& tests, int jobs) : tests_(tests), pool_(jobs) {}

  void Abandon() { abandoned_ = true; }

  // The solution's files are removed as soon as it is done.
  Attempts Run(std::unique_ptr<Solution> solution, int stored) {
    absl::Status status = ForEach(stored < tests_.size ? 1 : 0, [&solution](int) {
      return solution->Build([](std::string_view) {});
    });
    std::vector<Chunk> chunks = tests_.chunks;
    for (Chunk& chunk : chunks) {
      if (!status.ok()) break;
      status = ForEach(chunk.cases.size(),
                       [&](int i) { return AddAttempt(*solution, i < stored, chunk.cases[i]); });
      stored -= chunk.cases.size();
    }
    if (!status.ok()) return status;
    return chunks;
  }

 private:
  absl::Status ForEach(int count, const std::function<absl::Status(int)>& work) {
    std::vector<absl::Status> outcomes(count);
    const bool whole = pool_.ForEach(
        count, [&](int i) { outcomes[i] = work(i); }, [this] { return abandoned_.load(); });
    absl::Status first = whole ? absl::OkStatus() : absl::CancelledError("grading was abandoned");
    for (const absl::Status& outcome : outcomes) first.Update(outcome);
    return first;
  }

  const TestSet& tests_;
  std::atomic<bool> abandoned_ = false;
  service::ThreadPool pool_;
};

}  // namespace

absl::StatusOr<std::vector<Entrant>> Enter(std::vector<Student> students, const RunOptions& options,
                                           const std::optional<Sandbox>& sandbox) {
  std::map<const Language*, std::shared_ptr<const Toolchain>> toolchains;
  std::vector<Entrant> entrants;
  for (auto& [name, sources] : students) {
    if (!sources.ok()) {
      entrants.push_back({name, "", MissingSolution(std::string(sources.status().message()))});
      continue;
    }
    const Language& language = *sources->language;
    if (!toolchains.contains(&language)) {
      auto tools = ProvenToolchain(language, options, sandbox);
      if (!tools.ok()) return tools.status();
      toolchains[&language] = *std::move(tools);
    }
    entrants.push_back({name, std::string(language.name),
                        SourceSolution(toolchains[&language], *std::move(sources))});
  }
  return entrants;
}

absl::Status GradeAll(std::vector<Entrant> entrants, const TestSet& tests, const Marker& marker,
                      int jobs, const std::function<absl::Status(Mark)>& take) {
  // Enough students are under way that one slow build leaves no core idle.
  const size_t window = jobs + std::min(3 * jobs, 32);
  Runs runs(tests, jobs);
  std::deque<std::pair<Shelf, std::future<Attempts>>> under_way;
  const absl::Cleanup stop_the_rest = [&runs] { runs.Abandon(); };
  for (size_t next = 0; next < entrants.size(); ++next) {
    while (under_way.size() < std::min(window, entrants.size() - next)) {
      Entrant& entrant = entrants[next + under_way.size()];
      const absl::StatusOr<Shelf> shelf = marker.FindShelf(entrant.student, *entrant.solution);
      if (!shelf.ok()) return shelf.status();
      under_way.emplace_back(*shelf, std::async(std::launch::async, &Runs::Run, &runs,
                                                std::move(entrant.solution), shelf->stored));
    }
    auto& [shelf, running] = under_way.front();
    Attempts attempts = running.get();
    if (!attempts.ok()) return attempts.status();
    absl::StatusOr<service::Results> results = marker.Judge(*std::move(attempts), shelf);
    if (!results.ok()) return results.status();
    const Entrant& entrant = entrants[next];
    absl::Status taken =
        take(Mark(entrant.student, entrant.language, shelf.batch_id, *std::move(results)));
    if (!taken.ok()) return taken;
    under_way.pop_front();
  }
  return absl::OkStatus();
}

}  // namespace blizzard::client
