#include "search/mcts/policy.h"

namespace ludex::mcts {
namespace {

// Move-average sampling (Finnsson and Bjornsson, 2008), in its epsilon-greedy form. Unseen moves come first.
class Mast final : public PlayoutPolicy {
 public:
  Mast(std::size_t roles, const OptionValues& options)
      : roles_(roles),
        epsilon_(options.number("mast_epsilon")),
        decay_(static_cast<float>(options.number("mast_decay"))) {}

  void shape(PlayoutPlan& plan, const MoveIds& ids) override {
    by_loss_.clear();
    for (MoveId id = 0; id < means_.size(); ++id) {
      if (const std::optional<float> mean = means_.mean(id)) by_loss_.emplace_back(-*mean, id);
    }
    std::ranges::sort(by_loss_);
    plan.moves_played = true;
    plan.style.greed = 1 - epsilon_;
    plan.style.ranking.resize(roles_);
    for (std::vector<Move>& ranking : plan.style.ranking) ranking.clear();
    for (const auto& [loss, id] : by_loss_) plan.style.ranking[ids[id].first].push_back(ids[id].second);
  }

  void learn(std::span<const MoveTally> moves, const MoveIds& ids) override { means_.add(moves, ids); }
  void age() override { means_.fade(decay_); }

 private:
  std::size_t roles_;
  double epsilon_;
  float decay_;
  MoveMeans means_;
  std::vector<std::pair<float, MoveId>> by_loss_;
};

}  // namespace

PolicyKind mast_policy() {
  return {{AgentOption::flag("mast", false, "playouts favour the moves that have done best in any state"),
           AgentOption::number("mast_epsilon", 0.4, 0, 1, "how often such a playout picks at random instead"),
           AgentOption::number("mast_decay", 0.2, 0, 1, "what is left of its counts at the next move")},
          [](const GameTraits& game, const OptionValues& options) -> std::unique_ptr<PlayoutPolicy> {
            return std::make_unique<Mast>(game.roles.size(), options);
          }};
}

}  // namespace ludex::mcts
