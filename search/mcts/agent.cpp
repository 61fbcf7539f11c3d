#include "search/mcts/agent.h"

#include "search/mcts/ignored_advice.h"
#include "search/mcts/settings.h"
#include "search/mcts/tree_search.h"
#include "search/net/net_option.h"

namespace ludex::mcts {
namespace {

std::optional<std::string> objection_to_the_network(const GameTraits& game, const OptionValues& options) {
  if (!net::named_network(options)) return std::nullopt;
  net::check_network(game, options);
  if (options.text("reward") != "goal") return "a network gives goals, so it needs reward=goal";
  if (options.has("material") || options.has("mobility"))
    return "a network values the leaves in place of material and mobility, so leave one out";
  return std::nullopt;
}

std::optional<std::string> objection(const GameTraits& game, const OptionValues& options) {
  if (options.text("reward") == "score" && !game.keeps_score)
    return "reward=score needs rules that keep a score";
  if (options.has("material") && options.has("mobility") &&
      options.number("material") + options.number("mobility") > 1)
    return "material and mobility are shares of one reward, so they may add up to 1 at most";
  if (auto reason = objection_to_ignoring(game, options)) return reason;
  if (auto reason = objection_to_the_network(game, options)) return reason;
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
  options.push_back(net::net_option("a network from `ludex train`, for the leaves' values and for priors"));
  options.push_back(
      AgentOption::number("trust", 1, 0, 1, "the network's share of a value; playouts give the rest"));
  return {"mcts",
          "Monte Carlo tree search, batched over the lanes",
          "any game without hidden information",
          options,
          create,
          true,
          objection};
}

}  // namespace ludex::mcts
