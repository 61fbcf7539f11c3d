#include "search/belief/setup_space.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace ludex::belief {
namespace {

// Steps of the walk between two draws, for each item.
constexpr std::size_t steps_per_item = 3;

}  // namespace

SetupSpace::SetupSpace(const Game& game, Role own_role, const std::vector<Term>& own_setup, Random& random)
    : terms_(game.terms()), random_(random), latest_(game.initial_state()) {
  std::vector<Term> facts = game.traits().setup_facts;
  if (facts.empty()) return;
  queries_.emplace(game.traits().program);
  terms_.sort(facts);
  for (const Term fact : facts) {
    const std::span<const Term> parts = terms_.arguments(fact);
    if (parts[0] == game.traits().roles[own_role] && !own_setup.empty()) continue;
    if (lists_.empty() || lists_.back().role != parts[0]) lists_.push_back({parts[0], {}});
    std::vector<Item>& items = lists_.back().items;
    if (items.empty() || items.back().name != parts[1]) items.push_back({parts[1], {}});
    items.back().facts.push_back(fact);
  }
  facts = latest_.facts();
  facts.insert(facts.end(), own_setup.begin(), own_setup.end());
  latest_ = State(facts);
  for (const List& list : lists_) add_a_valid_list(list, own_setup);
  constexpr int draws_to_forget_the_start = 10;
  for (int draws = 0; draws < draws_to_forget_the_start; ++draws) draw();
}

std::optional<Term> SetupSpace::fact_for(const Item& item, std::int64_t count) const {
  const auto found = std::ranges::find(item.facts, count, [&](Term fact) { return count_in(fact); });
  return found == item.facts.end() ? std::nullopt : std::optional(*found);
}

bool SetupSpace::is_valid(const State& start, const List& list) {
  if (!queries_) return true;
  queries_->set_state(start);
  return queries_->ask(gdl::keyword::unmet, {list.role}).empty();
}

// The walk has to start somewhere: at a copy of this role's own list, or else at one of the rules' pool.
void SetupSpace::add_a_valid_list(const List& list, const std::vector<Term>& own_setup) {
  std::vector<std::map<Term, std::int64_t>> tries(1);
  for (const Term fact : own_setup) tries[0][terms_.arguments(fact)[1]] = count_in(fact);
  Term name = no_term;
  for (const std::vector<Term>& row : queries_ ? queries_->ask(gdl::keyword::pool) : RuleQueries::Tuples{}) {
    if (std::exchange(name, row[0]) != row[0]) tries.emplace_back();
    if (is_integer(row[2])) tries.back()[row[1]] += integer_value(row[2]);
  }
  for (std::map<Term, std::int64_t>& counts : tries) {
    std::vector<Term> facts = latest_.facts();
    for (const Item& item : list.items)
      facts.push_back(fact_for(item, counts[item.name]).value_or(item.facts.front()));
    State start(std::move(facts));
    if (!is_valid(start, list)) continue;
    latest_ = std::move(start);
    return;
  }
  throw InputError(
      fmt::format("an agent cannot guess what {} brings: neither its own list nor one of the rules' pool is "
                  "within the limits for that role",
                  terms_.text(list.role)));
}

State SetupSpace::draw() {
  for (const List& list : lists_) {
    for (std::size_t step = 0; step < steps_per_item * list.items.size(); ++step) {
      if (std::optional<State> next = neighbour(latest_)) latest_ = std::move(*next);
    }
  }
  return latest_;
}

// One item gets a new count. Most limits are on sums, so usually another item makes up the difference.
std::optional<State> SetupSpace::neighbour(const State& start, Hints* hints) {
  const List& list = lists_[random_.below(lists_.size())];
  const auto any_item = [&]() -> const Item& { return list.items[random_.below(list.items.size())]; };
  const Item* first = &any_item();
  const Item& second = any_item();
  for (const Item& item : list.items) {
    if (hints != nullptr && hints->affinity(item.name) > hints->affinity(first->name)) first = &item;
  }
  std::vector<Term> facts = start.facts();
  const auto place_of = [&](const Item& item) -> Term& {
    return *std::ranges::find_first_of(facts, item.facts);
  };
  Term& first_fact = place_of(*first);
  Term& second_fact = place_of(second);
  if (first == &second) {
    first_fact = first->facts[random_.below(first->facts.size())];
  } else {
    const std::int64_t both = count_in(first_fact) + count_in(second_fact);
    const std::int64_t least = hints != nullptr ? count_in(first_fact) + 1 : count_in(first->facts.front());
    if (both < least) return std::nullopt;
    const auto count = least + static_cast<std::int64_t>(random_.below(both - least + 1));
    const std::optional<Term> new_first = fact_for(*first, count);
    const std::optional<Term> new_second = fact_for(second, both - count);
    if (!new_first || !new_second) return std::nullopt;
    first_fact = *new_first;
    second_fact = *new_second;
  }
  State changed(std::move(facts));
  return is_valid(changed, list) ? std::optional(std::move(changed)) : std::nullopt;
}

}  // namespace ludex::belief
