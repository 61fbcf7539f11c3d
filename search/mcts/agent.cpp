#include "search/mcts/agent.h"

#include "search/mcts/ignored_advice.h"
#include "search/mcts/settings.h"
#include "search/mcts/tree_search.h"

namespace ludex::mcts {
namespace {

std::optional<std::string> objection(const GameTraits& game, const OptionValues& options) {
  if (options.text("reward") == "score" && !game.keeps_score)
    return "reward=score needs rules that keep a score";
  if (auto reason = objection_to_ignoring(game, options)) return reason;
  if (game.has_heuristic) return std::nullopt;
  if (options.has("cutoff")) return "cutoff needs a heuristic in the rule file's advice";
  if (options.has("greedy")) return "greedy needs a heuristic in the rule file's advice";
  if (options.text("select") == "heuristic")
    return "select=heuristic needs a heuristic in the rule file's advice";
  return std::nullopt;
}

std::unique_ptr<Agent> create(const Seat& given, const OptionValues& options) {
  const Seat seat = seat_to_search(given, options);
  return make_sampling_agent(seat, sampling_plan_for(options),
                             [&](Random random) { return make_tree_search(seat, options, random); });
}

}  // namespace

SamplingPlan sampling_plan_for(const OptionValues& options) {
  return {options.text("final") == "mean" ? FinalChoice::best_mean : FinalChoice::most_samples,
          options.whole("trees"), options.text("reward") == "goal"};
}

AgentKind mcts_agent_kind() {
  std::vector<AgentOption> options = agent_options();
  options.push_back(ignore_option());
  return {"mcts",
          "Monte Carlo tree search, batched over the lanes",
          "any game without hidden information",
          options,
          create,
          true,
          objection};
}

}  // namespace ludex::mcts
