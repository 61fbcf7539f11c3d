#include "search/auto/recipes.h"

#include <fmt/core.h>

namespace ludex::automatic {
namespace {

struct TreeRecipe {
  std::size_t memory_mib = 0;
  bool small_batches = false;
  bool grave = false;
  bool mast = false;
  bool decisive = false;
  bool advice = false;
  bool mixes = false;
  bool cuts_off = false;

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("mcts:transpositions=1,memory={}", memory_mib);
    if (small_batches) text += ",lanes=256";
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

// Whether a steered step stays in the lanes, and takes less than this many times as long as a plain one.
bool is_affordable(const Game& game, const PlayoutStyle& style, std::size_t most_times) {
  PlayoutPlan plan;
  const std::optional<std::size_t> plain = game.get_ready_for(plan);
  plan.moves_played = true;
  plan.style = style;
  const std::optional<std::size_t> steered = game.get_ready_for(plan);
  return plain && steered && *steered < *plain * most_times;
}

// Then the tree takes more of the time than the playouts do, and smaller batches cost little.
bool has_cheap_steps(const Game& game) {
  constexpr std::size_t few_gates = 15'000;
  return game.get_ready_for({}).value_or(few_gates) < few_gates;
}

TreeRecipe tree_recipe(const Game& game, const Survey& survey) {
  const GameTraits& traits = game.traits();
  TreeRecipe recipe;
  recipe.small_batches = has_cheap_steps(game);
  // Where many moves are open from the start, as in games of placement, their order matters little.
  recipe.grave = !traits.chance && survey.openness > 0.8 && survey.most_moves >= 16;
  // Where no move is made twice, each tends to have a worth of its own.
  recipe.mast = !traits.chance && !recipe.grave && survey.repetition < 0.01;
  PlayoutStyle advised;
  advised.advice = true;
  recipe.advice = traits.has_playout_advice && is_affordable(game, advised, 8);
  // The relational engine plays too few whole games to tell moves apart.
  recipe.cuts_off = traits.has_heuristic && game.lanes() == 1;
  return recipe;
}

std::vector<std::string> challengers_of(const TreeRecipe& tree, const Game& game, const Survey& survey) {
  if (game.traits().players().size() < 2 || !is_affordable(game, {}, 8)) return {};
  std::vector<std::string> challengers = {tree.text_with_other(&TreeRecipe::grave),
                                          tree.text_with_other(&TreeRecipe::mast)};
  PlayoutStyle decisive;
  decisive.decisive = true;
  if (tree.advice) {
    challengers.push_back(tree.text_with_other(&TreeRecipe::advice));
  } else if (survey.has_simultaneous_moves) {
    challengers.push_back(tree.text_with_other(&TreeRecipe::mixes));
  } else if (tree.small_batches && is_affordable(game, decisive, 3)) {
    challengers.push_back(tree.text_with_other(&TreeRecipe::decisive));
  }
  if (game.traits().has_heuristic) {
    game.get_ready_to_estimate();
    challengers.push_back(tree.text_with_other(&TreeRecipe::cuts_off));
  }
  return challengers;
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
  recipes.challengers = challengers_of(tree, game, survey);
  return recipes;
}

}  // namespace ludex::automatic
