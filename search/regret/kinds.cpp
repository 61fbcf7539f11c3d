#include "search/regret/kinds.h"

#include "search/belief/belief.h"
#include "search/odds.h"
#include "search/regret/outcome_sampling.h"

namespace ludex::regret {
namespace {

class RegretAgent final : public Agent {
 public:
  RegretAgent(const Seat& seat, const OptionValues& options)
      : game_(seat.game),
        role_(seat.role),
        random_(seat.seed),
        strategy_(options.whole("memory") << 20U),
        sampling_(game_,
                  {options.number("epsilon"), options.has("delta") ? options.number("delta") : 0,
                   options.whole("lanes")},
                  strategy_, random_.fork()),
        information_state_(initial_information_state(game_.traits(), role_, game_.initial_state())) {
    if (options.has("delta") && game_.traits().hidden_information)
      belief_.emplace(seat, belief::BeliefSize{});
  }

  void prepare(const Budget& budget) override { train(&game_.initial_state(), budget); }
  void ponder(const State* state, const Budget& budget) override { train(state, budget); }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1) return turn.legal_moves.front();
    report_.playouts = train(turn.state, budget);
    report_.nodes = strategy_.size();
    if (!game_.traits().hidden_information)
      information_state_ = initial_information_state(game_.traits(), role_, *turn.state);
    const InformationSet* set = strategy_.find(information_state_, turn.legal_moves);
    if (set == nullptr) report_.note = "its training has never met this decision, so it moves at random";
    const std::vector<double> odds = strategy_.average(information_state_, turn.legal_moves);
    for (std::size_t move = 0; move < odds.size(); ++move)
      report_.moves.push_back(
          {turn.legal_moves[move], {}, set != nullptr ? set->visits : 0, false, odds[move]});
    return turn.legal_moves[pick_by_odds(odds, random_.fraction())];
  }

  void observe(const Observation& observation) override {
    if (!game_.traits().hidden_information) return;
    Observation seen = observation;
    sort_percepts(seen, game_.terms());
    information_state_ =
        information_state_after(game_.traits(), role_, information_state_, seen.own_move, seen.percepts, {});
    if (belief_) belief_->observe(std::move(seen));
  }

 private:
  // Where nothing is hidden, the past has no bearing on the rest of the game.
  std::uint64_t train(const State* state, const Budget& budget) {
    constexpr std::uint64_t most_repairs = 64;
    if (!game_.traits().hidden_information) return sampling_.train(*state, {}, budget);
    const bool has_targets = belief_ && belief_->catch_up({budget.share(0.5).deadline, most_repairs});
    return sampling_.train(game_.initial_state(), has_targets ? belief_->particles() : belief::Particles{},
                           budget);
  }

  const Game& game_;
  Role role_;
  Random random_;
  Strategy strategy_;
  OutcomeSampling sampling_;
  InformationState information_state_;
  std::optional<belief::Belief> belief_;
};

AgentKind kind_of(std::string name, std::string summary, double epsilon) {
  return {std::move(name),
          std::move(summary),
          "small games without private set-ups, where the role should mix its moves",
          {AgentOption::number("epsilon", epsilon, 0.001, 1,
                               "how often the player being updated picks at random"),
           AgentOption::whole("lanes", 256, 1, 512, "games at a time; 1 gives the textbook algorithm"),
           AgentOption::whole("memory", 1024, 1, 1 << 20,
                              "MiB for the strategy; when it is full, it stops growing")},
          [](const Seat& seat, const OptionValues& options) {
            return std::make_unique<RegretAgent>(seat, options);
          },
          false,
          [](const GameTraits& game, const OptionValues&) { return objection(game); }};
}

}  // namespace

std::optional<std::string> objection(const GameTraits& game) {
  if (game.players().empty()) return "it has no role but random";
  if (!game.setup_facts.empty())
    return "an equilibrium needs the odds of every start, and private set-ups have none; use ismcts";
  return std::nullopt;
}

AgentKind mccfr_agent_kind() {
  return kind_of("mccfr", "Monte Carlo counterfactual regret minimisation, by outcome sampling", 0.6);
}

AgentKind oos_agent_kind() {
  AgentKind kind =
      kind_of("oos", "online outcome sampling: mccfr that steers games through the match so far", 0.5);
  kind.options.push_back(
      AgentOption::number("delta", 0.6, 0, 0.999, "the share of the games that are steered"));
  return kind;
}

}  // namespace ludex::regret
