#include "search/hidden/believing_agent.h"
#include "search/hidden/determinized_search.h"
#include "search/hidden/kinds.h"

namespace ludex::hidden {
namespace {

// Perfect-information Monte Carlo (Ginsberg, "GIB: Imperfect Information in a Computationally Challenging
// Game", 2001). GIB solves each determinization and adds up the values; here any agent searches it, and
// votes. It supposes that it will know the state at its later moves, the error known as strategy fusion.
class Pimc final : public BelievingAgent {
 public:
  Pimc(const Seat& seat, const OptionValues& options)
      : BelievingAgent(seat, options),
        machine_(seat.game.make_machine()),
        role_(seat.role),
        votes_(options.whole("votes")),
        search_(seat, options),
        random_(Random(seat.seed).fork()) {}

 private:
  struct Support {
    double votes = 0;
    double value_sum = 0;
    double valued = 0;

    [[nodiscard]] std::optional<double> value() const {
      return valued > 0 ? std::optional(value_sum / valued) : std::nullopt;
    }
  };

  Move search(const belief::Particles& particles, const Turn& turn, const Budget& budget) override {
    belief::Particles determinizations = distinct_states(particles);
    if (determinizations.size() > votes_)
      determinizations = distinct_states(resample(particles, votes_, random_));
    std::vector<Support> support(turn.legal_moves.size());
    for (std::size_t index = 0; index < determinizations.size() && !budget.deadline.passed(); ++index) {
      Budget share = budget.share(1 / static_cast<double>(determinizations.size() - index));
      share.iterations = std::max<std::uint64_t>(
          budget.share(1 / static_cast<double>(determinizations.size())).iterations, 1);
      share.suggest = nullptr;
      vote(determinizations[index], turn, share, support);
    }

    const auto rank = [](const Support& own) { return std::pair(own.votes, own.value()); };
    std::size_t best = random_.below(support.size());
    for (std::size_t move = 0; move < support.size(); ++move) {
      if (rank(support[move]) > rank(support[best])) best = move;
      const auto votes =
          static_cast<std::uint64_t>(std::lround(support[move].votes * static_cast<double>(votes_)));
      report_.moves.push_back({turn.legal_moves[move], support[move].value(), votes});
    }
    report_.value = support[best].value();
    return turn.legal_moves[best];
  }

  void vote(const belief::Particle& particle, const Turn& turn, const Budget& budget,
            std::vector<Support>& support) {
    const State& state = particle.now->state;
    const StateInfo position = machine_->inspect(state);
    if (position.terminal) return;
    const auto place_of = [&](Move move) {
      return static_cast<std::size_t>(std::ranges::find(turn.legal_moves, move) - turn.legal_moves.begin());
    };
    const std::size_t chosen =
        place_of(search_.choose({position.choices[role_].moves, &state, turn.analyse}, budget));
    if (chosen < support.size()) support[chosen].votes += particle.weight;

    const SearchReport& found = search_.report();
    report_.nodes += found.nodes;
    report_.playouts += found.playouts;
    report_.depth = std::max(report_.depth, found.depth);
    for (const SearchReport::OfMove& move : found.moves) {
      const std::size_t place = place_of(move.move);
      if (place == support.size() || !move.value) continue;
      support[place].value_sum += particle.weight * *move.value;
      support[place].valued += particle.weight;
    }
  }

  std::unique_ptr<StateMachine> machine_;
  Role role_;
  std::size_t votes_;
  DeterminizedSearch search_;
  Random random_;
};

}  // namespace

AgentKind pimc_agent_kind() {
  std::vector<AgentOption> options = BelievingAgent::options();
  options.push_back(DeterminizedSearch::option());
  options.push_back(AgentOption::whole("votes", 16, 1, 1e6, "worlds to search, which share the budget"));
  return {"pimc",
          "searches sampled worlds as if nothing were hidden, and plays the move that most choose",
          "any game",
          options,
          [](const Seat& seat, const OptionValues& values) { return std::make_unique<Pimc>(seat, values); },
          false,
          [](const GameTraits& game, const OptionValues& values) {
            const std::optional<std::string> reason = BelievingAgent::objection(game, values);
            return reason ? reason : DeterminizedSearch::objection(game, values);
          }};
}

}  // namespace ludex::hidden
