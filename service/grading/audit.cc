#include "service/grading/audit.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "blizzard/text.h"
#include "engine/lab/generator.h"
#include "service/base/digest.h"
#include "service/base/status_macros.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

// Tells which goals one case meets.
class GoalChecker {
 public:
  GoalChecker(const lab::Draft& draft, Rules rules)
      : draft_(draft),
        rules_(rules),
        events_(lab::EventsOf(draft)),
        right_(lab::Play(draft, rules)) {}

  bool Meets(const Goal& goal) const {
    return goal.mistake ? lab::Play(draft_, rules_, goal.mistake->phases) != right_
                        : lab::Has(events_, goal.event);
  }

 private:
  const lab::Draft& draft_;
  const Rules rules_;
  const lab::Events events_;
  const lab::Ending right_;
};

bool AllMet(const std::vector<Goal>& goals) {
  return std::ranges::all_of(goals, [](const Goal& goal) { return goal.met_by.has_value(); });
}

class Auditor {
 public:
  explicit Auditor(Rules rules) : audit_{.rules = rules} {
    for (int i = 0; i < lab::kEventCount; ++i) audit_.goals.push_back({static_cast<lab::Event>(i)});
    for (const lab::Mistake* mistake : lab::KnownMistakes(rules)) {
      audit_.goals.push_back({.mistake = mistake});
    }
  }

  void Add(const Cases& cases) {
    std::vector<Examined> examined(cases.size());
    std::vector<std::atomic<int>> first(audit_.goals.size());
    for (std::atomic<int>& index : first) index = cases.size();
    pool_.ForEach(
        cases.size(), [&](int i) { examined[i] = Examine(cases[i], i, first); },
        [] { return false; });
    for (const Examined& one : examined) Record(one);
    for (size_t i = 0; i < first.size(); ++i) {
      if (first[i] < cases.size()) audit_.goals[i].met_by = cases[first[i]].name();
    }
  }

  Audit& audit() { return audit_; }

 private:
  struct Examined {
    v1::CaseResult result;
    // Of the puzzle in the clean format, so that spacing cannot hide a duplicate.
    std::string digest;
    std::vector<Diagnostic> broken_guarantees;
  };

  // Runs on the pool. `first` holds, for each goal not yet met, the lowest index of a case that
  // meets it, and this lowers it where it can.
  Examined Examine(const v1::Case& test, int index, std::vector<std::atomic<int>>& first) const {
    Examined examined = {service::JudgeCase(test, index)};
    if (!examined.result.has_score()) return examined;
    const Puzzle puzzle = service::ReadCase(test)->puzzle;
    Digest digest;
    digest.Add(WriteCase(puzzle));
    examined.digest = digest.Hex();
    examined.broken_guarantees = puzzle.warnings();
    if (!puzzle.warnings().empty() || AllMet(audit_.goals)) return examined;
    const lab::Draft draft = lab::Draft::Of(puzzle);
    const GoalChecker checker(draft, audit_.rules);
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

  Audit audit_;
  absl::flat_hash_map<std::string, std::string> names_;  // By digest.
  service::ThreadPool pool_{service::Cores()};
};

}  // namespace

bool Audit::sound() const { return faults.empty() && AllMet(goals); }

std::string NameOf(const Goal& goal) {
  return std::string(goal.mistake ? goal.mistake->name : lab::Describe(goal.event).name);
}

// A mistake's advice describes it before the semicolon, and gives the fix after.
std::string MeaningOf(const Goal& goal) {
  if (goal.mistake == nullptr) return std::string(lab::Describe(goal.event).meaning);
  return std::string(goal.mistake->advice.substr(0, goal.mistake->advice.find(';')));
}

absl::StatusOr<Audit> AuditCases(const ChunkSource& cases, Rules rules,
                                 const std::function<void(double, int64_t)>& progress) {
  Auditor auditor(rules);
  for (bool last = false; !last;) {
    ASSIGN_OR_RETURN(const Chunk chunk, cases());
    auditor.Add(chunk.cases);
    progress(chunk.progress, auditor.audit().cases);
    last = chunk.last;
  }
  return std::move(auditor.audit());
}

// Greedy set cover: the next case is the one that meets the most remaining goals, and among equals
// the smallest.
std::vector<Filler> ChooseFillers(const Audit& audit) {
  const std::vector<lab::Generated> candidates =
      lab::Generator({.rules = audit.rules}).TakeDefaultSet();
  std::vector<std::vector<std::string>> closes;
  for (const lab::Generated& made : candidates) {
    const GoalChecker checker(made.draft, audit.rules);
    closes.emplace_back();
    for (const Goal& goal : audit.goals) {
      if (!goal.met_by && checker.Meets(goal)) closes.back().push_back(NameOf(goal));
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

}  // namespace blizzard::service
