#include "service/input/pairing.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "proto/files/file_role.h"

namespace blizzard::service {
namespace {

// A key that more inputs than this share is too vague to pair by.
constexpr size_t kMaxLooseInputs = 16;
constexpr size_t kMaxExactInputs = 64;

enum class Match : uint8_t { kExact, kLoose };

std::string KeyOf(const Candidate& found, Match match) {
  const FileRole role = RoleOfFile(found.file.name);
  const std::string& folder = found.file.folder->canonical_path;
  return match == Match::kExact ? folder + std::string(role.stem) + '/' + role.key
                                : KeyOfFolder(folder) + WithoutPadding(role.key);
}

// The digits and punctuation of a name, which tell "input1" from "input (1)" and "input01".
std::string ShapeOf(const Candidate& found) {
  std::string shape(RoleOfFile(found.file.name).stem);
  std::erase_if(shape, [](uint8_t byte) { return byte >= 0x80 || absl::ascii_isalpha(byte); });
  return shape;
}

// Narrows `inputs` to the one that best matches `answer`, or to none if there is a tie.
void KeepClosest(const Candidates& found, const std::vector<bool>& answered,
                 const Candidate& answer, std::vector<uint32_t>& inputs) {
  if (inputs.size() < 2) return;
  const auto prefer = [&inputs](const auto& suits) {
    if (std::ranges::any_of(inputs, suits)) std::erase_if(inputs, std::not_fn(suits));
  };
  prefer([&](uint32_t input) { return !answered[input]; });
  prefer([&](uint32_t input) { return ShapeOf(found[input]) == ShapeOf(answer); });
  prefer([&](uint32_t i) {
    return found[i].file.folder->canonical_path == answer.file.folder->canonical_path;
  });
  const std::string first = found[inputs.front()].file.canonical_path();
  if (std::ranges::any_of(inputs,
                          [&](uint32_t i) { return found[i].file.canonical_path() != first; })) {
    inputs.clear();
  }
}

// An index of the inputs by key, with eight bytes for each.
class Inputs {
 public:
  Inputs(const Candidates& found, Match match) : found_(found), match_(match) {
    for (uint32_t i = 0; i < found.size(); ++i) {
      if (found[i].role == TestRole::kInput && found[i].file.path() != kStandardInput) {
        entries_.emplace_back(Hash(KeyOf(found[i], match)), i);
      }
    }
    std::ranges::sort(entries_);
  }

  std::vector<uint32_t> For(const Candidate& answer) const {
    const std::string key = KeyOf(answer, match_);
    const auto hits = std::ranges::equal_range(entries_, Hash(key), {}, &Entry::first);
    std::vector<uint32_t> inputs;
    if (hits.size() > (match_ == Match::kLoose ? kMaxLooseInputs : kMaxExactInputs)) return inputs;
    for (const auto& [hash, input] : hits) {
      if (KeyOf(found_[input], match_) == key) inputs.push_back(input);
    }
    return inputs;
  }

 private:
  using Entry = std::pair<uint32_t, uint32_t>;  // The key's hash, and the input's index.

  static uint32_t Hash(const std::string& key) { return std::hash<std::string>()(key); }

  const Candidates& found_;
  const Match match_;
  std::vector<Entry> entries_;
};

}  // namespace

std::deque<Pair> PairUp(const Candidates& found) {
  std::deque<Pair> pairs;
  std::vector<bool> answered(found.size());  // By a file of the same stem.
  std::vector<uint32_t> left;
  for (uint32_t i = 0; i < found.size(); ++i) {
    if (found[i].role == TestRole::kAnswer) left.push_back(i);
  }
  for (const bool certain : {true, false}) {
    for (const Match match : {Match::kExact, Match::kLoose}) {
      if (left.empty()) break;
      const Inputs inputs(found, match);
      std::erase_if(left, [&](uint32_t answer) {
        std::vector<uint32_t> matches = inputs.For(found[answer]);
        std::erase_if(matches, [&](uint32_t input) { return found[input].certain != certain; });
        if (match == Match::kLoose) KeepClosest(found, answered, found[answer], matches);
        for (const uint32_t input : matches) {
          pairs.push_back({input, answer});
          if (match == Match::kExact) answered[input] = true;
        }
        return !matches.empty();
      });
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace blizzard::service
