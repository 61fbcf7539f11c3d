#include "search/regret/regret_agent.h"

#include "search/odds.h"

namespace ludex::regret {

RegretAgent::RegretAgent(const Seat& seat, const OptionValues& options)
    : game_(seat.game),
      role_(seat.role),
      random_(seat.seed),
      strategy_(options.whole("memory") << 20U),
      sampling_(game_,
                {options.number("epsilon"), options.has("delta") ? options.number("delta") : 0,
                 options.whole("lanes")},
                strategy_, random_.fork()),
      information_state_(initial_information_state(game_.traits(), role_, game_.initial_state())) {
  constexpr std::size_t most_targets = 128;
  if (options.has("delta") && game_.traits().hidden_information)
    belief_.emplace(seat, belief::BeliefSize{most_targets});
}

Move RegretAgent::choose(const Turn& turn, const Budget& budget) {
  report_ = {};
  if (turn.legal_moves.size() == 1) return turn.legal_moves.front();
  report_.playouts = train(turn.state, budget);
  report_.nodes = strategy_.size();
  if (!game_.traits().hidden_information)
    information_state_ = initial_information_state(game_.traits(), role_, *turn.state);
  const InformationSet* set = strategy_.find(information_state_, turn.legal_moves);
  if (set == nullptr) report_.note = "its training has never met this decision, so it moves at random";
  const std::vector<double> odds = set != nullptr && set->is_decided()
                                       ? set->quickest()
                                       : strategy_.average(information_state_, turn.legal_moves);
  for (std::size_t move = 0; move < odds.size(); ++move)
    report_.moves.push_back(
        {turn.legal_moves[move], {}, set != nullptr ? set->visits : 0, false, odds[move]});
  return turn.legal_moves[pick_by_odds(odds, random_.fraction())];
}

void RegretAgent::observe(const Observation& observation) {
  if (!game_.traits().hidden_information) return;
  Observation seen = observation;
  sort_percepts(seen, game_.terms());
  information_state_ =
      information_state_after(game_.traits(), role_, information_state_, seen.own_move, seen.percepts, {});
  if (belief_) belief_->observe(std::move(seen));
}

// Where nothing is hidden, the past has no bearing on the rest of the game.
std::uint64_t RegretAgent::train(const State* state, const Budget& budget) {
  constexpr std::uint64_t most_repairs = 64;
  if (!game_.traits().hidden_information) return sampling_.train(*state, {}, budget);
  const bool has_targets = belief_ && belief_->catch_up({budget.share(0.5).deadline, most_repairs});
  return sampling_.train(game_.initial_state(), has_targets ? belief_->particles() : belief::Particles{},
                         budget);
}

}  // namespace ludex::regret
