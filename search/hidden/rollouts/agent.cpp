#include "search/eval/rounded_math.h"
#include "search/hidden/believing_agent.h"
#include "search/hidden/kinds.h"
#include "search/hidden/opponent_model.h"
#include "search/hidden/rollouts/policy_rollouts.h"
#include "search/hidden/rollouts/race.h"
#include "search/net/net_option.h"
#include "search/sampling_agent.h"

namespace ludex::hidden {
namespace {

// Policy improvement by truncated rollouts (Tesauro and Galperin, 1996). Worlds differ far more than moves
// do, so every move is tried in the same worlds with the same luck.
class RolloutAgent final : public BelievingAgent {
 public:
  RolloutAgent(const Seat& seat, const OptionValues& options, const std::shared_ptr<const net::Model>& model)
      : BelievingAgent(seat, options),
        role_(seat.role),
        range_(seat.game.traits(), role_),
        random_(Random(seat.seed).fork()),
        evaluator_(seat.game, model),
        rollouts_(seat.game, role_, evaluator_, {options.whole("horizon"), options.whole("draws")}),
        most_lanes_(std::max(seat.game.lanes(), MoveRace::most_contenders)) {
    if (belief() != nullptr && options.flag("reading")) opponents_.emplace(seat, model);
  }

 private:
  Move search(const belief::Particles& particles, const Turn& turn, const Budget& budget) override {
    MoveRace race(logits_for(particles.front().now->state, turn), evaluator_.model().provenance.temperature);
    for (const Move move : turn.legal_moves) report_.moves.push_back({move});
    const std::uint64_t earlier_faults = rollouts_.faults();
    if (belief() == nullptr || belief()->steps_behind() == 0) {
      const belief::Particles weighed = opponents_ ? opponents_->weigh(*belief(), budget) : particles;
      while (run_heat(race, weighed, turn, budget) && race.drop_the_beaten()) {
      }
    }
    report_.value = report_.moves[race.best_move()].value;
    report_.note = report_.value ? note_on_faults(rollouts_.faults() - earlier_faults)
                                 : "by the policy, as it could not try each move";
    return turn.legal_moves[race.best_move()];
  }

  // With Gumbel noise, moves that the race cannot part are mixed as the policy mixes them (Danihelka and
  // others, 2022). Otherwise a player who bluffs or holds back would be easy to read.
  std::vector<float> logits_for(const State& state, const Turn& turn) {
    std::vector<float> logits;
    evaluator_.find_logits(std::array{eval::Decision{state.view(), role_, turn.legal_moves, {}}}, logits);
    for (std::size_t move = 0; belief() != nullptr && move < logits.size(); ++move) {
      const float fraction = std::clamp(static_cast<float>(random_.fraction()), 1e-4F, 1 - 1e-4F);
      logits[move] -= rounded_log(-rounded_log(fraction));
    }
    return logits;
  }

  // Returns whether it has added any world.
  bool run_heat(MoveRace& race, const belief::Particles& particles, const Turn& turn, const Budget& budget) {
    constexpr std::size_t first_worlds = 48;
    const std::size_t moves = race.contenders().size();
    const std::size_t earlier = race.worlds();
    const std::uint64_t lanes =
        std::min<std::uint64_t>(lanes_in_time(moves, budget), budget.iterations - report_.playouts);
    if (lanes < moves) return false;
    std::vector<PolicyRollouts::Start> starts;
    for (const belief::Particle& particle :
         resample(particles, std::min(lanes / moves, std::max(first_worlds, 2 * earlier)), random_)) {
      const std::uint64_t luck = random_.bits();
      for (const MoveRace::Contender& contender : race.contenders())
        starts.push_back({&particle.now->state, turn.legal_moves[contender.move], luck});
    }
    std::vector<float> world;
    for (std::size_t seen = 0; const std::optional<float>& lead : play_timed(starts, budget.deadline)) {
      if (lead) world.push_back(*lead);
      if (++seen % moves != 0) continue;
      if (world.size() == moves) race.add_world(world);
      world.clear();
    }
    if (race.worlds() == earlier) return false;
    for (const MoveRace::Contender& contender : race.contenders()) {
      report_.moves[contender.move].value = range_.estimate(contender.mean());
      report_.moves[contender.move].visits += race.worlds() - earlier;
    }
    return true;
  }

  // Nothing, if the deadline passes.
  std::vector<std::optional<float>> play_timed(std::span<const PolicyRollouts::Start> starts,
                                               const Deadline& deadline) {
    const Clock::time_point start = Clock::now();
    const auto time_per_lane = [&] {
      return Seconds(Clock::now() - start) / (static_cast<double>(starts.size()) + idle_lanes());
    };
    try {
      std::vector<std::optional<float>> leads = rollouts_.play(starts, deadline);
      time_per_lane_ += (time_per_lane() - time_per_lane_) / 2;
      report_.playouts += starts.size();
      return leads;
    } catch (const Cancelled&) {
      time_per_lane_ = std::max(time_per_lane_, 1.5 * time_per_lane());
      return {};
    }
  }

  [[nodiscard]] std::size_t lanes_in_time(std::size_t moves, const Budget& budget) const {
    constexpr double margin = 0.8;
    if (budget.deadline.time == Clock::time_point::max()) return most_lanes_;
    const double lanes = margin * (budget.deadline.time - Clock::now()) / time_per_lane_ - idle_lanes();
    // The first heat is always tried, or one slow one would put a stop to them for good.
    const double fewest = report_.playouts == 0 ? static_cast<double>(moves) : 0;
    return static_cast<std::size_t>(std::clamp(lanes, fewest, static_cast<double>(most_lanes_)));
  }

  // A heat takes as long as if it had these too.
  [[nodiscard]] double idle_lanes() const { return static_cast<double>(most_lanes_) / 8; }

  Role role_;
  eval::GoalRange range_;
  Random random_;
  net::NetworkEvaluator evaluator_;
  PolicyRollouts rollouts_;
  std::optional<OpponentModel> opponents_;
  std::size_t most_lanes_;
  Seconds time_per_lane_{50e-6};
};

}  // namespace

AgentKind rollouts_agent_kind() {
  std::vector<AgentOption> options = BelievingAgent::options();
  options.push_back(net::net_option("a network from `ludex train`"));
  options.push_back(
      AgentOption::whole("horizon", 64, 1, 1e6, "steps after which a rollout takes the network's value"));
  options.push_back(AgentOption::whole("draws", 3, 1, 1e6, "or sooner, once chance has drawn this often"));
  options.push_back(OpponentModel::option());
  return {"rollouts",
          "tries each move in the same worlds of its belief, and plays on for a while by a network's policy",
          "any game",
          options,
          [](const Seat& seat, const OptionValues& values) {
            return std::make_unique<RolloutAgent>(
                seat, values, net::model_for(seat.game, net::named_network(values).value()));
          },
          false,
          [](const GameTraits& game, const OptionValues& values) {
            if (auto reason = net::lack_of_a_named_network(game, values)) return reason;
            return BelievingAgent::objection(game, values);
          }};
}

}  // namespace ludex::hidden
