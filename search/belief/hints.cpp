#include "search/belief/hints.h"

#include "search/odds.h"

namespace ludex::belief {

namespace {

// The share of the draws that follow the hint.
constexpr double trust = 0.85;

double correction_for(bool follows_the_hint, double hinted_share) {
  return 1 / (1 - trust + (follows_the_hint ? trust / hinted_share : 0));
}

}  // namespace

void Hints::add(const Observation& observation) {
  add(observation.percepts);
  add({&observation.own_move, 1});
}

void Hints::add(std::span<const Term> terms) {
  const std::size_t before = mentioned_.size();
  for (const Term term : terms) {
    if (term != no_move) note(term);
  }
  if (mentioned_.size() != before) affinities_.clear();
}

void Hints::note(Term term) {
  if (!mentioned_.insert(term).second) return;
  for (const Term argument : terms_.arguments(term)) note(argument);
}

std::size_t Hints::affinity(Term term) {
  if (term == no_move) return 0;
  if (const auto known = affinities_.find(term); known != affinities_.end()) return known->second;
  std::size_t count = mentioned_.count(term);
  for (const Term argument : terms_.arguments(term)) count += affinity(argument);
  return affinities_[term] = count;
}

double Hints::weigh(const Choices& choices, Lean lean) {
  odds_.resize(choices.moves.size());
  std::ranges::transform(choices.moves, odds_.begin(),
                         [&](Move move) { return static_cast<double>(affinity(move)); });
  const double favoured = lean == Lean::to_most_mentioned ? std::ranges::max(odds_) : std::ranges::min(odds_);
  double all = 0;
  double hinted = 0;
  for (std::size_t index = 0; index < odds_.size(); ++index) {
    const double weight = choices.weights.empty() ? 1 : choices.weights[index];
    odds_[index] = odds_[index] == favoured ? weight : 0;
    all += weight;
    hinted += odds_[index];
  }
  return hinted / all;
}

Hints::Draw Hints::draw(const Choices& choices, Lean lean, Random& random) {
  if (choices.moves.size() == 1) return {0, 1};
  const double hinted_share = weigh(choices, lean);
  const std::size_t index =
      random.fraction() < trust ? pick_by_odds(odds_, random.fraction()) : choices.draw(random);
  return {index, correction_for(odds_[index] > 0, hinted_share)};
}

double Hints::correction(const Choices& choices, Lean lean, std::size_t index) {
  const double hinted_share = weigh(choices, lean);
  return correction_for(odds_[index] > 0, hinted_share);
}

Hints::Share Hints::draw_most_mentioned(const Choices& choices, Random& random) {
  if (choices.moves.size() == 1) return {0, 1};
  const double hinted_share = weigh(choices, Lean::to_most_mentioned);
  return {pick_by_odds(odds_, random.fraction()), hinted_share};
}

bool Hints::is_most_mentioned(const Choices& choices, std::size_t index) {
  const std::size_t own = affinity(choices.moves[index]);
  return std::ranges::all_of(choices.moves, [&](Move move) { return affinity(move) <= own; });
}

}  // namespace ludex::belief
