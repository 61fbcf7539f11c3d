#pragma once

#include <memory>
#include <span>
#include <vector>

#include "search/agent.h"
#include "search/information_state.h"

namespace ludex::regret {

// Where the game hides nothing, the state is all that a role needs to know.
InformationState initial_information_state(const GameTraits& game, Role role, const State& state);
InformationState information_state_after(const GameTraits& game, Role role, InformationState before,
                                         Move own_move, std::span<const Term> percepts, const State& state);

// One decision of one role.
struct InformationSet {
  explicit InformationSet(std::size_t moves) : regrets(moves), strategy_sum(moves), fewest_steps(moves) {}

  // For each legal move:
  std::vector<double> regrets;
  std::vector<double> strategy_sum;
  std::vector<std::uint16_t> fewest_steps;  // from here to the end of an episode; 0 until it is tried

  std::uint64_t visits = 0;
  double baseline = 0;  // about the mean goal
  int lowest_goal = 100;
  int highest_goal = 0;

  void count_visit(std::size_t move, int goal, std::size_t steps);

  // Regret matching: in proportion to positive regret.
  void current(std::vector<double>& odds) const;
  // It is this that nears an equilibrium.
  [[nodiscard]] std::vector<double> average() const;

  // Every move has been tried, and all have always given one goal above 0. The regrets are then only noise.
  [[nodiscard]] bool is_decided() const;
  // Evenly among the moves that have ended the game soonest.
  [[nodiscard]] std::vector<double> quickest() const;
};

// A strategy for every player. Where it has no entry, it plays uniformly. A role is told its legal moves, so
// they are part of an information set's key.
class Strategy {
 public:
  explicit Strategy(std::size_t most_bytes);
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  ~Strategy();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const InformationSet* find(InformationState known, std::span<const Move> legal) const;
  // Null if it is new and the memory is full.
  InformationSet* enter(InformationState known, std::span<const Move> legal);
  [[nodiscard]] std::vector<double> average(InformationState known, std::span<const Move> legal) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
  std::size_t bytes_left_;
};

}  // namespace ludex::regret
