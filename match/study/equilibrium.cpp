#include "match/study/equilibrium.h"

#include <fmt/format.h>

#include "search/regret/discounted_cfr.h"
#include "search/regret/kinds.h"
#include "search/regret/strategy_file.h"

namespace ludex {
namespace {

// Before a long run, and so that a slip of the hand loses no rules or network.
void check_strategy_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  if (!fs::is_directory(fs::absolute(path, ignored).parent_path(), ignored))
    refuse("there is no such folder");
  if (fs::is_directory(path, ignored)) refuse("it is a folder");
  if (fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored) && !regret::is_a_strategy_file(path))
    refuse("it is there already, and is not a strategy");
}

}  // namespace

Appraisals appraisals_of(const regret::Profile& profile, const regret::GameGraph& graph,
                         const GameTraits& game) {
  regret::GraphPasses passes(graph);
  Appraisals found{passes.appraise(profile, regret::Payoff::goal), {}};
  if (game.keeps_score) found.by_score = passes.appraise(profile, regret::Payoff::score);
  return found;
}

Equilibrium approach_equilibrium(const Game& game, const SolvingPlan& plan, const Progress& progress) {
  constexpr std::uint64_t usual_steps = 500'000'000;
  constexpr std::uint64_t most_usual_iterations = 1'000'000;
  if (const std::optional<std::string> reason = regret::objection(game.traits()))
    throw InputError("this game cannot be solved: " + *reason);
  if (plan.output) check_strategy_output(*plan.output);
  Budget budget{plan.time ? Deadline::after(*plan.time) : Deadline{},
                plan.iterations.value_or(Budget::unlimited)};
  const regret::GameGraph graph = regret::graph_of(game);
  const bool has_a_limit = plan.time || plan.iterations;
  if (!has_a_limit)
    budget.iterations = std::min(usual_steps / (graph.children.size() + 1), most_usual_iterations);

  regret::DiscountedCfr cfr(graph);
  cfr.improve(budget, plan.target.value_or(has_a_limit ? 1e-5 : 1e-3), progress);
  const regret::Profile& profile = cfr.best() ? cfr.best()->profile : graph.random_play;
  if (plan.output) regret::save_strategy(game, graph, profile, *plan.output);
  return {appraisals_of(profile, graph, game.traits()), graph.sets.size(), cfr.iterations()};
}

}  // namespace ludex
