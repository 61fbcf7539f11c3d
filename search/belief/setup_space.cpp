#include "search/belief/setup_space.h"

#include <cmath>

#include "search/odds.h"

namespace ludex::belief {

SetupSpace::SetupSpace(const Seat& seat, const prior::Prior* prior, Random& random)
    : random_(random),
      vocabulary_(seat.game.traits().vocabulary.get()),
      known_facts_(seat.game.initial_state().facts()) {
  const GameTraits& game = seat.game.traits();
  known_facts_.insert(known_facts_.end(), seat.setup.begin(), seat.setup.end());
  const auto told_of = [&](Role role) {
    std::vector<Term> facts = seat.setup;
    std::erase_if(facts, [&](Term fact) { return game.terms->arguments(fact)[0] != game.roles[role]; });
    return facts;
  };
  for (const Role role : prior::roles_with_lists(game)) {
    if (!told_of(role).empty()) continue;
    std::vector<prior::Counts> examples = {prior::counts_of(game, told_of(seat.role))};
    if (prior != nullptr && !prior->lists.empty()) examples.push_back(prior->lists.front().counts);
    samplers_.emplace_back(prior::ListSpace(game, role, std::move(examples)), prior);
  }
}

ListsPointer SetupSpace::draw() {
  Lists lists;
  for (prior::ListSampler& sampler : samplers_) lists.push_back(sampler.draw(random_));
  return std::make_shared<const Lists>(std::move(lists));
}

State SetupSpace::start_with(const Lists& lists) const {
  std::vector<Term> facts = known_facts_;
  for (std::size_t index = 0; index < lists.size(); ++index)
    samplers_[index].space().add_facts(lists[index], facts);
  return State(std::move(facts), vocabulary_);
}

SetupSpace::Neighbour SetupSpace::neighbour(const Lists& lists, Hints* hints) {
  const std::size_t index = random_.below(lists.size());
  prior::ListSampler& sampler = samplers_[index];
  const std::optional<prior::Counts> list =
      sampler.space().neighbour(lists[index], random_, hints != nullptr ? hinted_item(*hints) : std::nullopt);
  if (!list) return {};
  Lists changed = lists;
  changed[index] = *list;
  return {std::make_shared<const Lists>(std::move(changed)),
          std::exp(sampler.model().log_odds(*list) - sampler.model().log_odds(lists[index]))};
}

std::optional<std::size_t> SetupSpace::hinted_item(Hints& hints) {
  std::vector<double> odds;
  for (const Term item : samplers_.front().space().items())
    odds.push_back(static_cast<double>(hints.affinity(item)));
  const double most = std::ranges::max(odds);
  if (most == 0) return std::nullopt;
  for (double& own : odds) own = own == most ? 1 : 0;
  return pick_by_odds(odds, random_.fraction());
}

}  // namespace ludex::belief
