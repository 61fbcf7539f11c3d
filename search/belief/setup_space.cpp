#include "search/belief/setup_space.h"

#include <cmath>

namespace ludex::belief {
namespace {

// That of drawing what the bag lost, in some one order.
double log_probability_of_draws(prior::Counts bag, const prior::Counts& left) {
  double sum = 0;
  int size = prior::size_of(bag);
  for (std::size_t item = 0; item < bag.size(); ++item) {
    for (; bag[item] > left[item]; --bag[item]) sum += std::log(static_cast<double>(bag[item]) / size--);
  }
  return sum;
}

}  // namespace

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

std::vector<Role> SetupSpace::owners() const {
  std::vector<Role> roles;
  for (const prior::ListSampler& sampler : samplers_) roles.push_back(sampler.space().role());
  return roles;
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

SetupSpace::Neighbour SetupSpace::with_list(const Lists& lists, std::size_t index, prior::Counts list) {
  prior::ListModel& model = samplers_[index].model();
  const double log_odds = model.log_odds(list) - model.log_odds(lists[index]);
  Lists changed = lists;
  changed[index] = std::move(list);
  return {std::make_shared<const Lists>(std::move(changed)), log_odds};
}

SetupSpace::Neighbour SetupSpace::neighbour(const Lists& lists) {
  const std::size_t index = random_.below(lists.size());
  std::optional<prior::Counts> list = samplers_[index].space().neighbour(lists[index], random_);
  return list ? with_list(lists, index, std::move(*list)) : Neighbour{};
}

SetupSpace::Neighbour SetupSpace::substitute(const Lists& lists, Term& item) {
  const std::size_t index = random_.below(lists.size());
  prior::ListSpace& space = samplers_[index].space();
  const auto from = static_cast<std::size_t>(std::ranges::find(space.items(), item) - space.items().begin());
  const std::size_t to = random_.below(space.items().size());
  if (from == space.items().size() || from == to) return {};
  prior::Counts list = lists[index];
  --list[from];
  ++list[to];
  item = space.items()[to];
  return space.allows(list) ? with_list(lists, index, std::move(list)) : Neighbour{};
}

ListsPointer SetupSpace::redraw(const HistoryPoint& now) {
  Lists lists = *now.lists;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    const prior::Counts left = samplers_[index].space().counts_in(now.state);
    prior::Counts taken(left.size());
    std::ranges::transform(lists[index], left, taken.begin(), std::minus());
    if (std::ranges::min(taken) < 0 || prior::size_of(left) == 0) continue;
    std::optional<prior::Counts> list = samplers_[index].draw_given(taken, lists[index], random_);
    if (list && prior::size_of(*list) > prior::size_of(taken)) lists[index] = std::move(*list);
  }
  return lists == *now.lists ? nullptr : std::make_shared<const Lists>(std::move(lists));
}

bool SetupSpace::rebase(HistoryPoint& point, const ListsPointer& lists) const {
  if (point.lists == lists) return true;
  std::vector<Term> facts;
  point.state.view().for_each_fact([&](Term fact) { facts.push_back(fact); });
  for (std::size_t index = 0; index < lists->size(); ++index) {
    const prior::ListSpace& space = samplers_[index].space();
    const prior::Counts& from = (*point.lists)[index];
    const prior::Counts& to = (*lists)[index];
    if (!space.shift(facts, from, to)) return false;
    prior::Counts left = space.counts_in(point.state);
    point.log_likelihood -= log_probability_of_draws(from, left);
    for (std::size_t item = 0; item < left.size(); ++item) left[item] += to[item] - from[item];
    if (std::ranges::min(left) < 0) return false;
    point.log_likelihood += log_probability_of_draws(to, left);
  }
  point.state = State(std::move(facts), vocabulary_);
  point.lists = lists;
  return true;
}

bool SetupSpace::have_equal_bags(const State& one, const State& other) const {
  return std::ranges::all_of(samplers_, [&](const prior::ListSampler& sampler) {
    return sampler.space().counts_in(one) == sampler.space().counts_in(other);
  });
}

}  // namespace ludex::belief
