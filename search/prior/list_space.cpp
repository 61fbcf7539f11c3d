#include "search/prior/list_space.h"

#include <fmt/format.h>

#include <set>
#include <unordered_map>
#include <utility>

namespace ludex::prior {
namespace {

template <class Items>
std::size_t index_of(const Items& items, const typename Items::value_type& item) {
  return static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
}

std::unordered_map<Term, std::size_t> numbers_of(const std::vector<Term>& items) {
  std::unordered_map<Term, std::size_t> numbers;
  for (const Term item : items) numbers.emplace(item, numbers.size());
  return numbers;
}

int any_count(const std::map<int, Term>& facts, Random& random) {
  return std::next(facts.begin(), static_cast<std::ptrdiff_t>(random.below(facts.size())))->first;
}

}  // namespace

std::vector<Term> items_of(const GameTraits& game) {
  std::set<Term> found;
  for (const Term fact : game.setup_facts) found.insert(game.terms->arguments(fact)[1]);
  std::vector<Term> items(found.begin(), found.end());
  game.terms->sort(items);
  return items;
}

std::vector<Role> roles_with_lists(const GameTraits& game) {
  std::set<Role> roles;
  for (const Term fact : game.setup_facts) roles.insert(index_of(game.roles, game.terms->arguments(fact)[0]));
  roles.erase(game.roles.size());
  return {roles.begin(), roles.end()};
}

Counts counts_of(const GameTraits& game, const std::vector<Term>& facts) {
  return counts_of_each(game, {&facts, 1}).front();
}

std::vector<Counts> counts_of_each(const GameTraits& game, std::span<const std::vector<Term>> setups) {
  const auto numbers = numbers_of(items_of(game));
  std::vector<Counts> lists;
  for (const std::vector<Term>& facts : setups) {
    Counts& counts = lists.emplace_back(numbers.size());
    for (const Term fact : facts) {
      const std::span<const Term> parts = game.terms->arguments(fact);
      counts[numbers.at(parts[1])] = integer_value(parts[2]);
    }
  }
  return lists;
}

ListSpace::ListSpace(const GameTraits& game, Role role, std::vector<Counts> candidates)
    : game_(game),
      role_(role),
      queries_(std::make_unique<RuleQueries>(game.program)),
      items_(items_of(game)),
      facts_(items_.size()),
      places_(bits_of(game.setup_facts.back()) - bits_of(game.setup_facts.front()) + 1) {
  const auto numbers = numbers_of(items_);
  for (const Term fact : game.setup_facts) {
    const std::span<const Term> parts = game.terms->arguments(fact);
    if (parts[0] != game.roles[role] || !is_integer(parts[2]) || integer_value(parts[2]) < 0) continue;
    const Place place{numbers.at(parts[1]), integer_value(parts[2])};
    places_[bits_of(fact) - bits_of(game.setup_facts.front())] = place;
    facts_[place.item][place.count] = fact;
  }
  std::ranges::move(pool(), std::back_inserter(candidates));
  const auto valid = std::ranges::find_if(candidates, [&](const Counts& list) { return allows(list); });
  if (valid == candidates.end()) {
    throw InputError(
        fmt::format("cannot guess what {} brings: no list that is known, nor one of the rules' pool, is "
                    "within the limits for that role",
                    game.terms->text(game.roles[role])));
  }
  example_ = *valid;
  find_groups();
}

std::vector<Counts> ListSpace::pool() const {
  std::vector<Counts> lists;
  Term name = no_term;
  for (const std::vector<Term>& row : queries_->ask(gdl::keyword::pool)) {
    if (std::exchange(name, row[0]) != row[0]) lists.emplace_back(items_.size());
    const std::size_t item = index_of(items_, row[1]);
    if (item < items_.size() && is_integer(row[2])) lists.back()[item] += integer_value(row[2]);
  }
  return lists;
}

// Two items are of one group if a valid list can trade one for the other. A tight limit may hide that in
// the example, so it is tried in the lists of a short walk too.
void ListSpace::find_groups() {
  constexpr std::size_t steps_per_item = 20;
  constexpr std::size_t lists_to_try = 3;
  std::vector<std::size_t> leaders(items_.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  Random random(1);
  std::vector<Counts> walked = {example_};
  for (std::size_t tried = 0; tried < lists_to_try; ++tried) {
    for (std::size_t pair = 0; pair < items_.size() * items_.size(); ++pair) {
      const std::size_t from = pair / items_.size();
      const std::size_t to = pair % items_.size();
      if (leaders[from] == leaders[to] || walked.back()[from] == 0) continue;
      Counts traded = walked.back();
      --traded[from];
      ++traded[to];
      const auto [old_leader, new_leader] = std::pair(leaders[from], leaders[to]);
      if (allows(traded)) std::ranges::replace(leaders, old_leader, new_leader);
    }
    for (std::size_t step = 0; step < steps_per_item * items_.size() / lists_to_try; ++step) {
      if (std::optional<Counts> next = neighbour(walked.back(), random)) walked.push_back(std::move(*next));
    }
  }
  std::map<std::size_t, std::size_t> numbers;
  for (const std::size_t leader : leaders)
    groups_.of_item.push_back(numbers.try_emplace(leader, numbers.size()).first->second);
  groups_.count = numbers.size();
  has_fixed_totals_ = std::ranges::all_of(
      walked, [&](const Counts& list) { return groups_.totals(list) == groups_.totals(example_); });
}

bool ListSpace::allows(const Counts& list) {
  for (std::size_t item = 0; item < list.size(); ++item) {
    if (!facts_[item].contains(list[item])) return false;
  }
  std::vector<Term> facts = game_.initial_state.facts();
  add_facts(list, facts);
  queries_->set_state(State(std::move(facts)));
  return queries_->ask(gdl::keyword::unmet, {game_.roles[role_]}).empty();
}

// Most limits are on sums, so usually the second item makes up the difference.
std::optional<Counts> ListSpace::neighbour(Counts list, Random& random) {
  const std::size_t first = random.below(list.size());
  const std::size_t second = random.below(list.size());
  const Counts old = list;
  if (first == second) {
    list[first] = any_count(facts_[first], random);
  } else if (random.below(4) == 0) {
    // For limits on sums of prices.
    const auto step = [&] { return 1 + static_cast<int>(random.below(3)); };
    list[first] += step();
    list[second] -= step();
  } else {
    const int both = list[first] + list[second];
    list[first] = static_cast<int>(random.below(both + 1));
    list[second] = both - list[first];
  }
  return list != old && allows(list) ? std::optional(std::move(list)) : std::nullopt;
}

void ListSpace::add_facts(const Counts& list, std::vector<Term>& facts) const {
  for (std::size_t item = 0; item < list.size(); ++item) facts.push_back(facts_[item].at(list[item]));
}

Counts ListSpace::counts_in(const State& state) const {
  Counts counts(items_.size());
  state.view().for_each_fact([&](Term fact) {
    if (const std::optional<Place> place = place_of(fact)) counts[place->item] = place->count;
  });
  return counts;
}

bool ListSpace::shift(std::vector<Term>& facts, const Counts& from, const Counts& to) const {
  for (Term& fact : facts) {
    const std::optional<Place> place = place_of(fact);
    if (!place || to[place->item] == from[place->item]) continue;
    const auto [item, count] = *place;
    const auto shifted = facts_[item].find(count + to[item] - from[item]);
    if (shifted == facts_[item].end()) return false;
    fact = shifted->second;
  }
  return true;
}

}  // namespace ludex::prior
