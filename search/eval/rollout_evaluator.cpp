#include "search/eval/rollout_evaluator.h"

#include "base/assert.h"
#include "search/eval/evaluators.h"

namespace ludex::eval {

RolloutEvaluator::RolloutEvaluator(StateMachine& machine, const RolloutSettings& settings,
                                   const OptionValues& options, Random& random, bool tallies_moves)
    : machine_(machine),
      random_(random),
      roles_(machine.game().role_count()),
      rewards_(machine.game().traits(), settings),
      policies_(create_policies(machine.game().traits(), options)) {
  if (options.has("material") && options.number("material") > 0)
    blend_with(material_evaluator(machine.game()), static_cast<float>(options.number("material")));
  if (options.has("mobility"))
    blend_with(mobility_evaluator(machine, random), static_cast<float>(options.number("mobility")));
  plan_.playouts_per_start = settings.playouts;
  plan_.endings = plan_.tolerant = true;
  plan_.moves_played = tallies_moves;
  for (const auto& policy : policies_) policy->shape(plan_, ids_, means_);
  machine.game().get_ready_for(plan_);
}

void RolloutEvaluator::blend_with(std::unique_ptr<Evaluator> other, float share) {
  if (!other || share == 0) return;
  others_.emplace_back(std::move(other), share);
  own_share_ -= share;
}

void RolloutEvaluator::play_out(States states) {
  for (const auto& policy : policies_) policy->shape(plan_, ids_, means_);
  // Reading each playout's ending from the lanes takes as long as a short playout.
  plan_.endings =
      plan_.moves_played || plan_.lengths || plan_.depth_limit || !rewards_.follow_from_goal_sums();
  results_ = machine_.play_out(states, plan_, random_);
  playouts_ += states.size() * plan_.playouts_per_start;
  if (plan_.endings) read_endings(states.size());
  for (std::size_t state = 0; !plan_.endings && state < states.size(); ++state)
    rewards_.of_goal_sums(results_, state, plan_.playouts_per_start,
                          std::span(mean_rewards_).subspan(state * roles_, roles_));
}

void RolloutEvaluator::evaluate(States states, std::vector<double>& values) {
  mean_rewards_.assign(states.size() * roles_, 0);
  if (own_share_ < reward_tolerance && !plan_.moves_played) {
    results_ = {states.size(), roles_, plan_};
  } else {
    play_out(states);
  }
  for (float& reward : mean_rewards_) reward *= own_share_;
  for (const auto& [other, share] : others_) {
    other->evaluate(states, values);
    LUDEX_ASSERT(values.size() == mean_rewards_.size());
    for (std::size_t index = 0; index < values.size(); ++index)
      mean_rewards_[index] += share * static_cast<float>(values[index] / 100);
  }
  values.clear();
  for (const float reward : mean_rewards_) values.push_back(100.0 * reward);
}

void RolloutEvaluator::read_endings(std::size_t states) {
  const std::size_t playouts = plan_.playouts_per_start;
  playout_rewards_.resize(results_.endings.size());
  for (std::size_t state = 0, first = 0; state < states; ++state) {
    for (std::size_t playout = 0; playout < playouts; ++playout, first += roles_) {
      rewards_.of_ending(std::span(results_.endings).subspan(first, roles_),
                         std::span(playout_rewards_).subspan(first, roles_));
      for (Role role = 0; role < roles_; ++role)
        mean_rewards_[state * roles_ + role] += playout_rewards_[first + role];
    }
  }
  for (float& reward : mean_rewards_) reward /= static_cast<float>(playouts);
  if (!plan_.moves_played) return;
  tallies_.read(results_, playout_rewards_, roles_, ids_);
  totals_.assign(ids_.size(), {});
  tallies_.add_up(0, states * playouts, totals_);
  for (MoveId id = 0; id < totals_.size(); ++id) means_.add(id, totals_[id]);
}

void RolloutEvaluator::rate_moves(std::span<const Decision> decisions, std::vector<float>& priors) {
  priors.clear();
  for (const Decision& decision : decisions) {
    for (const Move move : decision.moves)
      priors.push_back(means_.mean(ids_.of(decision.role, move)).value_or(0.5F));
    stretch(std::span(priors).last(decision.moves.size()));
  }
}

void RolloutEvaluator::age() {
  for (const auto& policy : policies_) policy->age(means_);
}

}  // namespace ludex::eval
