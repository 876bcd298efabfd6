#include "engine/lab/mutants.h"

#include <bit>
#include <iterator>

namespace blizzard::lab {
namespace {

void Crash(Game& game) { game.crashed = true; }

// Mutations in a strike.

void MissAll(Game& game) { game.targets.clear(); }
void MissFarthest(Game& game) { game.targets.pop_back(); }
void MissNearest(Game& game) { game.targets.erase(game.targets.begin()); }
void ReachFarther(Game& game) { game.Aim({game.spell.direction, game.spell.distance + 1}); }

template <int Offset>
void ShiftFarthest(Game& game) {
  game.targets.back() += Offset;
}

void HitOneMore(Game& game) { game.targets.push_back(game.targets.back() + 1); }

void MissLastMarble(Game& game) { std::erase(game.targets, std::ssize(game.line) - 1); }

// Mutations in a close-up or a transform, which both plan the next line.

void Keep(Game& game) { game.next = game.line; }

// Cuts the line to what will fit, so that its end is the end on the board.
Line& Fitted(Game& game) {
  game.next.resize(std::min<size_t>(game.next.size(), Capacity(game.size)));
  return game.next;
}

template <int Count>
void LoseLast(Game& game) {
  if (std::ssize(Fitted(game)) >= Count) game.next.resize(game.next.size() - Count);
}

template <int Count>
void LoseFirst(Game& game) {
  if (std::ssize(game.next) >= Count) game.next.erase(game.next.begin(), game.next.begin() + Count);
}

template <int Count>
void RepeatLast(Game& game) {
  if (std::ssize(game.next) < Count) return;
  for (int i = 0; i < Count && std::ssize(game.next) < Capacity(game.size); ++i)
    game.next.push_back(game.next[game.next.size() - Count]);
}

// The place in the closed-up line of the marble after the first gap, or the end.
Line::iterator AfterGap(Game& game) {
  return game.next.begin() + (std::ranges::find(game.line, 0) - game.line.begin());
}

void LoseAfterGap(Game& game) {
  if (AfterGap(game) != game.next.end()) game.next.erase(AfterGap(game));
}

void LeaveGap(Game& game) {
  if (AfterGap(game) != game.next.end()) game.next.insert(AfterGap(game), 0);
}

void LeaveLastBehind(Game& game) {
  const bool moves = !game.next.empty() && AfterGap(game) != game.next.end();
  if (moves) game.next.insert(game.next.end() - 1, 0);
}

template <int Change>
void MiscountFirst(Game& game) {
  if (!game.next.empty()) game.next.front() += Change;
}

template <int Change>
void MiscountLast(Game& game) {
  if (!Fitted(game).empty()) game.next[game.next.size() - 2] += Change;
}

void SwapLastPair(Game& game) {
  if (!Fitted(game).empty()) std::swap(game.next.back(), game.next[game.next.size() - 2]);
}

void KeepOneOld(Game& game) {
  if (game.next.size() < game.line.size()) game.next.push_back(game.line[game.next.size()]);
}

void GainOne(Game& game) { game.next.push_back(1); }

// Mutations in an explosion.

// Only where there is an exploding run in hand.
template <void (*Change)(Game&, MarbleRun&)>
void OnRun(Game& game) {
  if (game.blast < std::ssize(game.blasts)) Change(game, game.blasts[game.blast]);
}

void Spare(Game& /*game*/, MarbleRun& run) { run.length = 0; }
void SpareOne(Game& /*game*/, MarbleRun& run) { --run.length; }
void TakeNext(Game& /*game*/, MarbleRun& run) { ++run.length; }
void LosePrevious(Game& game, MarbleRun& run) { game.Remove(run.first - 1); }
void LoseNext(Game& game, MarbleRun& run) { game.Remove(run.end()); }
void Unscore(Game& game, MarbleRun& run) { game.score -= run.marble * run.length; }
void StopChain(Game& game, MarbleRun& /*run*/) { game.last_wave = true; }

template <int Marbles>
void Misscore(Game& game, MarbleRun& run) {
  game.score += Marbles * run.marble;
}

void LeaveSurvivor(Game& game, MarbleRun& run) {
  --run.length;
  game.score += run.marble;
}

void LoseEnd(Game& game, MarbleRun& /*run*/) {
  if (game.runs.back().length < kExplodingRun) game.Remove(game.runs.back().end() - 1);
}

void ExplodeIfThree(Game& game, int index) {
  if (index >= 0 && index < std::ssize(game.runs) && game.runs[index].length == 3)
    game.blasts.push_back(game.runs[index]);
}

void FirstThree(Game& game) { ExplodeIfThree(game, 0); }
void LastThree(Game& game) { ExplodeIfThree(game, static_cast<int>(game.runs.size()) - 1); }
void NextThree(Game& game, MarbleRun& run) { ExplodeIfThree(game, run.index + 1); }

constexpr bool kHeldOut = true;

constexpr auto kMutations = std::to_array<Mutation>({
    {Phase::kStrike, "crashes", Crash},
    {Phase::kStrike, "is dropped", MissAll},
    {Phase::kStrike, "misses the farthest cell", MissFarthest},
    {Phase::kStrike, "misses the nearest cell", MissNearest, kHeldOut},
    {Phase::kStrike, "misses the last marble", MissLastMarble},
    {Phase::kStrike, "reaches one farther", ReachFarther},
    {Phase::kStrike, "ends one marble inward", ShiftFarthest<-1>},
    {Phase::kStrike, "ends one marble outward", ShiftFarthest<1>},
    {Phase::kStrike, "hits one more marble", HitOneMore, kHeldOut},
    {Phase::kStrike, "is scored by the other rules", ScoreByOtherRules},

    {Phase::kCloseUp, "crashes", Crash},
    {Phase::kCloseUp, "is dropped", Keep},
    {Phase::kCloseUp, "loses the last marble", LoseLast<1>},
    {Phase::kCloseUp, "loses the last two marbles", LoseLast<2>, kHeldOut},
    {Phase::kCloseUp, "loses the first marble", LoseFirst<1>},
    {Phase::kCloseUp, "loses the marble after a gap", LoseAfterGap},
    {Phase::kCloseUp, "repeats the last marble", RepeatLast<1>},
    {Phase::kCloseUp, "leaves the first gap", LeaveGap, kHeldOut},
    {Phase::kCloseUp, "leaves the last marble behind", LeaveLastBehind},

    {Phase::kExplode, "crashes", Crash},
    {Phase::kExplode, "is dropped", OnRun<Spare>},
    {Phase::kExplode, "spares one marble", OnRun<SpareOne>, kHeldOut},
    {Phase::kExplode, "leaves one marble that it scores", OnRun<LeaveSurvivor>},
    {Phase::kExplode, "takes the next marble too", OnRun<TakeNext>, kHeldOut},
    {Phase::kExplode, "loses the next marble", OnRun<LoseNext>},
    {Phase::kExplode, "loses the marble before", OnRun<LosePrevious>},
    {Phase::kExplode, "loses the last marble", OnRun<LoseEnd>},
    {Phase::kExplode, "scores nothing", OnRun<Unscore>, kHeldOut},
    {Phase::kExplode, "scores one marble less", OnRun<Misscore<-1>>},
    {Phase::kExplode, "scores one marble more", OnRun<Misscore<1>>, kHeldOut},
    {Phase::kExplode, "ends the chain reaction", OnRun<StopChain>},
    {Phase::kExplode, "takes a first run of three", FirstThree},
    {Phase::kExplode, "takes a last run of three", LastThree},
    {Phase::kExplode, "takes the next run of three", OnRun<NextThree>},

    {Phase::kTransform, "crashes", Crash},
    {Phase::kTransform, "is dropped", Keep, kHeldOut},
    {Phase::kTransform, "loses the last marble", LoseLast<1>},
    {Phase::kTransform, "loses the last pair", LoseLast<2>, kHeldOut},
    {Phase::kTransform, "forgets the last run", DropLastGroup},
    {Phase::kTransform, "loses the first pair", LoseFirst<2>},
    {Phase::kTransform, "repeats the last pair", RepeatLast<2>},
    {Phase::kTransform, "counts the first run one long", MiscountFirst<1>},
    {Phase::kTransform, "counts the first run one short", MiscountFirst<-1>, kHeldOut},
    {Phase::kTransform, "counts the last run one long", MiscountLast<1>},
    {Phase::kTransform, "counts the last run one short", MiscountLast<-1>},
    {Phase::kTransform, "swaps the last pair", SwapLastPair},
    {Phase::kTransform, "keeps one old marble", KeepOneOld},
    {Phase::kTransform, "adds a marble", GainOne},
    {Phase::kTransform, "keeps one marble too many", WithRoom<1>},
    {Phase::kTransform, "keeps one pair too many", WithRoom<2>},
});

constexpr Conditions kSharpest = when::kFull | when::kOneShort | when::kTwoShort |
                                 when::kToTheEdge | when::kFirstExplodes | when::kLastExplodes |
                                 when::kNeighbourBefore;

}  // namespace

Flaw Mutation::When(Conditions conditions) const {
  const auto in = [this](Phase each) { return each == phase ? edit : nullptr; };
  return {in(Phase::kStrike), in(Phase::kCloseUp), in(Phase::kExplode), in(Phase::kTransform),
          conditions};
}

std::vector<Mutant> Mutants() {
  std::vector<Mutant> mutants;
  for (const Mutation& mutation : kMutations) {
    mutants.push_back({&mutation, mutation.When(0)});
    for (const Conditions each : SinglesAndPairsIn(mutation.phase)) {
      if (std::has_single_bit(each) || (each & kSharpest) != 0)
        mutants.push_back({&mutation, mutation.When(each)});
    }
  }
  return mutants;
}

}  // namespace blizzard::lab
