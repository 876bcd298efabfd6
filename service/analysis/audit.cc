#include "service/analysis/audit.h"

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "blizzard/text.h"
#include "engine/text/counted.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"
#include "service/problem/puzzle.h"

namespace blizzard::service {
namespace {

constexpr size_t kCasesForMutants = 2000;

// Tells which goals one case meets.
class GoalChecker {
 public:
  GoalChecker(const lab::EditableCase& draft, const AuditOptions& options)
      : draft_(draft),
        rules_(options.rules),
        events_(lab::EventsOf(draft, options.reached)),
        right_(lab::Play(draft, options.rules)) {}

  bool Meets(const Goal& goal) const {
    return goal.mistake ? lab::Play(draft_, rules_, goal.mistake->flaw) != right_
                        : lab::Has(events_, goal.event);
  }

 private:
  const lab::EditableCase& draft_;
  const Rules rules_;
  const lab::Events events_;
  const lab::Ending right_;
};

bool AllMet(const std::vector<Goal>& goals) {
  return std::ranges::all_of(goals, [](const Goal& goal) { return goal.met_by.has_value(); });
}

// The smallest first.
std::vector<lab::Generated> Candidates(const AuditOptions& options) {
  std::vector<lab::Generated> cases =
      lab::Generator({.rules = options.rules, .bounds = options.reached}).TakeDefaultSet();
  std::ranges::move(lab::TrapCases(options.rules, options.reached), std::back_inserter(cases));
  lab::SortByCost(cases);
  return cases;
}

// Greedy set cover: the next case is the one that meets the most remaining goals, and among equals
// the smallest.
std::vector<Filler> FillersForGoals(const Audit& audit) {
  if (AllMet(audit.goals)) return {};
  const std::vector<lab::Generated> candidates = Candidates(audit.options);
  std::vector<std::vector<std::string>> closes;
  for (const lab::Generated& made : candidates) {
    const GoalChecker checker(made.draft, audit.options);
    closes.emplace_back();
    for (const Goal& goal : audit.goals) {
      if (!goal.met_by && checker.Meets(goal)) closes.back().push_back(goal.name);
    }
  }
  for (std::vector<Filler> fillers;;) {
    const auto best = std::ranges::max_element(closes, {}, &std::vector<std::string>::size);
    const std::vector<std::string> closed = std::exchange(*best, {});
    if (closed.empty()) return fillers;
    fillers.push_back({candidates[best - closes.begin()], closed});
    for (std::vector<std::string>& holes : closes) {
      std::erase_if(holes, [&](const auto& hole) { return std::ranges::count(closed, hole) > 0; });
    }
  }
}

class Auditor {
 public:
  explicit Auditor(const AuditOptions& options) : audit_{.options = options} {
    for (int i = 0; i < lab::kEventCount; ++i) {
      const auto event = static_cast<lab::Event>(i);
      audit_.goals.push_back(
          {std::string(lab::NameOf(event)), lab::MeaningOf(event, options.reached), event});
    }
    // A mistake's advice describes it before the semicolon, and gives the fix after.
    for (const lab::Mistake* mistake : lab::KnownMistakes(options.rules)) {
      const std::string meaning(mistake->advice.substr(0, mistake->advice.find(';')));
      audit_.goals.push_back({std::string(mistake->name), meaning, {}, mistake});
    }
  }

  void Add(const Cases& cases) {
    std::vector<Examined> examined(cases.size());
    std::vector<std::atomic<int>> first(audit_.goals.size());
    for (std::atomic<int>& index : first) index = cases.size();
    pool_.ForEach(
        cases.size(), [&](int i) { examined[i] = Examine(cases[i], i, first); },
        [] { return false; });
    for (Examined& one : examined) {
      Record(one);
      if (one.draft) legal_.push_back(*std::move(one.draft));
    }
    std::ranges::sort(legal_, {}, &lab::EditableCase::Cost);
    legal_.resize(std::min(legal_.size(), kCasesForMutants));
    for (size_t i = 0; i < first.size(); ++i) {
      if (first[i] < cases.size()) audit_.goals[i].met_by = cases[first[i]].name();
    }
  }

  const Audit& audit() const { return audit_; }

  Audit Finish() {
    audit_.best_constant = BestConstant();
    const bool has_all = legal_.size() < kCasesForMutants;
    audit_.mutants =
        TallyMutants(std::move(legal_), audit_.options.rules, audit_.options.reached, pool_);
    audit_.mutants.complete &= has_all || audit_.mutants.survivors.empty();
    if (audit_.options.reached == Bounds::Under(audit_.options.rules)) return std::move(audit_);
    std::set<std::string> possible;
    audit_.fillers = FillersForGoals(audit_);
    for (const Filler& filler : *audit_.fillers)
      possible.insert(filler.closes.begin(), filler.closes.end());
    std::erase_if(audit_.goals,
                  [&](const Goal& goal) { return !goal.met_by && !possible.contains(goal.name); });
    return std::move(audit_);
  }

 private:
  struct Examined {
    v1::CaseResult result;
    // Of the puzzle in the clean format, so that spacing cannot hide a duplicate.
    std::string digest;
    std::vector<Diagnostic> broken_guarantees;
    std::string out_of_bounds;
    std::optional<lab::EditableCase> draft;  // If it is legal and within the bounds.
  };

  // Runs on the pool. `first` holds, for each goal not yet met, the lowest index of a case that
  // meets it, and this lowers it where it can.
  Examined Examine(const v1::Case& test, int index, std::vector<std::atomic<int>>& first) const {
    Examined examined = {JudgeCase(test, index)};
    if (!examined.result.has_score()) return examined;
    const Puzzle puzzle = ReadCase(test)->puzzle;
    Digest digest;
    digest.Add(WriteCase(puzzle));
    examined.digest = digest.Hex();
    examined.broken_guarantees = puzzle.warnings();
    if (!puzzle.warnings().empty()) return examined;
    examined.out_of_bounds = audit_.options.allowed.FaultOf(puzzle);
    if (!examined.out_of_bounds.empty()) return examined;
    const lab::EditableCase& draft = examined.draft.emplace(lab::EditableCase::Of(puzzle));
    if (AllMet(audit_.goals)) return examined;
    const GoalChecker checker(draft, audit_.options);
    for (size_t i = 0; i < first.size(); ++i) {
      int known = first[i];
      if (audit_.goals[i].met_by || known < index || !checker.Meets(audit_.goals[i])) continue;
      while (index < known && !first[i].compare_exchange_weak(known, index)) {
      }
    }
    return examined;
  }

  void Record(const Examined& examined) {
    const v1::CaseResult& result = examined.result;
    const auto fault = [&](const char* kind, std::string detail, std::string_view code = "") {
      audit_.faults.push_back({result.name(), kind, std::string(code), std::move(detail)});
    };
    ++audit_.cases;
    if (!result.has_score())
      return fault("invalid_input", WhyFailed(result), result.error().code());
    audit_.legal += examined.broken_guarantees.empty() ? 1 : 0;
    for (const Diagnostic& broken : examined.broken_guarantees) {
      fault("illegal", broken.message, broken.code);
    }
    if (!examined.out_of_bounds.empty()) fault("out_of_bounds", examined.out_of_bounds);
    ++scores_[result.source().group()][result.score()];
    const auto [first, is_new] = names_.try_emplace(examined.digest, result.name());
    if (!is_new) fault("duplicate", "the same case as " + first->second);
    if (result.verdict() == v1::VERDICT_SOLVED) ++audit_.nothing_to_compare;
    if (result.verdict() == v1::VERDICT_INVALID_INPUT) {
      fault("bad_answer", WhyFailed(result), result.error().code());
    }
    if (result.verdict() == v1::VERDICT_WRONG_ANSWER) {
      fault("wrong_answer", "the answer file says " + std::to_string(result.claimed()) +
                                ", but the score is " + std::to_string(result.score()));
    }
  }

  Audit::Constant BestConstant() const {
    const auto& groups = audit_.options.marking.groups();
    std::map<int, double> earned = {{0, 0}};
    double most = 0;
    for (const auto& [name, counts] : scores_) {
      int tests = 0;
      for (const auto& [score, count] : counts) tests += count;
      const auto named = std::ranges::find(groups, name, &v1::Group::name);
      if (named == groups.end() && !groups.empty()) continue;
      v1::Group group = groups.empty() ? v1::Group() : *named;
      if (groups.empty()) group.set_points(tests);
      most += group.points();
      for (const auto& [score, count] : counts)
        earned[score] += marks::GroupEarnings(group, count, tests);
    }
    const auto best =
        std::ranges::max_element(earned, {}, [](const auto& each) { return each.second; });
    return {best->first, best->second, most};
  }

  Audit audit_;
  std::vector<lab::EditableCase> legal_;                 // The cheapest so far.
  std::map<std::string, std::map<int, int>> scores_;     // How many cases have each, by group.
  absl::flat_hash_map<std::string, std::string> names_;  // By digest.
  ThreadPool pool_{Cores()};
};

}  // namespace

bool Audit::sound() const { return faults.empty() && AllMet(goals) && jury.sound(); }

absl::StatusOr<Audit> AuditCases(const ChunkSource& cases, const AuditOptions& options,
                                 const std::function<void(double, int64_t)>& progress) {
  Auditor auditor(options);
  for (bool last = false; !last;) {
    ASSIGN_OR_RETURN(const Chunk chunk, cases());
    auditor.Add(chunk.cases);
    progress(chunk.progress, auditor.audit().cases);
    last = chunk.last;
  }
  return auditor.Finish();
}

absl::StatusOr<Audit> AuditValidity(const ChunkSource& cases) {
  Audit audit;
  for (Chunk chunk; !chunk.last;) {
    ASSIGN_OR_RETURN(chunk, cases());
    for (v1::Case& test : chunk.cases) {
      test.set_strict(true);
      const v1::CaseResult result = JudgeCase(test, 0);
      if (HasValidInput(result)) continue;
      audit.faults.push_back(
          {result.name(), "invalid_input", result.error().code(), WhyFailed(result)});
    }
    audit.cases += chunk.cases.size();
  }
  audit.legal = audit.cases - std::ssize(audit.faults);
  return audit;
}

std::vector<Filler> ChooseFillers(const Audit& audit) {
  std::vector<Filler> fillers = audit.fillers ? *audit.fillers : FillersForGoals(audit);
  const auto add = [&fillers](const Filler& filler) {
    const auto same = std::ranges::find(fillers, filler.generated.draft,
                                        [](const Filler& each) { return each.generated.draft; });
    same == fillers.end() ? fillers.push_back(filler) : same->closes.push_back(filler.closes[0]);
  };
  std::ranges::for_each(audit.hunted, add);
  for (const auto& [draft, count] : audit.mutants.catchers)
    add({{std::string(lab::kBoundaryFamily), draft}, {Counted(count, "mutant")}});
  return fillers;
}

}  // namespace blizzard::service
