#include "search/auto/recipes.h"

#include <fmt/format.h>

#include "search/material/material.h"

namespace ludex::automatic {
namespace {

// Whether a steered step stays in the lanes, and takes less than this many times as long as a plain one.
bool is_affordable(const Game& game, const PlayoutPlan& plan, std::size_t most_times) {
  const std::optional<std::size_t> plain = game.get_ready_for({});
  const std::optional<std::size_t> steered = game.get_ready_for(plan);
  return plain && steered && *steered < *plain * most_times;
}

PlayoutPlan plan_with(bool PlayoutStyle::*part) {
  PlayoutPlan plan;
  plan.style.*part = true;
  return plan;
}

PlayoutPlan plan_with_tallies() {
  PlayoutPlan plan;
  plan.moves_played = true;
  return plan;
}

// Then the tree takes more of the time than the playouts do, and smaller batches cost little.
bool has_cheap_steps(const Game& game) {
  constexpr std::size_t few_gates = 15'000;
  return game.get_ready_for({}).value_or(few_gates) < few_gates;
}

bool follows_playout_advice(const Game& game) {
  return game.traits().has_playout_advice && is_affordable(game, plan_with(&PlayoutStyle::advice), 8);
}

// The relational engine plays too few whole games to tell moves apart.
bool cuts_playouts_off(const Game& game) { return game.traits().has_heuristic && game.lanes() == 1; }

}  // namespace

std::string options_for_advice(const Game& game) {
  return std::string(follows_playout_advice(game) ? ",advice=1" : "") +
         (cuts_playouts_off(game) ? ",cutoff=2" : "");
}

Recipes::Recipes(const Game& game, std::size_t memory_mib) : game_(game), memory_mib_(memory_mib) {
  if (game.role_count() == 1) return;
  survey_ = survey_of(game);
  const GameTraits& traits = game.traits();
  tree_.small_batches = has_cheap_steps(game);
  // Where many moves are open from the start, as in games of placement, their order matters little.
  tree_.grave = !traits.chance && survey_.openness > 0.8 && survey_.most_moves >= 16;
  // Where no move is made twice, each tends to have a worth of its own.
  tree_.mast = !traits.chance && !tree_.grave && survey_.repetition < 0.01;
  can_follow_policy_ =
      (tree_.small_batches || tree_.grave || tree_.mast) && is_affordable(game, plan_with_tallies(), 8);
  if (!can_follow_policy_) tree_.grave = tree_.mast = false;
  tree_.advice = follows_playout_advice(game);
  // Advised playouts make AMAF values that can be trusted.
  tree_.greedy = tree_.grave && tree_.advice;
  tree_.cuts_off = cuts_playouts_off(game);
  // Where pieces account for much of the playouts' results, those count them well enough, and see out
  // exchanges too.
  const material::Material& material = material::material_of(game);
  // A piece that burdens random play may still be a spare move in good play.
  tree_.material = !material.pieces.empty() && material.explained < 0.2 && !material.is_a_burden;
  // Where a game can end at any time, the time is better spent on tactics.
  tree_.mobility = survey_.mobility_differs && survey_.runs_its_course && material.pieces.empty();
  // Where pieces count, a full-width search sees combinations that sampling misses.
  tree_.alpha_beta = tree_.material && is_a_duel();
  // Elsewhere they overrate threats, since a playout takes a win but does not prevent one.
  tree_.decisive = survey_.has_long_turns && survey_.ends_by_wins && !survey_.runs_its_course &&
                   !tree_.advice && can_follow_policy_ && is_a_duel() &&
                   is_affordable(game, plan_with(&PlayoutStyle::decisive), 3);
}

bool Recipes::is_a_duel() const {
  const GameTraits& traits = game_.traits();
  return game_.lanes() > 1 && traits.roles.size() == 2 && !traits.chance && !survey_.has_simultaneous_moves;
}

std::size_t Recipes::table_mib() const {
  if (game_.role_count() == 1) return (memory_mib_ + 1) / 2;
  return (survey_.looks_small || is_a_duel()) && game_.traits().players().size() <= 2 ? (memory_mib_ + 3) / 4
                                                                                      : 0;
}

std::string Recipes::tree_search(const TreeOptions& options) const {
  std::string text = fmt::format("mcts:transpositions=1,memory={}", search_mib());
  if (is_a_duel()) text += ",wins_in_one=1";
  if (options.small_batches) text += ",lanes=256";
  if (options.grave) text += ",amaf=grave";
  // Adding up AMAF values at each node costs as much as eight playouts.
  if (options.grave && options.greedy) text += ",c=0,playouts=32,amaf_bias=0.0001";
  if (options.mast) text += ",mast=1";
  if (options.decisive) text += ",decisive=1";
  if (options.advice) text += ",advice=1";
  if (options.mixes) text += ",simultaneous=regret_matching";
  if (options.cuts_off) text += ",cutoff=2";
  if (options.material) text += ",material=0.6";
  if (options.mobility && !options.material) text += ",mobility=0.45";
  return text;
}

std::string Recipes::search(const TreeOptions& options) const {
  if (!options.alpha_beta) return tree_search(options);
  return fmt::format("alphabeta:leaves=material,decisive=1,memory={}", search_mib());
}

std::string Recipes::with_other(bool TreeOptions::*choice) const {
  TreeOptions other = tree_;
  other.*choice = !(other.*choice);
  return search(other);
}

std::string Recipes::favourite() const {
  return game_.role_count() == 1 ? fmt::format("beam:memory={}", memory_mib_) : search(tree_);
}

std::string Recipes::blend() const {
  TreeOptions options = tree_;
  options.material = options.mobility = false;
  return tree_search(options) + (options.grave ? ",trust=0.5" : ",select=puct,c=0.5,trust=0.5");
}

std::optional<std::string> Recipes::prover() const {
  if (table_mib() == 0) return std::nullopt;
  if (game_.role_count() == 1) return fmt::format("beam:memory={}", table_mib());
  if (game_.traits().chance) return fmt::format("expectimax:leaves=none,every_move=1,memory={}", table_mib());
  // A small game is mostly transpositions, which proof numbers count many times over.
  return fmt::format("alphabeta:leaves=none,every_move=1,symmetries=1,decisive=1,{}memory={}",
                     survey_.looks_small ? "" : "proof_numbers=1,", table_mib());
}

std::vector<std::string> Recipes::challengers(Seconds time) const {
  constexpr Seconds plenty(15);
  if (game_.traits().players().size() < 2) return {};
  std::vector<std::string> challengers;
  const bool has_pieces = !material::material_of(game_).pieces.empty();
  if (has_pieces && is_a_duel()) challengers.push_back(with_other(&TreeOptions::alpha_beta));
  if (has_pieces) {
    TreeOptions other = tree_;
    other.material = !other.material;
    challengers.push_back(tree_search(other));
  }
  if (tree_.alpha_beta) return challengers;
  if (survey_.mobility_differs && !tree_.material) challengers.push_back(with_other(&TreeOptions::mobility));
  if (!can_follow_policy_) return challengers;
  challengers.push_back(with_other(&TreeOptions::grave));
  if (tree_.grave) challengers.push_back(with_other(&TreeOptions::greedy));
  challengers.push_back(with_other(&TreeOptions::mast));
  if (tree_.advice) challengers.push_back(with_other(&TreeOptions::advice));
  if (survey_.has_simultaneous_moves) challengers.push_back(with_other(&TreeOptions::mixes));
  if (time < plenty || !tree_.small_batches) return challengers;
  if (game_.traits().has_heuristic) {
    game_.get_ready_to_estimate();
    challengers.push_back(with_other(&TreeOptions::cuts_off));
  } else if (!tree_.advice && !survey_.has_simultaneous_moves &&
             is_affordable(game_, plan_with(&PlayoutStyle::decisive), 3)) {
    challengers.push_back(with_other(&TreeOptions::decisive));
  }
  return challengers;
}

}  // namespace ludex::automatic
