#include "search/auto/hidden_agent.h"

#include "search/auto/hidden_survey.h"
#include "search/hidden/kinds.h"
#include "search/regret/exploitability.h"
#include "search/regret/regret_agent.h"

namespace ludex::automatic {
namespace {

// The games of training that a budget has room for, roughly. Small games all train at much the same speed.
double training_in(const Budget& budget, const Game& game) {
  const double games_a_second = game.lanes() > 1 ? 300'000 : 10'000;
  return std::min(static_cast<double>(budget.iterations),
                  Seconds(budget.deadline.time - Clock::now()).count() * games_a_second);
}

// It plays a strategy that it has trained by its first move, if it has measured that to be near an
// equilibrium. Otherwise it searches its belief for the whole match, since a strategy is sound only where its
// own earlier moves would lead.
class HiddenAuto final : public Agent, public hidden::Believer {
 public:
  HiddenAuto(const Seat& seat, const OptionValues& options)
      : game_(seat.game), survey_(survey_hidden(seat.game)) {
    const std::string memory = "memory=" + options.text("memory");
    // One particle is then all there is, and a search of states has proofs and keeps chance apart.
    searcher_name_ = survey_.hides_nothing ? "pimc:agent=(mcts:" + memory + ")" : "ismcts:" + memory;
    const AgentSpec searcher(searcher_name_);
    searcher_ =
        (options.has("prior") ? searcher.with("prior", options.text("prior")) : searcher).create(seat);
    if (!survey_.small_duel) return;
    solver_name_ = "mccfr:" + memory;
    solver_ = std::make_unique<regret::RegretAgent>(seat, AgentSpec(solver_name_).options());
  }

  void prepare(const Budget& budget) override {
    const Budget rest = try_to_train(budget);
    (is_trained_ ? *solver_ : *searcher_).prepare(rest);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    // A strategy has no values to show.
    const bool needs_a_strategy = turn.legal_moves.size() > 1 && !turn.analyse;
    const Budget rest = needs_a_strategy ? try_to_train(budget) : budget;
    if (needs_a_strategy && !is_trained_) solver_.reset();
    const bool solves = is_trained_ && !turn.analyse;
    Agent& agent = solves ? *solver_ : *searcher_;
    const Move move = agent.choose(turn, rest);
    report_ = agent.report();
    report_.note =
        "by " + (solves ? solver_name_ : searcher_name_) + (report_.note.empty() ? "" : "; " + report_.note);
    return move;
  }

  void observe(const Observation& observation) override {
    searcher_->observe(observation);
    if (solver_) solver_->observe(observation);
  }

  void ponder(const State* state, const Budget& budget) override {
    (is_trained_ ? *solver_ : *searcher_).ponder(state, budget);
  }

  [[nodiscard]] hidden::Consistency consistency() const override {
    return hidden::consistency_of(*searcher_);
  }

 private:
  // Returns what is left of the budget.
  Budget try_to_train(Budget budget) {
    // With fewer games there is little hope, and measuring the strategy would cost more than training it.
    constexpr double games_for_each_history = 25;
    constexpr double fewest_games = 5000;
    constexpr double share_for_training = 0.6;
    if (!solver_ || is_trained_ ||
        training_in(budget, game_) <
            std::max(games_for_each_history * survey_.small_duel->histories, fewest_games))
      return budget;
    const Budget training = budget.share(share_for_training);
    solver_->prepare(training);
    is_trained_ = is_near_an_equilibrium(budget.share(0.75).deadline);
    if (budget.iterations != Budget::unlimited) budget.iterations -= training.iterations;
    return budget;
  }

  // The deviation of the goals gives the game's scale.
  [[nodiscard]] bool is_near_an_equilibrium(const Deadline& deadline) const {
    constexpr double deviations_allowed = 0.05;
    try {
      return regret::appraise(game_, solver_->strategy(), regret::Payoff::goal, deadline).exploitability() <
             deviations_allowed * survey_.small_duel->goal_deviation;
    } catch (const Cancelled&) {
      return false;
    } catch (const InputError&) {
      return false;  // The game is larger than it looked, or its rules have a fault somewhere.
    }
  }

  const Game& game_;
  HiddenSurvey survey_;
  std::string searcher_name_;
  std::unique_ptr<Agent> searcher_;
  std::string solver_name_;
  std::unique_ptr<regret::RegretAgent> solver_;
  bool is_trained_ = false;
};

}  // namespace

std::unique_ptr<Agent> make_hidden_agent(const Seat& seat, const OptionValues& options) {
  return std::make_unique<HiddenAuto>(seat, options);
}

}  // namespace ludex::automatic
