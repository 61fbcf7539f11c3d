#include "search/random_agent.h"

#include "search/known_odds.h"

namespace ludex {
namespace {

class RandomAgent final : public Agent, public KnownOdds {
 public:
  explicit RandomAgent(std::uint64_t seed) : random_(seed) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    return turn.legal_moves[random_.below(turn.legal_moves.size())];
  }

  [[nodiscard]] std::vector<double> odds_after(std::span<const Observation> /*seen*/,
                                               const Turn& turn) const override {
    std::vector<double> odds(turn.legal_moves.size(), 1 / static_cast<double>(turn.legal_moves.size()));
    return odds;
  }

 private:
  Random random_;
};

}  // namespace

AgentKind random_agent_kind() {
  return {"random",
          "a uniformly random legal move",
          "any game",
          {},
          [](const Seat& seat, const OptionValues&) { return std::make_unique<RandomAgent>(seat.seed); },
          false};
}

}  // namespace ludex
