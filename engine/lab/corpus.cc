#include <sstream>
#include <string>

#include "engine/lab/boundary_search.h"

namespace blizzard::lab {
namespace {

// A line for each case: N; a 0 for the shark and then the marbles in spiral order; and each
// spell's direction and distance.
constexpr const char* kCorpusText =
#include "engine/lab/corpus.inc"
    ;

}  // namespace

std::vector<EditableCase> Corpus() {
  std::vector<EditableCase> cases;
  std::istringstream text(kCorpusText);
  int size = 0;
  for (std::string marbles, spells; text >> size >> marbles >> spells;) {
    EditableCase& draft = cases.emplace_back(EditableCase{size});
    for (const char marble : marbles.substr(1)) draft.line.push_back(marble - '0');
    for (size_t i = 0; i + 1 < spells.size(); i += 2)
      draft.spells.push_back({static_cast<Direction>(spells[i] - '0'), spells[i + 1] - '0'});
  }
  return cases;
}

}  // namespace blizzard::lab
