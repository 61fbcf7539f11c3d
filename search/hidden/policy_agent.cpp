#include "search/hidden/policy_agent.h"

#include <numeric>

#include "search/hidden/believing_agent.h"
#include "search/net/network_evaluator.h"
#include "search/odds.h"

namespace ludex::hidden {
namespace {

// The policy is the same in all the states of its belief, or nearly so, and the value is their mean.
class BelievingPolicy final : public BelievingAgent {
 public:
  BelievingPolicy(const Seat& seat, std::shared_ptr<const net::Model> model)
      : BelievingAgent(
            seat, AgentSpec("ismcts:worlds=" + std::to_string(seat.game.lanes() > 1 ? 512 : 32)).options()),
        roles_(seat.game.role_count()),
        role_(seat.role),
        random_(Random(seat.seed).fork()),
        evaluator_(seat.game, std::move(model)) {}

 private:
  Move search(const belief::Particles& particles, const Turn& turn, const Budget& /*budget*/) override {
    constexpr std::size_t worlds = 16;
    std::vector<const State*> states;
    std::vector<eval::Decision> decisions;
    for (const belief::Particle& particle : resample(particles, worlds, random_))
      decisions.push_back({states.emplace_back(&particle.now->state)->view(), role_, turn.legal_moves, {}});
    std::vector<double> values;
    evaluator_.evaluate(states, values);
    std::vector<float> all_odds;
    evaluator_.rate_moves(decisions, all_odds);

    const std::size_t count = turn.legal_moves.size();
    std::vector<double> probabilities(count);
    double value = 0;
    for (std::size_t world = 0; world < worlds; ++world) {
      const std::span<const float> odds = std::span(all_odds).subspan(world * count, count);
      const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
      for (std::size_t move = 0; move < count; ++move) probabilities[move] += odds[move] / total / worlds;
      value += values[world * roles_ + role_] / worlds;
    }
    report_.value = value;
    report_.nodes = worlds;
    for (std::size_t move = 0; move < count; ++move)
      report_.moves.push_back({.move = turn.legal_moves[move], .probability = probabilities[move]});
    return turn.legal_moves[pick_by_odds(probabilities, random_.fraction())];
  }

  std::size_t roles_;
  Role role_;
  Random random_;
  net::NetworkEvaluator evaluator_;
};

}  // namespace

std::unique_ptr<Agent> make_believing_policy(const Seat& seat, std::shared_ptr<const net::Model> model) {
  return std::make_unique<BelievingPolicy>(seat, std::move(model));
}

}  // namespace ludex::hidden
