#include "search/regret/strategy.h"

#include <absl/container/node_hash_map.h>

#include "base/assert.h"

namespace ludex::regret {
namespace {

void normalise(std::vector<double>& amounts) {
  double total = 0;
  for (double& amount : amounts) {
    amount = std::max(amount, 0.0);
    total += amount;
  }
  for (double& amount : amounts)
    amount = total > 0 ? amount / total : 1 / static_cast<double>(amounts.size());
}

std::vector<double> in_proportion(std::vector<double> amounts) {
  normalise(amounts);
  return amounts;
}

}  // namespace

InformationState initial_information_state(const GameTraits& game, Role role, const State& state) {
  return with_terms(game.hidden_information ? 0 : state.hash(), {&game.roles[role], 1});
}

InformationState information_state_after(const GameTraits& game, Role role, InformationState before,
                                         Move own_move, std::span<const Term> percepts, const State& state) {
  if (!game.hidden_information) return initial_information_state(game, role, state);
  return after_step(before, own_move, percepts);
}

void InformationSet::count_visit(std::size_t move, int goal, std::size_t steps) {
  LUDEX_ASSERT(steps > 0);
  // The first guess counts as one more visit.
  baseline += (goal - baseline) / static_cast<double>(++visits + 1);
  lowest_goal = std::min(lowest_goal, goal);
  highest_goal = std::max(highest_goal, goal);
  std::uint16_t& fewest = fewest_steps[move];
  fewest = static_cast<std::uint16_t>(std::min<std::size_t>(steps, fewest > 0 ? fewest : UINT16_MAX));
}

void InformationSet::current(std::vector<double>& odds) const {
  odds = regrets;
  if (is_decided()) std::ranges::fill(odds, 0);
  normalise(odds);
}

std::vector<double> InformationSet::average() const { return in_proportion(strategy_sum); }

bool InformationSet::is_decided() const {
  return lowest_goal == highest_goal && lowest_goal > 0 && std::ranges::min(fewest_steps) > 0;
}

std::vector<double> InformationSet::quickest() const {
  const std::uint16_t fewest = std::ranges::min(fewest_steps);
  std::vector<double> odds;
  for (const std::uint16_t steps : fewest_steps) odds.push_back(steps == fewest ? 1 : 0);
  return in_proportion(std::move(odds));
}

struct Strategy::Table {
  absl::node_hash_map<InformationState, InformationSet> sets;
};

Strategy::Strategy(std::size_t most_bytes) : table_(std::make_unique<Table>()), bytes_left_(most_bytes) {}

Strategy::~Strategy() = default;

std::size_t Strategy::size() const { return table_->sets.size(); }

const InformationSet* Strategy::find(InformationState known, std::span<const Move> legal) const {
  const auto found = table_->sets.find(with_terms(known, legal));
  return found == table_->sets.end() ? nullptr : &found->second;
}

InformationSet* Strategy::enter(InformationState known, std::span<const Move> legal) {
  constexpr std::size_t bytes_per_set = 208;
  const InformationState key = with_terms(known, legal);
  if (const auto found = table_->sets.find(key); found != table_->sets.end()) return &found->second;
  const std::size_t bytes = bytes_per_set + (2 * sizeof(double) + sizeof(std::uint16_t)) * legal.size();
  if (bytes > bytes_left_) return nullptr;
  bytes_left_ -= bytes;
  return &table_->sets.try_emplace(key, legal.size()).first->second;
}

std::vector<double> Strategy::average(InformationState known, std::span<const Move> legal) const {
  const InformationSet* set = find(known, legal);
  return set != nullptr ? set->average() : in_proportion(std::vector<double>(legal.size()));
}

}  // namespace ludex::regret
