#include "search/regret/solving_agent.h"

#include <fmt/format.h>

#include "search/regret/kinds.h"
#include "search/regret/strategy.h"

namespace ludex::regret {
namespace {

// A graph has more steps than histories, and solving it takes as long again as listing it.
constexpr double iterations_for_each_history = 2;

}  // namespace

std::unique_ptr<SolvingAgent> SolvingAgent::for_a_small_game(const Seat& seat, std::size_t most_bytes) {
  constexpr double least_bytes_for_a_history = 16;
  if (objection(seat.game.traits())) return nullptr;
  try {
    if (size_of(seat.game).histories * least_bytes_for_a_history > static_cast<double>(most_bytes))
      return nullptr;
  } catch (const InputError&) {
    return nullptr;
  }
  return std::make_unique<SolvingAgent>(seat, most_bytes);
}

SolvingAgent::SolvingAgent(const Seat& seat, std::size_t most_bytes)
    : StrategyPlayer(seat), size_(size_of(seat.game)), most_bytes_(most_bytes) {}

std::uint64_t SolvingAgent::solve(const Budget& budget) {
  constexpr std::uint64_t steps_in_an_iteration = 64;
  constexpr double deviations_sought = 1e-4;
  if (is_settled_) return 0;
  const std::uint64_t listed = graph_ ? 0 : build_graph(budget);
  if (!graph_) return listed;
  if (!cfr_) cfr_.emplace(*graph_);
  const std::uint64_t price = graph_->children.size() / steps_in_an_iteration + 1;
  const std::uint64_t before = cfr_->iterations();
  cfr_->improve({budget.deadline, (budget.iterations - listed) / price},
                deviations_sought * size_.goal_deviation);
  return listed + (cfr_->iterations() - before) * price;
}

std::uint64_t SolvingAgent::build_graph(const Budget& budget) {
  // Small games are all listed at much the same speed.
  const double steps_a_second = game_.lanes() > 1 ? 1'500'000 : 100'000;
  const double room = std::min(static_cast<double>(budget.iterations),
                               Seconds(budget.deadline.time - Clock::now()).count() * steps_a_second);
  if (room < iterations_for_each_history * size_.histories) return 0;
  try {
    graph_ = graph_of(game_, {budget.iterations, most_bytes_, budget.deadline});
    return graph_->children.size();
  } catch (const Cancelled&) {
    return 0;
  } catch (const InputError&) {
    // The game is larger than it looked, or its rules have a fault somewhere.
    is_settled_ = true;
    return budget.iterations;
  }
}

bool SolvingAgent::is_near_an_equilibrium() const {
  constexpr double deviations_allowed = 0.05;
  return cfr_ && cfr_->best() &&
         cfr_->best()->by_goal.exploitability() <= deviations_allowed * size_.goal_deviation;
}

Move SolvingAgent::choose(const Turn& turn, const Budget& budget) {
  const Move move = StrategyPlayer::choose(turn, budget);
  const GameGraph::Set* set = set_after(seen_, turn);
  if (set == nullptr) return move;
  is_settled_ = true;
  report_.nodes = graph_->nodes.size();
  report_.note = fmt::format("{} information sets, exploitable by {:.2g} of a goal point",
                             graph_->sets.size(), cfr_->best()->by_goal.exploitability());
  if (turn.analyse) report_values(*set, budget.deadline);
  return move;
}

void SolvingAgent::report_values(const GameGraph::Set& set, const Deadline& deadline) {
  try {
    const Profile& profile = cfr_->best()->profile;
    const Profile values = move_values(*graph_, profile, role_, deadline);
    double mean = 0;
    for (std::size_t move = 0; move < set.size; ++move) {
      report_.moves[move].value = values[set.first + move];
      mean += profile[set.first + move] * values[set.first + move];
    }
    report_.value = mean;
  } catch (const Cancelled&) {
    report_.note += "; there was no time for values";
  }
}

const GameGraph::Set* SolvingAgent::set_after(std::span<const Observation> seen, const Turn& turn) const {
  if (!cfr_ || !cfr_->best()) return nullptr;
  InformationState known = initial_information_state(game_.traits(), role_, game_.initial_state());
  for (const Observation& step : seen) known = after_step(known, step.own_move, step.percepts);
  return graph_->find(known, turn.legal_moves);
}

std::vector<double> SolvingAgent::odds_after(std::span<const Observation> seen, const Turn& turn) const {
  const GameGraph::Set* set = set_after(seen, turn);
  if (set == nullptr) return {};
  const auto odds = std::span(cfr_->best()->profile).subspan(set->first, set->size);
  return {odds.begin(), odds.end()};
}

}  // namespace ludex::regret
