#include "search/auto/hidden_agent.h"

#include "search/auto/hidden_survey.h"
#include "search/auto/network_search.h"
#include "search/hidden/kinds.h"
#include "search/regret/solving_agent.h"

namespace ludex::automatic {
namespace {

AgentSpec searcher_for(const Game& game, const OptionValues& options) {
  const std::string settings = "memory=" + options.text("memory") + options_for_advice(game);
  if (auto guided = hidden_search_with_network(game.traits(), options, "ismcts:" + settings)) return *guided;
  // One particle is then all there is, and a search of states has proofs and keeps chance apart.
  return AgentSpec(survey_hidden(game).hides_nothing ? "pimc:agent=(mcts:" + settings + ")"
                                                     : "ismcts:" + settings);
}

// It plays a strategy that it has solved for by its first move, if it has measured that to be near an
// equilibrium. Otherwise it searches its belief for the whole match, since a strategy is sound only where its
// own earlier moves would lead.
class HiddenAuto final : public Agent, public hidden::Believer, public KnownOdds {
 public:
  HiddenAuto(const Seat& seat, const OptionValues& options)
      : solver_(regret::SolvingAgent::for_a_small_game(seat, options.whole("memory") << 20U)) {
    const AgentSpec searcher = searcher_for(seat.game, options);
    searcher_name_ = searcher.text();
    const bool takes_a_prior = options.has("prior") && searcher.kind().name != "policy";
    searcher_ = (takes_a_prior ? searcher.with("prior", options.text("prior")) : searcher).create(seat);
  }

  void prepare(const Budget& budget) override {
    const Budget rest = try_to_solve(budget);
    if (!has_a_strategy()) searcher_->prepare(rest);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    const bool has_a_choice = turn.legal_moves.size() > 1;
    const Budget rest = has_a_choice ? try_to_solve(budget) : budget;
    if (has_a_choice && !(has_a_strategy() && solver_->knows(turn))) solver_.reset();
    const bool solves = has_a_strategy() && (has_a_choice || !turn.analyse);
    Agent& agent = solves ? *solver_ : *searcher_;
    const Move move = agent.choose(turn, rest);
    report_ = agent.report();
    report_.note = "by " + (solves ? "discounted CFR" : searcher_name_) +
                   (report_.note.empty() ? "" : "; " + report_.note);
    return move;
  }

  void observe(const Observation& observation) override {
    searcher_->observe(observation);
    if (solver_) solver_->observe(observation);
  }

  void ponder(const State* state, const Budget& budget) override {
    if (!has_a_strategy()) searcher_->ponder(state, budget);
  }

  [[nodiscard]] hidden::Consistency consistency() const override {
    return hidden::consistency_of(*searcher_);
  }

  [[nodiscard]] std::vector<double> odds_after(std::span<const Observation> seen,
                                               const Turn& turn) const override {
    return has_a_strategy() ? solver_->odds_after(seen, turn) : std::vector<double>();
  }

 private:
  [[nodiscard]] bool has_a_strategy() const { return solver_ && solver_->is_near_an_equilibrium(); }

  // Returns what is left of the budget.
  Budget try_to_solve(Budget budget) {
    constexpr double share_for_solving = 0.8;
    const std::uint64_t used = solver_ ? solver_->solve(budget.share(share_for_solving)) : 0;
    if (budget.iterations != Budget::unlimited) budget.iterations -= used;
    return budget;
  }

  std::unique_ptr<regret::SolvingAgent> solver_;
  std::string searcher_name_;
  std::unique_ptr<Agent> searcher_;
};

}  // namespace

std::unique_ptr<Agent> make_hidden_agent(const Seat& seat, const OptionValues& options) {
  return std::make_unique<HiddenAuto>(seat, options);
}

}  // namespace ludex::automatic
