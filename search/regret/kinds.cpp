#include "search/regret/kinds.h"

#include "search/regret/regret_agent.h"
#include "search/regret/strategy_file.h"
#include "search/regret/strategy_player.h"

namespace ludex::regret {
namespace {

class StrategyAgent final : public StrategyPlayer {
 public:
  StrategyAgent(const Seat& seat, const OptionValues& options)
      : StrategyPlayer(seat), strategy_(StoredStrategy::open(options.text("file"), seat.game.traits())) {}

  [[nodiscard]] std::vector<double> odds_after(std::span<const Observation> seen,
                                               const Turn& turn) const override {
    return strategy_->odds(game_.traits(), role_, seen, turn);
  }

 private:
  std::shared_ptr<const StoredStrategy> strategy_;
};

AgentKind kind_of(std::string name, std::string summary, double epsilon) {
  return {std::move(name),
          std::move(summary),
          "small games without private set-ups, where the role should mix its moves",
          {AgentOption::number("epsilon", epsilon, 0.001, 1,
                               "how often the player being updated picks at random"),
           AgentOption::whole("lanes", 256, 1, 512, "the most games at a time; batches start small and grow"),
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

AgentKind strategy_agent_kind() {
  return {"strategy",
          "plays a solution from `ludex solve --output`",
          "the small game that was solved",
          {AgentOption::file("file", "the strategy; `file=` may be left out")},
          [](const Seat& seat, const OptionValues& options) {
            return std::make_unique<StrategyAgent>(seat, options);
          },
          false,
          [](const GameTraits& game, const OptionValues& options) -> std::optional<std::string> {
            if (!options.has("file")) return "it needs file=FILE, which `ludex solve --output FILE` writes";
            StoredStrategy::open(options.text("file"), game);
            return std::nullopt;
          },
          "file"};
}

}  // namespace ludex::regret
