#include "search/auto/recipes.h"

#include <fmt/core.h>

namespace ludex::automatic {
namespace {

struct TreeRecipe {
  std::size_t memory_mib = 0;
  bool grave = false;
  bool mast = false;
  bool decisive = false;
  bool advice = false;
  bool mixes = false;
  bool cuts_off = false;

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("mcts:transpositions=1,memory={}", memory_mib);
    if (grave) text += ",amaf=grave";
    if (mast) text += ",mast=1";
    if (decisive) text += ",decisive=1";
    if (advice) text += ",advice=1";
    if (mixes) text += ",simultaneous=regret_matching";
    if (cuts_off) text += ",cutoff=2";
    return text;
  }

  [[nodiscard]] std::string text_with_other(bool TreeRecipe::*choice) const {
    TreeRecipe other = *this;
    other.*choice = !(other.*choice);
    return other.text();
  }
};

// How many times as long as in a plain playout a step takes, or nothing if it would leave the lanes.
std::optional<double> cost_of(const Game& game, bool decisive, bool advice) {
  PlayoutPlan plan;
  const std::optional<std::size_t> plain = game.get_ready_for(plan);
  plan.moves_played = true;
  plan.style.decisive = decisive;
  plan.style.advice = advice;
  const std::optional<std::size_t> steered = game.get_ready_for(plan);
  if (!plain || !steered) return std::nullopt;
  return static_cast<double>(*steered) / static_cast<double>(*plain);
}

TreeRecipe tree_recipe(const Game& game, const Survey& survey) {
  constexpr double affordable_advice = 8;
  constexpr double affordable_decisive_moves = 3;
  constexpr double never = 1e9;
  const GameTraits& traits = game.traits();
  TreeRecipe recipe;
  const bool can_steer = game.lanes() == 1 || cost_of(game, false, false);
  recipe.grave = can_steer && !traits.chance && survey.repetition < 0.2;
  recipe.mast = can_steer && !traits.chance;
  recipe.advice = traits.has_playout_advice && cost_of(game, false, true).value_or(never) < affordable_advice;
  recipe.decisive = !recipe.advice && !survey.has_simultaneous_moves && can_steer &&
                    cost_of(game, true, false).value_or(never) < affordable_decisive_moves;
  // The relational engine plays too few whole games to tell moves apart.
  recipe.cuts_off = traits.has_heuristic && game.lanes() == 1;
  return recipe;
}

}  // namespace

Recipes recipes_for(const Game& game, const Survey& survey, std::size_t memory_mib) {
  if (game.role_count() == 1) return {fmt::format("beam:memory={}", memory_mib), {}, {}};
  const GameTraits& traits = game.traits();
  const char* minimax = traits.chance ? "expectimax" : "alphabeta";
  const std::size_t table_mib = std::max<std::size_t>(memory_mib / 4, 1);
  Recipes recipes;
  if (survey.looks_small && traits.players().size() <= 2)
    recipes.prover = fmt::format("{}:leaves=none,every_move=1,memory={}", minimax, table_mib);

  TreeRecipe tree = tree_recipe(game, survey);
  tree.memory_mib = std::max<std::size_t>(memory_mib - (recipes.prover ? table_mib : 0), 1);
  recipes.favourite = tree.text();
  if (traits.players().size() < 2 || !cost_of(game, false, false)) return recipes;
  recipes.challengers = {tree.text_with_other(&TreeRecipe::grave), tree.text_with_other(&TreeRecipe::mast)};
  if (tree.decisive) recipes.challengers.push_back(tree.text_with_other(&TreeRecipe::decisive));
  if (tree.advice) recipes.challengers.push_back(tree.text_with_other(&TreeRecipe::advice));
  if (survey.has_simultaneous_moves) recipes.challengers.push_back(tree.text_with_other(&TreeRecipe::mixes));
  if (traits.has_heuristic) {
    game.get_ready_to_estimate();
    recipes.challengers.push_back(tree.text_with_other(&TreeRecipe::cuts_off));
  }
  return recipes;
}

}  // namespace ludex::automatic
