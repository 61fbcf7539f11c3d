#include <cmath>
#include <numeric>

#include "search/eval/evaluators.h"

namespace ludex::eval {
namespace {

// The rules give moves only to the player whose turn it is, so a few random steps let each have its turns.
class MobilityEvaluator final : public Evaluator {
 public:
  MobilityEvaluator(StateMachine& machine, Random& random)
      : machine_(machine),
        random_(random),
        roles_(machine.game().role_count()),
        players_(machine.game().traits().players()) {}

  void evaluate(States states, std::vector<double>& values) override {
    values.assign(states.size() * roles_, even);
    counts_.assign(values.size(), 0);
    try {
      walk_from(states, values);
    } catch (const RuleFault&) {
      // The playouts meet it too, and report it.
      return;
    }
    for (const std::size_t origin : origins_) {
      const std::span<const std::size_t> counts = std::span(counts_).subspan(origin * roles_, roles_);
      const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
      for (const Role role : players_) {
        const double lead = static_cast<double>(counts[role] * players_.size()) / total - 1;
        values[origin * roles_ + role] = even + even * lead / (std::abs(lead) + lead_half_way_to_a_win);
      }
    }
  }

 private:
  static constexpr double even = 50;
  static constexpr double lead_half_way_to_a_win = 0.25;

  // Leaves in origins_ the states whose walks did not end the game. The others get their goals.
  void walk_from(States states, std::vector<double>& values) {
    const std::size_t steps = 2 * players_.size();
    origins_.resize(states.size());
    std::iota(origins_.begin(), origins_.end(), 0);
    states_.assign(states.begin(), states.end());
    for (std::size_t step = 0; step < steps; ++step) {
      if (step > 0) advance();
      machine_.inspect_all(states_, positions_);
      moves_.clear();
      std::size_t kept = 0;
      for (std::size_t index = 0; index < origins_.size(); ++index) {
        const StateInfo& position = positions_[index];
        const std::size_t first = origins_[index] * roles_;
        for (const Role role : players_) {
          if (position.terminal) values[first + role] = position.goals[role];
          if (!position.terminal) counts_[first + role] += position.choices[role].moves.size();
        }
        if (position.terminal) continue;
        for (const Choices& choices : position.choices)
          moves_.push_back(choices.moves[choices.moves.size() > 1 ? choices.draw(random_) : 0]);
        origins_[kept] = origins_[index];
        states_[kept++] = states_[index];
      }
      origins_.resize(kept);
      states_.resize(kept);
    }
  }

  void advance() {
    std::swap(successors_, earlier_);
    transitions_.clear();
    for (const State* state : states_)
      transitions_.push_back({state, std::span(moves_).subspan(transitions_.size() * roles_, roles_)});
    machine_.advance_all(transitions_, Percepts::skip, successors_);
    for (std::size_t index = 0; index < states_.size(); ++index) states_[index] = &successors_[index].state;
  }

  StateMachine& machine_;
  Random& random_;
  std::size_t roles_;
  std::vector<Role> players_;
  std::vector<std::size_t> counts_;  // of legal moves, for each state and role

  // For each walk that goes on:
  std::vector<std::size_t> origins_;
  std::vector<const State*> states_;
  std::vector<StateInfo> positions_;
  std::vector<Move> moves_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_, earlier_;
};

}  // namespace

std::unique_ptr<Evaluator> mobility_evaluator(StateMachine& machine, Random& random) {
  return std::make_unique<MobilityEvaluator>(machine, random);
}

}  // namespace ludex::eval
