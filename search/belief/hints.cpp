#include "search/belief/hints.h"

#include "search/odds.h"

namespace ludex::belief {

namespace {

// The share of the draws that follow the hint.
constexpr double trust = 0.85;
constexpr double correction_against_the_hint = 1 / (1 - trust);

}  // namespace

void Hints::add(const Sighting& sighting) {
  for (const Term percept : sighting.percepts) note(percept);
  if (sighting.own_move != no_move) note(sighting.own_move);
  affinities_.clear();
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
  return 1 / (1 - trust + trust * all / hinted);
}

Hints::Draw Hints::draw(const Choices& choices, Lean lean, Random& random) {
  if (choices.moves.size() == 1) return {0, 1};
  const double with_the_hint = weigh(choices, lean);
  const std::size_t index =
      random.fraction() < trust ? pick_by_odds(odds_, random.fraction()) : choices.draw(random);
  return {index, odds_[index] > 0 ? with_the_hint : correction_against_the_hint};
}

double Hints::correction(const Choices& choices, Lean lean, std::size_t index) {
  const double with_the_hint = weigh(choices, lean);
  return odds_[index] > 0 ? with_the_hint : correction_against_the_hint;
}

}  // namespace ludex::belief
