#include <absl/container/flat_hash_map.h>

#include "interpreter/random_moves.h"
#include "search/eval/evaluators.h"
#include "search/eval/goal_range.h"

namespace ludex::eval {
namespace {

// A weight for each fact and role. They are whole numbers, so that a sum does not depend on the order of the
// facts, which differs between runs.
class FactWeights {
 public:
  explicit FactWeights(std::size_t roles) : sums_(roles) {}

  // For each role, from -1 to 1.
  void predict(const State& state, std::vector<double>& leads) {
    std::ranges::fill(sums_, 0);
    state.view().for_each_fact([&](Term fact) {
      const auto found = first_weight_.find(fact);
      if (found == first_weight_.end()) return;
      for (Role role = 0; role < sums_.size(); ++role) sums_[role] += weights_[found->second + role];
    });
    leads.clear();
    for (const std::int64_t sum : sums_) leads.push_back(squashed(static_cast<double>(sum) / unit));
  }

  // Shares each role's change out among the state's facts.
  void adjust(const State& state, const std::vector<double>& changes) {
    facts_.clear();
    state.view().for_each_fact([&](Term fact) { facts_.push_back(fact); });
    const double share = unit / static_cast<double>(facts_.size() + 1);
    for (const Term fact : facts_) {
      const auto [found, is_new] = first_weight_.try_emplace(fact, weights_.size());
      if (is_new) weights_.resize(weights_.size() + sums_.size());
      for (Role role = 0; role < sums_.size(); ++role)
        weights_[found->second + role] += static_cast<std::int64_t>(changes[role] * share);
    }
  }

 private:
  static constexpr double unit = 1 << 24;

  absl::flat_hash_map<Term, std::size_t> first_weight_;
  std::vector<std::int64_t> weights_;
  std::vector<std::int64_t> sums_;
  std::vector<Term> facts_;
};

// Learns the weights by TD(lambda), from games in which a lone mover takes the best of a few random moves.
class TdEvaluator final : public Evaluator {
 public:
  TdEvaluator(StateMachine& machine, std::uint64_t seed)
      : machine_(machine),
        game_(machine.game()),
        ranges_(goal_ranges(game_.traits())),
        random_(seed),
        weights_(game_.role_count()),
        games_(std::clamp<std::size_t>(game_.lanes() / moves_tried, 1, most_games), {game_.initial_state()}) {
    // So that it has something to go by without a start clock.
    train({}, game_.lanes() > 1 ? first_steps_on_the_circuit : first_steps_otherwise);
  }

  void evaluate(States states, std::vector<double>& values) override {
    values.clear();
    for (const State* state : states) {
      weights_.predict(*state, leads_);
      for (Role role = 0; role < leads_.size(); ++role)
        values.push_back(ranges_[role].estimate(leads_[role]));
    }
  }

  [[nodiscard]] bool trains() const override { return true; }

  void train(const Deadline& deadline, std::uint64_t iterations) override {
    machine_.set_deadline(deadline);
    try {
      for (std::uint64_t steps = 0; steps < iterations; steps += games_.size()) step(deadline);
    } catch (const Cancelled&) {
      return;
    }
  }

 private:
  static constexpr std::size_t moves_tried = 4;
  static constexpr std::size_t most_games = 64;
  static constexpr std::size_t longest_game = 1000;
  static constexpr std::uint64_t first_steps_on_the_circuit = 50'000;
  static constexpr std::uint64_t first_steps_otherwise = 3000;

  struct Turn {
    std::size_t game;
    Role mover;
    std::size_t first_move;
    std::size_t end_move;
  };

  void step(const Deadline& deadline) {
    states_.clear();
    for (const std::vector<State>& line : games_) states_.push_back(&line.back());
    machine_.inspect_all(states_, positions_);
    turns_.clear();
    moves_.clear();
    for (std::size_t game = 0; game < games_.size(); ++game) {
      if (positions_[game].terminal || games_[game].size() == longest_game) {
        deadline.check();
        learn_from(games_[game], positions_[game]);
        games_[game].resize(1);
      } else {
        propose_moves(game);
      }
    }
    transitions_.clear();
    for (const Turn& turn : turns_) {
      for (std::size_t move = turn.first_move; move < turn.end_move; ++move)
        transitions_.push_back({&games_[turn.game].back(), moves_[move]});
    }
    machine_.advance_all(transitions_, Percepts::skip, successors_);
    for (const Turn& turn : turns_) games_[turn.game].push_back(std::move(successors_[best_of(turn)].state));
  }

  void propose_moves(std::size_t game) {
    const std::vector<Choices>& choices = positions_[game].choices;
    JointMove drawn = draw_joint_move(choices, random_);
    std::size_t deciding = 0;
    Role mover = 0;
    for (Role role = 0; role < choices.size(); ++role) {
      if (choices[role].moves.size() == 1) continue;
      ++deciding;
      mover = role;
    }
    // Half of the moves are random, so that every fact is met in good positions and in bad ones.
    const bool chooses = deciding == 1 && !game_.is_chance(mover) && random_.below(2) == 0;
    const std::size_t first = moves_.size();
    moves_.push_back(drawn);
    while (chooses && moves_.size() < first + moves_tried) {
      drawn[mover] = choices[mover].moves[choices[mover].draw(random_)];
      moves_.push_back(drawn);
    }
    turns_.push_back({game, mover, first, moves_.size()});
  }

  std::size_t best_of(const Turn& turn) {
    std::size_t best = turn.first_move;
    if (turn.end_move == best + 1) return best;
    double best_lead = -1;
    for (std::size_t move = turn.first_move; move < turn.end_move; ++move) {
      weights_.predict(successors_[move].state, leads_);
      if (leads_[turn.mover] <= best_lead) continue;
      best = move;
      best_lead = leads_[turn.mover];
    }
    return best;
  }

  void learn_from(const std::vector<State>& line, const StateInfo& end) {
    constexpr double lambda = 0.9;
    constexpr double first_rate = 0.4;
    constexpr double last_rate = 0.01;
    constexpr double games_to_halve_rate = 2000;
    const double rate = last_rate + first_rate / (1 + ++games_played_ / games_to_halve_rate);

    std::vector<double> returns;
    weights_.predict(line.back(), returns);
    for (Role role = 0; role < end.goals.size(); ++role)
      returns[role] = ranges_[role].lead_of(end.goals[role]);
    std::vector<double> changes(returns.size());
    for (auto state = line.rbegin(); state != line.rend(); ++state) {
      weights_.predict(*state, leads_);
      for (Role role = 0; role < returns.size(); ++role) {
        changes[role] = rate * (returns[role] - leads_[role]);
        returns[role] = lambda * returns[role] + (1 - lambda) * leads_[role];
      }
      weights_.adjust(*state, changes);
    }
  }

  StateMachine& machine_;
  const Game& game_;
  std::vector<GoalRange> ranges_;
  Random random_;
  FactWeights weights_;
  std::vector<std::vector<State>> games_;  // the states so far of each game in play
  double games_played_ = 0;

  std::vector<double> leads_;
  std::vector<const State*> states_;
  std::vector<StateInfo> positions_;
  std::vector<Turn> turns_;
  std::vector<JointMove> moves_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
};

}  // namespace

std::unique_ptr<Evaluator> td_evaluator(StateMachine& machine, std::uint64_t seed) {
  return std::make_unique<TdEvaluator>(machine, seed);
}

}  // namespace ludex::eval
