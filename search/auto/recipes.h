#pragma once

#include <optional>
#include <vector>

#include "search/agent_spec.h"
#include "search/auto/survey.h"

namespace ludex::automatic {

// Those with which a tree search follows as much of the rule file's advice as pays, each after a comma.
std::string options_for_advice(const Game& game);

// The agents that `auto` uses for a game, as a user would name them.
class Recipes {
 public:
  Recipes(const Game& game, std::size_t memory_mib);

  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] std::string favourite() const;
  // The favourite, unless that is alpha-beta.
  [[nodiscard]] std::string tree_search() const { return tree_search(tree_); }
  // The favourite tree search, for a network to give half of each value, and priors where AMAF does not.
  [[nodiscard]] std::string blend() const;
  [[nodiscard]] std::size_t memory_mib() const { return memory_mib_; }
  // What the prover leaves of that.
  [[nodiscard]] std::size_t search_mib() const { return std::max<std::size_t>(memory_mib_ - table_mib(), 1); }
  // An exact search, if the game or its endgames might be solved.
  [[nodiscard]] std::optional<std::string> prover() const;
  // Each differs from the favourite in one thing, which no trait of a game settles. Some need kernels that
  // take seconds to build, and are left out unless there is plenty of time.
  [[nodiscard]] std::vector<std::string> challengers(Seconds time) const;

 private:
  struct TreeOptions {
    bool small_batches = false;
    bool grave = false;
    bool greedy = false;  // it goes by the AMAF values, and explores no further
    bool mast = false;
    bool decisive = false;
    bool advice = false;
    bool mixes = false;
    bool cuts_off = false;
    bool material = false;
    bool mobility = false;
    bool alpha_beta = false;
  };

  // Two players move in turn, on the circuit and with no chance.
  [[nodiscard]] bool is_a_duel() const;
  [[nodiscard]] std::size_t table_mib() const;
  [[nodiscard]] std::string tree_search(const TreeOptions& options) const;
  [[nodiscard]] std::string search(const TreeOptions& options) const;
  [[nodiscard]] std::string with_other(bool TreeOptions::*choice) const;

  const Game& game_;
  std::size_t memory_mib_;
  Survey survey_;
  TreeOptions tree_;
  bool can_follow_policy_ = false;
};

}  // namespace ludex::automatic
