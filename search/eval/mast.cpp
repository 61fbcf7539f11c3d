#include "search/eval/playout_policies.h"
#include "search/eval/rounded_math.h"

namespace ludex::eval {
namespace {

// Move-average sampling (Finnsson and Bjornsson, 2008): epsilon-greedy, or with a temperature by Gibbs
// sampling.
class Mast final : public PlayoutPolicy {
 public:
  Mast(std::size_t roles, const OptionValues& options)
      : roles_(roles),
        epsilon_(options.number("mast_epsilon")),
        decay_(static_cast<float>(options.number("mast_decay"))) {
    if (options.has("mast_temperature")) temperature_ = options.number("mast_temperature");
  }

  void shape(PlayoutPlan& plan, const MoveIds& ids, const MoveMeans& means) override {
    plan.moves_played = true;
    // The order changes little from batch to batch, which makes it quick to sort again.
    is_listed_.resize(ids.size());
    // The means may have moves of the tree that only other threads have met.
    for (MoveId id = 0; id < ids.size(); ++id) {
      if (is_listed_[id] || !means.mean(id)) continue;
      is_listed_[id] = true;
      by_loss_.emplace_back(0, id);
    }
    for (auto& [loss, id] : by_loss_) loss = -means.mean(id).value_or(-loss);
    std::ranges::sort(by_loss_);
    if (temperature_) return set_weights(*temperature_, ids, plan.style);
    plan.style.greed = 1 - epsilon_;
    plan.style.ranking.resize(roles_);
    for (std::vector<Move>& ranking : plan.style.ranking) ranking.clear();
    for (const auto& [loss, id] : by_loss_) plan.style.ranking[ids[id].first].push_back(ids[id].second);
  }

  void age(MoveMeans& means) override { means.fade(decay_); }

 private:
  // Odds have eight bits, so they reach from an eighth of the median move's to 32 times those.
  void set_weights(double temperature, const MoveIds& ids, PlayoutStyle& style) const {
    constexpr float median_odds = 8;
    constexpr float highest_odds = 255;
    style.weights.resize(roles_);
    std::vector<std::pair<float, Move>> own;
    for (Role role = 0; role < roles_; ++role) {
      // It keeps the width of the odds the same from the start, so that one kernel serves.
      style.weights[role][no_move] = static_cast<std::uint32_t>(highest_odds);
      own.clear();
      for (const auto& [loss, id] : by_loss_) {
        if (ids[id].first == role) own.emplace_back(loss, ids[id].second);
      }
      for (const auto& [loss, move] : own) {
        const float odds = median_odds * rounded_exp((own[own.size() / 2].first - loss) / temperature);
        style.weights[role][move] = static_cast<std::uint32_t>(std::clamp(odds + 0.5F, 1.0F, highest_odds));
      }
    }
  }

  std::size_t roles_;
  double epsilon_;
  std::optional<double> temperature_;
  float decay_;
  std::vector<bool> is_listed_;
  std::vector<std::pair<float, MoveId>> by_loss_;
};

}  // namespace

PolicyKind mast_policy() {
  return {{AgentOption::flag("mast", false, "playouts favour the moves that have done best in any state"),
           AgentOption::number("mast_epsilon", 0.4, 0, 1, "how often such a playout picks at random instead"),
           AgentOption::number("mast_temperature", std::nullopt, 1e-3, 1000,
                               "pick in proportion to exp(mean / this), in place of mast_epsilon"),
           AgentOption::number("mast_decay", 0.2, 0, 1, "what is left of its counts at the next move")},
          [](const GameTraits& game, const OptionValues& options) -> std::unique_ptr<PlayoutPolicy> {
            return std::make_unique<Mast>(game.roles.size(), options);
          }};
}

}  // namespace ludex::eval
