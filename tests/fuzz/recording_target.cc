// A traced program can print anything as its recording.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/lab/watch/divergence.h"
#include "tests/fuzz/targets.h"

namespace blizzard::fuzz {
namespace {

std::string ListText(const lab::Line& line) {
  std::string text = "[";
  for (const int marble : line) text += std::to_string(marble) + ' ';
  return text + ']';
}

// Random text would never hold the right marbles, so each byte stands for an event that may.
std::string Spelt(std::string_view bytes, const std::vector<lab::Milestone>& milestones) {
  std::string text;
  size_t reached = 0;
  for (const unsigned char byte : bytes) {
    const int argument = byte / 8;
    const std::string set = "set " + std::to_string(argument % 3) +
                            (argument % 8 == 7   ? " return "
                             : argument % 2 == 0 ? " a "
                                                 : " b ");
    lab::Line line = milestones[reached].cells;
    switch (byte % 8) {
      case 0:
        text += "call f" + std::to_string(argument % 6) + " a.c\n";
        break;
      case 1:
        text += "return\n";
        break;
      case 2:
        text += "line " + std::to_string(argument) + '\n';
        break;
      case 3:
        text += set + ListText(line) + '\n';
        break;
      case 4:
        text += set + ListText(milestones[reached].marbles) + '\n';
        break;
      case 5:
        reached = (reached + 1) % milestones.size();
        break;
      case 6:
        line.resize(argument, 2);
        text += set + ListText(line) + '\n';
        break;
      default:
        text += "set 0 n" + std::to_string(argument % 2) + ' ' + std::to_string(argument) + '\n';
    }
  }
  return text + "end\n";
}

void FuzzRecording(std::string_view bytes) {
  constexpr size_t kMostEvents = 200;
  lab::Recording::Parse(bytes).EndlessLoop();
  std::vector<lab::WatchedRun> runs;
  for (const lab::EditableCase& draft :
       lab::CompactCases("5 0213323331112233112111 4232 5 023323331113212 2122")) {
    const std::optional<int64_t> printed = bytes.size() % 4 == 0 ? std::nullopt : std::optional(5);
    lab::WatchedRun& run = runs.emplace_back(draft, Rules::kBoj, lab::Recording(), printed);
    run.recording = lab::Recording::Parse(Spelt(bytes.substr(0, kMostEvents), run.milestones));
  }
  const std::optional<lab::Divergence> found = lab::FindDivergence(runs);
  Require(!found || std::ranges::is_sorted(found->sightings, {}, &lab::Divergence::Sighting::step),
          "the sightings are in order");
}

}  // namespace

Targets RecordingTargets() { return {{"recording", FuzzRecording}}; }

}  // namespace blizzard::fuzz
