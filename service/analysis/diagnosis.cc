#include "service/analysis/diagnosis.h"

#include <absl/strings/str_cat.h>

#include "blizzard/text.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "service/judge/wording.h"

namespace blizzard::service {

lab::Observation ObservationOf(size_t index, const v1::CaseResult& result) {
  using enum lab::Observation::Kind;
  if (result.has_claimed()) return {index, kScore, result.claimed()};
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR) return {index, kCrash};
  const bool printed_no_score =
      result.verdict() == v1::VERDICT_WRONG_ANSWER || result.verdict() == v1::VERDICT_NO_OUTPUT;
  return {index, printed_no_score ? kNoScore : kUnknown};
}

v1::Diagnosis DiagnosisOf(const std::vector<lab::Suspect>& suspects) {
  v1::Diagnosis diagnosis;
  for (const auto& [first, second] : suspects) {
    for (const lab::Mistake* known : {first, second}) {
      if (known == nullptr) continue;
      v1::Mistake& mistake = second ? *diagnosis.add_together() : *diagnosis.add_mistakes();
      mistake.set_name(std::string(known->name));
      mistake.set_advice(std::string(known->advice));
    }
  }
  return diagnosis;
}

bool Diagnoser::Add(const v1::Case& test, const v1::CaseResult& result) {
  setup_.Add(test.attempt(), result);
  const lab::Observation observation = ObservationOf(0, result);
  if (observation.kind == lab::Observation::Kind::kUnknown) return true;
  CaseSample& sample = result.verdict() == v1::VERDICT_ACCEPTED ? passed_ : failed_;
  if (sample.cases.size() == kSampleCases || sample.bytes > kSampleBytes) return false;
  const auto entry = cases_.try_emplace(InputText(test)).first;
  sample.bytes += entry->first.size();
  sample.cases.emplace_back(&*entry, observation);
  return true;
}

v1::Diagnosis Diagnoser::Finish() {
  const CaseSample failed = std::exchange(failed_, {});
  const CaseSample passed = std::exchange(passed_, {});
  if (v1::Diagnosis setup = std::exchange(setup_, {}).Result(); setup.has_setup()) return setup;
  std::vector<lab::Observation> observations;
  AddObservations(failed, observations);
  // Replaying the passed cases takes time, and can only rule more mistakes out.
  if (evidence_.Explain(observations).empty()) return {};
  AddObservations(passed, observations);
  return DiagnosisOf(evidence_.Suggest(observations));
}

// Only legal cases count: correct programs disagree on the others.
void Diagnoser::AddObservations(const CaseSample& sample,
                                std::vector<lab::Observation>& observations) {
  for (const auto& [entry, observation] : sample.cases) {
    auto& [text, state] = *entry;
    if (!std::exchange(state.parsed, true)) {
      const Checked<ParsedCase> parsed = ParseCase(text, rules_);
      if (parsed.ok() && parsed->puzzle.warnings().empty()) {
        state.index = evidence_.Add(lab::EditableCase::Of(parsed->puzzle));
      }
    }
    if (state.index) observations.push_back({*state.index, observation.kind, observation.score});
  }
}

std::string ShortHint(const v1::Diagnosis& diagnosis) {
  const std::string names = MistakeNames(diagnosis);
  return names.empty() || diagnosis.has_setup() ? names : "consistent with " + names;
}

std::string Hint(const v1::Diagnosis& diagnosis) {
  const std::vector<v1::Mistake> findings = Findings(diagnosis);
  if (findings.empty()) return "";
  std::string advice = Printable(findings.front().advice());
  if (diagnosis.has_setup()) return advice;
  const std::string start = "The answers are " + ShortHint(diagnosis);
  if (findings.size() > 1) return start + "; blizzard hunt can tell them apart.";
  return start + ": " + advice + " (blizzard hunt can confirm it.)";
}

}  // namespace blizzard::service
