// Times the solver, the baseline and the pool. speed_bench.py turns the times into ratios.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "engine/text/case_reader.h"
#include "service/judge/judge_case.h"
#include "tests/bench/plain_solver.h"
#include "tests/support/puzzles.h"

namespace blizzard {
namespace {

// Cases of one kind. There must be too many for the branch predictor to learn by heart.
struct Workload {
  Workload(int count, const std::function<Puzzle()>& make) : text(std::to_string(count) + '\n') {
    for (int i = 0; i < count; ++i) text += WriteCase(puzzles.emplace_back(make()));
  }

  std::vector<Puzzle> puzzles;
  std::string text;
};

// Gives the scores of all the cases, one a line.
using Path = std::function<std::string(Workload&)>;

std::string RunBaseline(Workload& work) {
  std::string scores(work.puzzles.size() * 16, '\0');
  FILE* const real_in = std::exchange(stdin, fmemopen(work.text.data(), work.text.size(), "r"));
  FILE* const real_out = std::exchange(stdout, fmemopen(scores.data(), scores.size(), "w"));
  RunPlainSolver();
  std::fclose(std::exchange(stdin, real_in));
  std::fclose(std::exchange(stdout, real_out));
  return scores.substr(0, scores.find('\0'));
}

std::string RunKernel(Kernel kernel, const Workload& work) {
  std::string scores;
  for (const Puzzle& puzzle : work.puzzles) {
    scores += std::to_string(Solve(puzzle, kernel).score) + '\n';
  }
  return scores;
}

std::string ReadAndSolve(const Workload& work) {
  std::string scores;
  for (CaseReader reader(TextWindow(work.text), Rules::kBoj); !reader.done();) {
    scores += std::to_string(Solve(reader.Next()->puzzle).score) + '\n';
  }
  return scores;
}

// As the server judges a request. Its time is wall time.
Path OnPool(int threads, const Workload& work) {
  auto pool = std::make_shared<service::ThreadPool>(threads);
  Cases cases;
  for (const Puzzle& puzzle : work.puzzles) cases.Add()->set_text(WriteCase(puzzle));
  return [pool, cases](const Workload& /*same*/) {
    const auto results = service::JudgeCases(*pool, cases, 0, [] { return false; });
    std::string scores;
    for (const v1::CaseResult& result : *results) scores += std::to_string(result.score()) + '\n';
    return scores;
  };
}

// Registers each path as NAME/PATH, after checking that all give the same scores.
void Compare(const std::string& name, const std::shared_ptr<Workload>& work,
             const std::vector<std::pair<std::string, Path>>& paths, int repetitions) {
  const std::string expected = paths.front().second(*work);
  for (const auto& [label, path] : paths) {
    const std::string row = std::string(name).append("/").append(label);
    if (path(*work) != expected) {
      std::fprintf(stderr, "%s gives other scores\n", row.c_str());
      std::exit(EXIT_FAILURE);
    }
    const auto time = [work, run = path](benchmark::State& state) {
      while (state.KeepRunning()) benchmark::DoNotOptimize(run(*work));
      const Puzzle& first = work->puzzles.front();
      state.counters["cases"] = static_cast<double>(work->puzzles.size());
      state.counters["cell_spells"] =
          static_cast<double>(first.line().size() * first.spells().size());
    };
    benchmark::RegisterBenchmark(row.c_str(), time)
        ->Unit(benchmark::kMicrosecond)
        ->MeasureProcessCPUTime()
        ->MinTime(0.005 * repetitions)
        ->Repetitions(repetitions)
        ->ReportAggregatesOnly();
  }
}

void RegisterAll() {
  test::Random random(21611);
  const auto draw = [](int count, const std::function<Puzzle()>& make) {
    return std::make_shared<Workload>(count, make);
  };
  const Path solve = std::bind_front(RunKernel, AvailableKernels().front());

  const auto largest = draw(500, [&] { return test::Largest(random); });
  std::vector<std::pair<std::string, Path>> paths = {{"baseline", RunBaseline},
                                                     {"solve", solve},
                                                     {"read_and_solve", ReadAndSolve},
                                                     {"pool_1", OnPool(1, *largest)},
                                                     {"pool_2", OnPool(2, *largest)}};
  for (const Kernel kernel : AvailableKernels()) {
    paths.emplace_back("kernel_" + std::string(KernelName(kernel)),
                       std::bind_front(RunKernel, kernel));
  }
  Compare("largest", largest, paths, 15);

  for (int size = kMinSize; size <= kContestMaxSize; size += 2) {
    const int cells = size * size - 1;
    const auto shape = [&](const char* name, const std::function<Puzzle(int spells)>& make) {
      const auto any = [&] { return make(random.Between(1, kContestMaxSpells)); };
      Compare(name + ('_' + std::to_string(size)), draw(40 + 8000 / cells, any),
              {{"baseline", RunBaseline}, {"solve", solve}, {"read_and_solve", ReadAndSolve}}, 3);
    };
    shape("full", [&](int spells) { return test::Legal(random, size, cells, spells); });
    shape("sparse", [&](int spells) {
      return test::Legal(random, size, random.Between(0, cells / 20 + 1), spells);
    });
    shape("chains", [&](int spells) { return test::MeetingChains(random, size, spells % 3 + 1); });
  }

  const auto huge = [&] {
    return test::Legal(random, kMaxSize, kMaxSize * kMaxSize - 1, kMaxSpells);
  };
  Compare("huge", draw(3, huge), {{"solve", solve}}, 15);
  for (const int size : {kContestMaxSize, kMaxSize}) {
    Compare("one_chain_" + std::to_string(size),
            draw(1, [size] { return test::WholeBoardChain(size); }), {{"solve", solve}}, 15);
  }
}

}  // namespace
}  // namespace blizzard

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
  blizzard::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
}
