#include <algorithm>

#include "search/agent_spec.h"
#include "search/auto/agent.h"
#include "search/flat.h"
#include "search/hidden/kinds.h"
#include "search/mcts/agent.h"
#include "search/minimax/kinds.h"
#include "search/net/kinds.h"
#include "search/puzzle/agent.h"
#include "search/random_agent.h"
#include "search/regret/kinds.h"

namespace ludex {
namespace {

std::deque<AgentKind> completed(std::deque<AgentKind> kinds) {
  for (AgentKind& kind : kinds) kind = with_common_options(std::move(kind));
  return kinds;
}

std::deque<AgentKind>& registry() {
  static std::deque<AgentKind> kinds = completed({
      automatic::auto_agent_kind(),
      random_agent_kind(),
      flat_agent_kind(),
      mcts::mcts_agent_kind(),
      minimax::greedy_agent_kind(),
      minimax::minimax_agent_kind(),
      minimax::alphabeta_agent_kind(),
      minimax::negascout_agent_kind(),
      minimax::mtdf_agent_kind(),
      minimax::expectimax_agent_kind(),
      puzzle::beam_agent_kind(),
      net::policy_agent_kind(),
      net::bestfirst_agent_kind(),
      hidden::ismcts_agent_kind(),
      hidden::pimc_agent_kind(),
      hidden::rollouts_agent_kind(),
      regret::mccfr_agent_kind(),
      regret::oos_agent_kind(),
      regret::strategy_agent_kind(),
      hidden::cheat_agent_kind(),
      hidden::cheat_lists_agent_kind(),
  });
  return kinds;
}

}  // namespace

const std::deque<AgentKind>& agent_kinds() { return registry(); }

void register_agent_kind(AgentKind kind) {
  if (std::ranges::count(registry(), kind.name, &AgentKind::name) == 0)
    registry().push_back(with_common_options(std::move(kind)));
}

}  // namespace ludex
