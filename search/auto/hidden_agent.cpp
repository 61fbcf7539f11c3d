#include "search/auto/hidden_agent.h"

#include "search/auto/hidden_survey.h"
#include "search/hidden/kinds.h"

namespace ludex::automatic {
namespace {

// The games of training that a budget has room for, roughly. Small games all train at much the same speed.
double training_in(const Budget& budget, const Game& game) {
  const double games_a_second = game.lanes() > 1 ? 300'000 : 10'000;
  return std::min(static_cast<double>(budget.iterations),
                  Seconds(budget.deadline.time - Clock::now()).count() * games_a_second);
}

// It plays an equilibrium if its first budget is enough to near one, and otherwise searches its belief.
class HiddenAuto final : public Agent, public hidden::Believer {
 public:
  HiddenAuto(const Seat& seat, const OptionValues& options) : game_(seat.game) {
    constexpr double games_for_each_history = 4;
    constexpr double fewest_games = 5000;
    const HiddenSurvey survey = survey_hidden(seat.game);
    const std::string memory = "memory=" + options.text("memory");
    // One particle is then all there is, and a search of states has proofs and keeps chance apart.
    searcher_name_ = survey.hides_nothing ? "pimc:agent=(mcts:" + memory + ")" : "ismcts:" + memory;
    const AgentSpec searcher(searcher_name_);
    searcher_ =
        (options.has("prior") ? searcher.with("prior", options.text("prior")) : searcher).create(seat);
    if (!survey.histories_of_a_small_duel) return;
    training_needed_ = std::max(games_for_each_history * *survey.histories_of_a_small_duel, fewest_games);
    solver_name_ = "mccfr:" + memory;
    solver_ = AgentSpec(solver_name_).create(seat);
  }

  void prepare(const Budget& budget) override {
    is_trained_ = is_trained_ || (solver_ && training_in(budget, game_) >= training_needed_);
    (is_trained_ ? solver_ : searcher_)->prepare(budget);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    // A strategy has no values to show.
    const bool needs_a_strategy = solver_ && turn.legal_moves.size() > 1 && !turn.analyse;
    if (needs_a_strategy && !is_trained_) {
      is_trained_ = training_in(budget, game_) >= training_needed_;
      if (!is_trained_) solver_.reset();
    }
    const bool solves = is_trained_ && !turn.analyse;
    Agent& agent = solves ? *solver_ : *searcher_;
    const Move move = agent.choose(turn, budget);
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
    (is_trained_ ? solver_ : searcher_)->ponder(state, budget);
  }

  [[nodiscard]] hidden::Consistency consistency() const override {
    return hidden::consistency_of(*searcher_);
  }

 private:
  const Game& game_;
  std::string searcher_name_;
  std::unique_ptr<Agent> searcher_;
  std::string solver_name_;
  std::unique_ptr<Agent> solver_;
  double training_needed_ = 0;
  bool is_trained_ = false;
};

}  // namespace

std::unique_ptr<Agent> make_hidden_agent(const Seat& seat, const OptionValues& options) {
  return std::make_unique<HiddenAuto>(seat, options);
}

}  // namespace ludex::automatic
