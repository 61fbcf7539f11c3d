#include "search/regret/strategy_player.h"

#include "search/odds.h"

namespace ludex::regret {

Move StrategyPlayer::choose(const Turn& turn, const Budget& /*budget*/) {
  report_ = {};
  const std::span<const Move> legal = turn.legal_moves;
  if (legal.size() == 1) return legal.front();
  std::vector<double> odds = odds_after(seen_, turn);
  if (odds.empty()) {
    report_.note = "its strategy lacks this decision, so it moves at random";
    odds.assign(legal.size(), 1 / static_cast<double>(legal.size()));
  }
  for (std::size_t move = 0; move < legal.size(); ++move)
    report_.moves.push_back({legal[move], {}, 0, false, odds[move]});
  return legal[pick_by_odds(odds, random_.fraction())];
}

void StrategyPlayer::observe(const Observation& observation) {
  sort_percepts(seen_.emplace_back(observation), game_.terms());
}

}  // namespace ludex::regret
