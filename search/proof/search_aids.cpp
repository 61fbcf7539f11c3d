#include "search/proof/search_aids.h"

#include "search/game_knowledge.h"

namespace ludex {
namespace {

template <class Knowledge>
const Knowledge& no_knowledge() {
  static const Knowledge none;
  return none;
}

}  // namespace

SearchAids::SearchAids(const Game& game, Wanted wanted)
    : terms_(game.terms()),
      symmetries_(wanted.symmetries ? symmetries_of(game) : no_knowledge<Symmetries>()),
      tactics_(wanted.tactics ? tactics_of(game) : no_knowledge<Tactics>()) {}

void SearchAids::suit_keys_to(const State& root) {
  constexpr std::size_t most_facts_astray = 4;
  const std::vector<Term> facts = symmetries_.size() > 1 ? root.facts() : std::vector<Term>();
  merges_images_ = std::ranges::any_of(symmetries_.all().subspan(1), [&](const Symmetry& symmetry) {
    std::vector<Term> astray;
    std::ranges::set_difference(facts, symmetry.apply(root).facts(), std::back_inserter(astray));
    return astray.size() <= most_facts_astray;
  });
}

}  // namespace ludex
