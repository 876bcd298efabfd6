#include "service/grading/diagnosis.h"

#include <absl/strings/str_cat.h>

#include "engine/text/case_reader.h"
#include "engine/text/counted.h"

namespace blizzard::service {

lab::Observation ObservationOf(size_t index, const v1::CaseResult& result) {
  using enum lab::Observation::Kind;
  if (result.has_claimed()) return {index, kScore, result.claimed()};
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR) return {index, kCrash};
  const bool printed_no_score =
      result.verdict() == v1::VERDICT_WRONG_ANSWER || result.verdict() == v1::VERDICT_NO_OUTPUT;
  return {index, printed_no_score ? kNoScore : kUnknown};
}

void Diagnoser::Add(const v1::Case& test, const v1::CaseResult& result) {
  const lab::Observation observation = ObservationOf(0, result);
  if (observation.kind == lab::Observation::Kind::kUnknown) return;
  CaseSample& sample = result.verdict() == v1::VERDICT_ACCEPTED ? passed_ : failed_;
  if (sample.cases.size() == limit_.cases || sample.bytes > limit_.bytes) return;
  sample.bytes += test.text().size();
  sample.cases.emplace_back(&*cases_.try_emplace(test.text()).first, observation);
}

Mistakes Diagnoser::Finish() {
  const CaseSample failed = std::exchange(failed_, {});
  const CaseSample passed = std::exchange(passed_, {});
  std::vector<lab::Observation> observations;
  AddObservations(failed, observations);
  // Replaying the passed cases takes time, and can only rule more mistakes out.
  if (evidence_.Explain(observations).empty()) return {};
  AddObservations(passed, observations);
  return evidence_.Suggest(observations);
}

// Only legal cases count: correct programs disagree on the others.
void Diagnoser::AddObservations(const CaseSample& sample,
                                std::vector<lab::Observation>& observations) {
  for (const auto& [entry, observation] : sample.cases) {
    auto& [text, state] = *entry;
    if (!std::exchange(state.parsed, true)) {
      const Checked<ParsedCase> parsed = ParseCase(text, rules_);
      if (parsed.ok() && parsed->puzzle.warnings().empty()) {
        state.index = evidence_.Add(lab::Draft::Of(parsed->puzzle));
      }
    }
    if (state.index) observations.push_back({*state.index, observation.kind, observation.score});
  }
}

std::string MistakeNames(const Mistakes& mistakes) {
  constexpr size_t kMostNamed = 3;
  std::string names;
  for (size_t i = 0; i < mistakes.size() && i < kMostNamed; ++i) {
    if (i > 0) names += i + 1 == mistakes.size() ? " or " : ", ";
    names += mistakes[i]->name;
  }
  if (mistakes.size() <= kMostNamed) return names;
  return names + " or " + Counted(static_cast<int64_t>(mistakes.size() - kMostNamed), "other");
}

std::string Hint(const Mistakes& mistakes) {
  const std::string start = "consistent with " + MistakeNames(mistakes);
  return mistakes.size() == 1 ? start + ": " + std::string(mistakes.front()->advice) +
                                    " (blizzard hunt can confirm it.)"
                              : start + "; blizzard hunt can tell them apart.";
}

std::string ReplayOutcome(const lab::Replay& replay) {
  const int64_t score = replay.right.back().score;
  std::string text = absl::StrCat("The score is ", score, ".");
  if (replay.mistake == nullptr) return text;
  const lab::Frame& last = replay.wrong.back();
  absl::StrAppend(&text, " With ", std::string(replay.mistake->name));
  if (last.crashed) return absl::StrCat(text, " the program crashes in spell ", last.spell, ".");
  if (last.score != score) return absl::StrCat(text, " it is ", last.score, ".");
  return text + (replay.parting ? " the boards differ, but the score is the same."
                                : " every spell ends the same: this case does not expose it.");
}

}  // namespace blizzard::service
