#include "ui/scene/grid/square_names.h"

#include <set>

#include "ui/scene/grid/axis.h"

namespace ludex::scene {

SquareNames::SquareNames(const std::vector<Sample>& samples, TermStore& terms) {
  constexpr std::size_t fewest = 3;
  std::set<Term> facts;
  for (const Sample& sample : samples)
    sample.state.view().for_each_fact([&](Term fact) { facts.insert(fact); });
  std::set<Term> letters;
  std::set<Term> numbers;
  for (const Term fact : facts) {
    for (const Term leaf : leaves_of(fact, terms)) {
      const std::string text = terms.text(leaf);
      const bool starts_with_a_letter = text[0] >= 'a' && text[0] <= 'z';
      if (!starts_with_a_letter || text.size() < 2 || text.find_first_not_of("0123456789", 1) != text.npos)
        continue;
      const std::array parts = {terms.symbol(text.substr(0, 1)), terms.symbol(text.substr(1))};
      letters.insert(parts[0]);
      numbers.insert(parts[1]);
      parts_[leaf] = terms.compound(leaf, parts);
    }
  }
  if (letters.size() < fewest || numbers.size() < fewest) parts_.clear();
}

Term SquareNames::spread(Term term, TermStore& terms) const {
  if (parts_.empty() || term == no_move || terms.arguments(term).empty()) return term;
  std::vector<Term> arguments;
  for (const Term argument : terms.arguments(term)) {
    const auto found = parts_.find(argument);
    arguments.push_back(found != parts_.end() ? found->second : spread(argument, terms));
  }
  return terms.compound(terms.functor(term), arguments);
}

void SquareNames::spread(Sample& sample, TermStore& terms) const {
  const auto spread_all = [&](std::vector<Term> some) {
    for (Term& term : some) term = spread(term, terms);
    return some;
  };
  sample.state = State(spread_all(sample.state.facts()));
  sample.moves = spread_all(sample.moves);
  for (Choices& choices : sample.position.choices) choices.moves = spread_all(choices.moves);
}

}  // namespace ludex::scene
