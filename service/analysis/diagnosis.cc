#include "service/analysis/diagnosis.h"

#include "blizzard/text.h"
#include "engine/text/utf8.h"
#include "service/analysis/finding_words.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

v1::Diagnosis SetupMistake(const char* code, const char* advice) {
  v1::Diagnosis diagnosis;
  diagnosis.mutable_setup()->set_name(code);
  diagnosis.mutable_setup()->set_advice(advice);
  return diagnosis;
}

std::string PartialHint(v1::Diagnosis diagnosis) {
  AddWordings(diagnosis);
  std::string text = diagnosis.preface().english();
  for (const v1::Mistake& mistake : diagnosis.partly())
    text += ' ' + Printable(mistake.name() + ": " + mistake.advice());
  return text;
}

}  // namespace

bool ShowsScore(std::string_view output, int32_t score) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t start = output.find_first_of(kDigits);
  if (start == std::string_view::npos) return false;
  output = output.substr(start, output.find_last_of(kDigits) + 1 - start);
  const std::string digits = std::to_string(score);
  return output.substr(0, output.find_first_not_of(kDigits)) == digits ||
         output.substr(output.find_last_not_of(kDigits) + 1) == digits;
}

void SetupCheck::Add(const v1::Attempt& attempt, const v1::CaseResult& result) {
  if (!Passed(result.verdict())) reading_ = std::max(reading_, result.run().reading());
  if (result.has_claimed()) {
    first_claimed_ = first_claimed_.value_or(result.claimed());
    answers_vary_ = answers_vary_ || first_claimed_ != result.claimed();
  } else if (result.verdict() == v1::VERDICT_WRONG_ANSWER && result.score() != 0) {
    ++(ShowsScore(attempt.output(), result.score()) ? with_score_ : without_score_);
  }
}

v1::Diagnosis SetupCheck::Result() const {
  if (reading_ == v1::RunFigures::READING_CASE_COUNT) {
    return SetupMistake(
        "expects_case_count",
        "The program expects a number of cases first. The input is one case, and starts "
        "with N and M: remove the loop over cases, and print only the score. To try it in "
        "Samsung's practice format as it is, add --case-count.");
  }
  if (reading_ == v1::RunFigures::READING_KEEPS_STATE) {
    return SetupMistake(
        "keeps_state",
        "The program is right on a case by itself, but wrong when another comes "
        "first. Reset the score, and every array and list, at the start of each case.");
  }
  if (reading_ == v1::RunFigures::READING_FILE && !answers_vary_) {
    return SetupMistake("reads_file",
                        "The program reads a file, such as input.txt, that is not there when it is "
                        "judged. Remove the line that opens it, and read standard input.");
  }
  if (reading_ == v1::RunFigures::READING_NOTHING && !answers_vary_) {
    return SetupMistake(
        "ignores_input",
        "The program never reads its input. Read the whole test from standard input, "
        "and check that the code which does so is called.");
  }
  if (with_score_ > without_score_) {
    return SetupMistake(
        "extra_output",
        "The program prints the right score with other text around it. Print the one "
        "integer alone: remove prompts and labels, and send debug text to standard error.");
  }
  return {};
}

lab::Observation ObservationOf(size_t index, const v1::CaseResult& result) {
  using enum lab::Observation::Kind;
  if (result.has_claimed()) return {index, kScore, result.claimed()};
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR) return {index, kCrash};
  const bool printed_no_score =
      result.verdict() == v1::VERDICT_WRONG_ANSWER || result.verdict() == v1::VERDICT_NO_OUTPUT;
  return {index, printed_no_score ? kNoScore : kUnknown};
}

v1::Mistake MistakeMessage(const lab::Mistake& known) {
  v1::Mistake mistake;
  mistake.set_name(std::string(known.name));
  mistake.set_advice(std::string(known.advice));
  return mistake;
}

v1::Diagnosis NameMistakes(lab::Evidence& evidence,
                           const std::vector<lab::Observation>& observations) {
  v1::Diagnosis diagnosis;
  for (const auto& [first, second] : evidence.Suggest(observations)) {
    *(second ? diagnosis.add_together() : diagnosis.add_mistakes()) = MistakeMessage(*first);
    if (second) *diagnosis.add_together() = MistakeMessage(*second);
  }
  if (!evidence.Explain(observations).empty()) return diagnosis;
  for (const lab::Mistake* const mistake : evidence.SuggestPartly(observations))
    *diagnosis.add_partly() = MistakeMessage(*mistake);
  return diagnosis;
}

bool Diagnoser::Add(const v1::Case& test, const v1::CaseResult& result) {
  setup_.Add(test.attempt(), result);
  const lab::Observation observation = ObservationOf(0, result);
  if (observation.kind == lab::Observation::Kind::kUnknown || !result.has_score()) return true;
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
  if (observations.empty()) return {};
  AddObservations(passed, observations);
  return NameMistakes(evidence_, observations);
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
  if (findings.empty()) return PartialHint(diagnosis);
  std::string advice = Printable(findings.front().advice());
  if (diagnosis.has_setup()) return advice;
  const std::string start = "The answers are " + ShortHint(diagnosis);
  if (findings.size() > 1) return start + "; blizzard hunt can tell them apart.";
  return start + ": " + advice + " (blizzard hunt can confirm it.)";
}

}  // namespace blizzard::service
