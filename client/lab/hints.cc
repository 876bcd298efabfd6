#include "client/lab/hints.h"

#include <utility>

#include "engine/text/case_reader.h"

namespace blizzard::client {
namespace {

// Of passed cases, and again of failed ones.
constexpr size_t kMostKeptCases = 1000;
constexpr size_t kMostKeptBytes = 2 << 20;

// The case, if it is legal. What a mistake does on any other is anyone's guess.
std::optional<lab::Draft> LegalDraft(const std::string& text, Rules rules) {
  const Checked<ParsedCase> parsed = ParseCase(text, rules);
  if (!parsed.ok() || !parsed->puzzle.warnings().empty()) return std::nullopt;
  return lab::Draft::Of(parsed->puzzle);
}

}  // namespace

lab::Sighting SightingOf(size_t index, const v1::CaseResult& result) {
  using enum lab::Sighting::Kind;
  if (result.has_claimed()) return {index, kScore, result.claimed()};
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR) return {index, kCrash};
  const bool printed_no_score =
      result.verdict() == v1::VERDICT_WRONG_ANSWER || result.verdict() == v1::VERDICT_NO_OUTPUT;
  return {index, printed_no_score ? kNonsense : kUnknown};
}

void HintCollector::SeeCases(const service::Cases& cases) {
  const std::lock_guard lock(mutex_);
  for (const v1::Case& test : cases) {
    const bool has_claim = test.has_attempt() || test.has_expected_score();
    unanswered_.push_back(has_claim ? test.text() : "");
  }
}

void HintCollector::SeeResults(const service::Results& results) {
  const std::lock_guard lock(mutex_);
  for (const v1::CaseResult& result : results) {
    std::string text = std::move(unanswered_.front());
    unanswered_.pop_front();
    const lab::Sighting sighting = SightingOf(0, result);
    Shelf& shelf = result.verdict() == v1::VERDICT_ACCEPTED ? passed_ : failed_;
    if (sighting.kind == lab::Sighting::Kind::kUnknown || shelf.cases.size() == kMostKeptCases ||
        shelf.bytes > kMostKeptBytes) {
      continue;
    }
    shelf.bytes += text.size();
    shelf.cases.push_back({std::move(text), sighting});
  }
}

Mistakes HintCollector::Conclude() const {
  lab::Evidence evidence(rules_);
  std::vector<lab::Sighting> sightings;
  // The passed cases are read only if the failed ones leave a suspect.
  for (const Shelf* shelf : {&failed_, &passed_}) {
    for (const auto& [text, sighting] : shelf->cases) {
      if (std::optional<lab::Draft> draft = LegalDraft(text, rules_)) {
        sightings.push_back({evidence.Add(*std::move(draft)), sighting.kind, sighting.score});
      }
    }
    if (evidence.Explain(sightings).empty()) return {};
  }
  return evidence.Suggest(sightings);
}

ClassHints::ClassHints(const std::vector<Chunk>& tests, Rules rules) : evidence_(rules) {
  for (const Chunk& chunk : tests) {
    for (const v1::Case& test : chunk.cases) {
      std::optional<lab::Draft> draft = LegalDraft(test.text(), rules);
      indices_.push_back(draft ? std::optional(evidence_.Add(*std::move(draft))) : std::nullopt);
    }
  }
}

Mistakes ClassHints::Conclude(const service::Results& results) {
  std::vector<lab::Sighting> sightings;
  for (int i = 0; i < results.size(); ++i) {
    if (const auto index = indices_.at(i)) sightings.push_back(SightingOf(*index, results[i]));
  }
  return evidence_.Suggest(sightings);
}

}  // namespace blizzard::client
