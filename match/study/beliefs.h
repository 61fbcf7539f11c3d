#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "match/history.h"

namespace ludex {

struct BeliefPlan {
  Role role = 0;
  std::optional<std::size_t> worlds;  // by default as many as take about a second
  std::optional<std::size_t> exact;
  std::uint64_t seed = 0;
  std::optional<std::string> prior_file = {};
  std::string model = {};
  // The others are taken to follow its policy, where they would otherwise move at random.
  std::optional<std::string> network_file = {};
};

// The mean count of each item in the list that another role brought, as judged after some step.
struct ListEstimate {
  Role role = 0;
  std::size_t step = 0;
  std::vector<double> counts;  // in the order of prior::items_of
};

struct Beliefs {
  std::vector<std::pair<Term, double>> facts;  // those that may hold, in the order of terms
  std::size_t states = 1;
  bool exact = true;
  std::size_t repairs = 0;
  std::size_t steps_behind =
      0;  // if not 0, no consistent history was found, and these are of an earlier step
  // At the start, after each step whose percepts name an item that is not the role's own, and at the end.
  std::vector<ListEstimate> estimates = {};
};

// What the role can tell of the last state of the match.
Beliefs find_beliefs(const MatchHistory& history, const BeliefPlan& plan);

}  // namespace ludex
