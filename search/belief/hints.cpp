#include "search/belief/hints.h"

#include <numeric>
#include <utility>

namespace ludex::belief {
namespace {

template <class Visit>
void for_each_feature(Term term, const TermStore& terms, Term& before, const Visit& visit) {
  const Term symbol = terms.functor(term);
  visit(std::pair(no_term, symbol));
  if (before != no_term) visit(std::pair(before, symbol));
  before = symbol;
  for (const Term argument : terms.arguments(term)) for_each_feature(argument, terms, before, visit);
}

double total_weight(const Choices& choices) {
  if (choices.weights.empty()) return static_cast<double>(choices.moves.size());
  return std::accumulate(choices.weights.begin(), choices.weights.end(), 0.0);
}

}  // namespace

Hints::Hints(const TermStore& terms, std::span<const Term> percepts)
    : terms_(terms), percepts_(percepts.begin(), percepts.end()) {
  for (const Term percept : percepts) {
    mention(percept);
    Term before = no_term;
    for_each_feature(percept, terms_, before, [&](auto feature) { features_.insert(feature); });
  }
}

void Hints::mention(Term term) {
  if (!mentioned_.insert(term).second) return;
  for (const Term argument : terms_.arguments(term)) mention(argument);
}

Hints::Likeness Hints::likeness_of(Term term) {
  // A longer move may share as many features as the one that is mentioned whole.
  constexpr std::size_t whole = 1000;
  const auto [known, is_new] = likenesses_.try_emplace(term);
  Likeness& likeness = known->second;
  if (!is_new) return likeness;
  Term before = no_term;
  for_each_feature(term, terms_, before, [&](auto feature) {
    ++(features_.contains(feature) ? likeness.shared : likeness.foreign);
  });
  if (mentions(term)) likeness.shared += whole;
  return likeness;
}

double Hints::narrow(const Choices& all, Choices& likeliest) {
  if (all.moves.size() == 1 || percepts_.empty()) {
    likeliest = all;
    return 1;
  }
  std::size_t most = 0;
  for (std::size_t index = 0; index < all.moves.size(); ++index) {
    const std::size_t shared = likeness_of(all.moves[index]).shared;
    if (shared < most) continue;
    if (std::exchange(most, shared) < shared || index == 0) {
      likeliest.moves.clear();
      likeliest.weights.clear();
    }
    likeliest.moves.push_back(all.moves[index]);
    if (!all.weights.empty()) likeliest.weights.push_back(all.weights[index]);
  }
  return total_weight(likeliest) / total_weight(all);
}

std::size_t Hints::distance_to(std::span<const Term> others) {
  constexpr std::size_t for_a_missing_one = 2;
  std::size_t distance = for_a_missing_one * percepts_.size();
  for (const Term percept : others) {
    if (std::ranges::count(percepts_, percept) > 0) {
      distance -= for_a_missing_one;
    } else {
      distance += 1 + likeness_of(percept).foreign;
    }
  }
  return distance;
}

}  // namespace ludex::belief
