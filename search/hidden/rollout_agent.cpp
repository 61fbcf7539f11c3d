#include <cmath>
#include <numeric>

#include "search/hidden/believing_agent.h"
#include "search/hidden/kinds.h"
#include "search/hidden/opponent_model.h"
#include "search/hidden/policy_rollouts.h"
#include "search/net/net_option.h"

namespace ludex::hidden {
namespace {

struct Contender {
  std::size_t index = 0;  // among the legal moves
  float logit = 0;
  std::vector<float> leads = {};  // in each world, for as long as it was in the race

  [[nodiscard]] double mean() const {
    return std::accumulate(leads.begin(), leads.end(), 0.0) / static_cast<double>(leads.size());
  }
};

// Policy improvement by truncated rollouts (Tesauro and Galperin, 1996). Worlds differ far more than moves
// do, so every move is tried in the same worlds with the same luck. A move leaves the race once it is clearly
// no better than the leader (Maron and Moore, 1993).
class RolloutAgent final : public BelievingAgent {
 public:
  RolloutAgent(const Seat& seat, const OptionValues& options, const std::shared_ptr<const net::Model>& model)
      : BelievingAgent(seat, options),
        role_(seat.role),
        range_(seat.game.traits(), role_),
        random_(Random(seat.seed).fork()),
        evaluator_(seat.game, model),
        rollouts_(seat.game, role_, evaluator_, {options.whole("horizon"), options.whole("draws")}),
        most_lanes_(std::max(seat.game.lanes(), most_contenders)) {
    if (belief() != nullptr && options.flag("reading")) opponents_.emplace(seat, model);
  }

 private:
  static constexpr std::size_t most_contenders = 16;

  struct Edge {
    double size = 0;
    double error = 0;
  };

  Move search(const belief::Particles& particles, const Turn& turn, const Budget& budget) override {
    line_up(particles.front().now->state, turn);
    report_.moves.clear();
    for (const Move move : turn.legal_moves) report_.moves.push_back({move});
    if (belief() == nullptr || belief()->steps_behind() == 0)
      race(opponents_ ? opponents_->weigh(*belief(), budget) : particles, turn, budget);
    if (worlds() == 0) report_.note = "by the policy, for want of time";
    const Contender& best = racing_[leader()];
    report_.value = report_.moves[best.index].value;
    return turn.legal_moves[best.index];
  }

  void line_up(const State& state, const Turn& turn) {
    // The policy is surer than it has reason to be.
    constexpr float least_logit = -6;
    std::vector<float> logits;
    evaluator_.find_logits(std::array{eval::Decision{state.view(), role_, turn.legal_moves, {}}}, logits);
    racing_.clear();
    for (const float logit : logits) racing_.push_back({racing_.size(), logit});
    std::ranges::stable_sort(racing_, std::greater(), &Contender::logit);
    racing_.resize(std::min(racing_.size(), most_contenders));
    const float highest = racing_.front().logit;
    for (Contender& contender : racing_) contender.logit = std::max(contender.logit - highest, least_logit);
  }

  void race(const belief::Particles& particles, const Turn& turn, const Budget& budget) {
    constexpr std::size_t first_worlds = 48;
    do {
      const std::uint64_t lanes =
          std::min<std::uint64_t>(lanes_in_time(budget), budget.iterations - report_.playouts);
      const std::size_t count = std::min(lanes / racing_.size(), std::max(first_worlds, 2 * worlds()));
      if (count == 0 || !run_heat(resample(particles, count, random_), turn, budget.deadline)) return;
      for (const Contender& contender : racing_) {
        SearchReport::OfMove& own = report_.moves[contender.index];
        own.value = range_.estimate(contender.mean());
        own.visits = worlds();
      }
      drop_the_beaten();
    } while (racing_.size() > 1);
  }

  // A heat that is cut short tells nothing.
  [[nodiscard]] std::size_t lanes_in_time(const Budget& budget) const {
    constexpr double margin = 0.8;
    if (budget.deadline.time == Clock::time_point::max()) return most_lanes_;
    const double lanes = margin * (budget.deadline.time - Clock::now()) / time_per_lane_ - idle_lanes();
    // The first heat is always tried, or one slow one would put a stop to them for good.
    const double fewest = worlds() == 0 ? static_cast<double>(racing_.size()) : 0;
    return static_cast<std::size_t>(std::clamp(lanes, fewest, static_cast<double>(most_lanes_)));
  }

  // A heat takes as long as if it had these too.
  [[nodiscard]] double idle_lanes() const { return static_cast<double>(most_lanes_) / 8; }

  // Returns whether it has added any world.
  bool run_heat(const belief::Particles& sample, const Turn& turn, const Deadline& deadline) {
    std::vector<PolicyRollouts::Start> starts;
    for (const belief::Particle& particle : sample) {
      const std::uint64_t luck = random_.bits();
      for (const Contender& contender : racing_)
        starts.push_back({&particle.now->state, turn.legal_moves[contender.index], luck});
    }
    const Clock::time_point start = Clock::now();
    const auto time_per_lane = [&] {
      return Seconds(Clock::now() - start) / (static_cast<double>(starts.size()) + idle_lanes());
    };
    std::vector<std::optional<float>> leads;
    try {
      leads = rollouts_.play(starts, deadline);
    } catch (const Cancelled&) {
      time_per_lane_ = std::max(time_per_lane_, 1.5 * time_per_lane());
      return false;
    }
    time_per_lane_ += (time_per_lane() - time_per_lane_) / 2;
    report_.playouts += starts.size();
    const std::size_t earlier = worlds();
    for (std::size_t first = 0; first < leads.size(); first += racing_.size()) {
      const auto own = std::span(leads).subspan(first, racing_.size());
      if (std::ranges::count(own, std::optional<float>()) > 0) continue;
      for (std::size_t index = 0; index < own.size(); ++index)
        racing_[index].leads.push_back(own[index].value_or(0));
    }
    return worlds() > earlier;
  }

  [[nodiscard]] std::size_t worlds() const { return racing_.front().leads.size(); }

  // The policy has more say the less the rollouts tell, and a little even then, as the values err too.
  [[nodiscard]] Edge edge(const Contender& one, const Contender& other) const {
    constexpr double errors_for_a_logit = 0.25;
    const double temperature = evaluator_.model().provenance.temperature;
    const double mean = one.mean() - other.mean();
    // As if one more world had told them apart, since a few worlds may all miss what does.
    double squares = 16 * temperature * 16 * temperature;
    for (std::size_t world = 0; world < worlds(); ++world) {
      const double gap = one.leads[world] - other.leads[world] - mean;
      squares += gap * gap;
    }
    const double error = std::sqrt(squares) / static_cast<double>(worlds());
    return {mean + errors_for_a_logit * (error + temperature / 2) * (one.logit - other.logit), error};
  }

  [[nodiscard]] std::size_t leader() const {
    std::size_t best = 0;
    for (std::size_t index = 1; worlds() > 0 && index < racing_.size(); ++index) {
      if (edge(racing_[index], racing_[best]).size > 0) best = index;
    }
    return best;
  }

  void drop_the_beaten() {
    constexpr double errors_to_be_sure = 2;
    const double trifle = evaluator_.model().provenance.temperature / 4;
    const Contender& best = racing_[leader()];
    std::vector<Contender> left;
    for (const Contender& contender : racing_) {
      const Edge own = edge(contender, best);
      if (&contender == &best || own.size + errors_to_be_sure * own.error > trifle) left.push_back(contender);
    }
    racing_ = std::move(left);
  }

  Role role_;
  eval::GoalRange range_;
  Random random_;
  net::NetworkEvaluator evaluator_;
  PolicyRollouts rollouts_;
  std::optional<OpponentModel> opponents_;
  std::size_t most_lanes_;
  Seconds time_per_lane_{50e-6};
  std::vector<Contender> racing_;  // the policy's favourite first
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
