#include "engine/lab/watch/recording.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include <map>
#include <span>
#include <utility>

namespace blizzard::lab {
namespace {

constexpr size_t kMaxNameBytes = 100;
constexpr size_t kMaxVariables = 50'000;
constexpr size_t kMaxLayers = 4;
constexpr size_t kMaxItems = 300;
constexpr size_t kMaxDepth = 300;
constexpr size_t kMaxOwnVariables = 300;

std::string_view TakeUpTo(char separator, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

int IntegerIn(std::string_view word) {
  int number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

// A grid of objects has a layer for each of their numbers. Anything else has one layer.
std::vector<Recording::Value> ParseLayers(std::string_view text) {
  using enum Recording::Value::Shape;
  std::vector<Recording::Value> layers(1);
  std::array<size_t, 4> index = {};  // At each depth.
  size_t depth = 0;
  size_t deepest = 0;
  std::vector<std::pair<std::array<size_t, 4>, int>> numbers;
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '[' && depth + 1 < index.size()) {
      index[++depth] = 0;
      deepest = std::max(deepest, depth);
    } else if (text[at] == ']' && depth > 0) {
      ++index[--depth];
    } else if (text[at] != ' ') {
      const size_t end = std::min(text.find_first_of(" []", at + 1), text.size());
      if (const int number = IntegerIn(text.substr(at, end - at));
          number != 0 && std::ranges::max(index) < kMaxItems)
        numbers.emplace_back(index, number);
      ++index[depth];
      at = end - 1;
    }
    ++at;
  }
  for (const auto& [place, number] : numbers) {
    const size_t layer = deepest == 3 ? std::min(place[3], kMaxLayers - 1) : 0;
    const size_t row = deepest > 1 ? place[1] : 0;
    const size_t column = place[std::min<size_t>(deepest, 2)];
    layers.resize(std::max(layers.size(), layer + 1));
    std::vector<std::vector<int>>& rows = layers[layer].rows;
    rows.resize(std::max(rows.size(), row + 1));
    rows[row].resize(std::max(rows[row].size(), column + 1));
    rows[row][column] = number;
  }
  if (deepest == 3) layers.resize(kMaxLayers);
  for (Recording::Value& layer : layers)
    layer.shape = deepest == 0 ? kNumber : deepest == 1 ? kList : kRows;
  return layers;
}

class RecordingParser {
 public:
  void Add(std::string_view line) {
    const std::string_view event = TakeUpTo(' ', line);
    const int now = static_cast<int>(recording_.steps.size());
    if (event == "line") {
      recording_.steps.push_back({stack_.back().call, stack_.back().line = IntegerIn(line)});
    } else if (event == "set") {
      Set(line);
    } else if (event == "call") {
      const std::string_view function = TakeUpTo(' ', line).substr(0, kMaxNameBytes);
      recording_.calls.push_back(
          {std::string(function), std::string(line), stack_.back().call, now});
      stack_.push_back({static_cast<int>(recording_.calls.size()) - 1});
    } else if (event == "return" && stack_.size() > 1) {
      const int call = stack_.back().call;
      recording_.calls[call].ended = now;
      stack_.pop_back();
      recording_.steps.push_back({stack_.back().call, stack_.back().line, call});
    } else if (event == "end") {
      recording_.ended = true;
    }
  }

  bool is_too_deep() const { return stack_.size() > kMaxDepth; }
  Recording Take() { return std::move(recording_); }

 private:
  struct Scope {
    int call = 0;
    int line = 0;
    std::map<std::string, size_t> variables;
  };

  void Set(std::string_view line) {
    const auto depth = static_cast<size_t>(IntegerIn(TakeUpTo(' ', line)));
    std::string name(TakeUpTo(' ', line).substr(0, kMaxNameBytes));
    if (depth >= stack_.size() || recording_.variables.size() > kMaxVariables ||
        stack_[depth].variables.size() > kMaxOwnVariables)
      return;
    Scope& scope = stack_[depth];
    for (int layer = 0; Recording::Value & value : ParseLayers(line)) {
      const std::string own = layer++ == 0 ? name : name + ' ' + std::to_string(layer);
      const auto [known, is_new] = scope.variables.try_emplace(own, recording_.variables.size());
      if (is_new) {
        recording_.calls[scope.call].variables.push_back(static_cast<int>(known->second));
        recording_.variables.push_back(
            {name, recording_.calls[scope.call].function + ' ' + own, scope.call});
      }
      value.step = static_cast<int>(recording_.steps.size()) - 1;
      std::vector<Recording::Value>& values = recording_.variables[known->second].values;
      if (values.empty() || values.back().rows != value.rows) values.push_back(std::move(value));
    }
  }

  Recording recording_;
  std::vector<Scope> stack_ = {{}};
};

}  // namespace

int Recording::Value::At(int row, int column) const {
  const bool inside =
      row >= 0 && row < std::ssize(rows) && column >= 0 && column < std::ssize(rows[row]);
  return inside ? rows[row][column] : 0;
}

Recording Recording::Parse(std::string_view text) {
  // The tracer may have been stopped in the middle of a line.
  text = text.substr(0, text.rfind('\n') + 1);
  RecordingParser parser;
  while (!text.empty() && !parser.is_too_deep()) parser.Add(TakeUpTo('\n', text));
  return parser.Take();
}

Place Recording::PlaceOf(int step) const {
  const Call& call = calls[steps[step].call];
  return {call.function, call.file, steps[step].line};
}

bool Recording::IsWithin(int call, int outer) const {
  while (call > outer) call = calls[call].parent;
  return call == outer;
}

// In the later half of the steps, the outermost call that still runs lines is the one that loops.
std::optional<Place> Recording::EndlessLoop() const {
  constexpr size_t kLeastSteps = 1000;
  if (ended || steps.size() < kLeastSteps) return std::nullopt;
  const auto half = std::span(steps).subspan(steps.size() / 2);
  const Step first =
      std::ranges::min(half, {}, [](const Step& step) { return std::pair(step.call, step.line); });
  const auto is_first = [&first](const Step& step) {
    return step.call == first.call && step.line == first.line;
  };
  // It must be run to the last, and again and again.
  constexpr int kLeastTurns = 10;
  if (std::ranges::count_if(half.subspan(half.size() / 2), is_first) < kLeastTurns)
    return std::nullopt;
  return Place{calls[first.call].function, calls[first.call].file, first.line};
}

}  // namespace blizzard::lab
