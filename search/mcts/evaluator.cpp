#include "search/mcts/evaluator.h"

namespace ludex::mcts {

Evaluator::Evaluator(StateMachine& machine, const MctsSettings& settings, const OptionValues& options,
                     bool tallies_moves)
    : machine_(machine),
      rewards_(machine.game().traits(), settings),
      policies_(create_policies(machine.game().traits(), options)),
      material_share_(options.has("material") ? static_cast<float>(options.number("material")) : 0) {
  if (material_share_ > 0 && !material::material_of(machine.game()).pieces.empty())
    material_.emplace(machine.game(), material::material_of(machine.game()).pieces);
  plan_.playouts_per_start = settings.playouts;
  plan_.endings = plan_.tolerant = true;
  plan_.moves_played = tallies_moves;
  for (const auto& policy : policies_) policy->shape(plan_, ids_);
  PlayoutPlan typical = plan_;
  if (settings.trees > 1 && machine.game().traits().chance) typical.chance_sequence = {no_move};
  machine.game().get_ready_for(typical);
}

void Evaluator::age() {
  for (const auto& policy : policies_) policy->age();
}

std::uint64_t Evaluator::play_out(States leaves, Random& random) {
  for (const auto& policy : policies_) policy->shape(plan_, ids_);
  // Reading each playout's ending from the lanes takes as long as a short playout.
  plan_.endings =
      plan_.moves_played || plan_.lengths || plan_.depth_limit || !rewards_.follow_from_goal_sums();
  results_ = machine_.play_out(leaves, plan_, random);
  if (material_) count_material(leaves);
  const std::size_t roles = machine_.game().role_count();
  if (!plan_.endings) {
    leaf_rewards_.resize(leaves.size() * roles);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
      rewards_.of_goal_sums(results_, leaf, plan_.playouts_per_start,
                            std::span(leaf_rewards_).subspan(leaf * roles, roles));
    return results_.faults;
  }
  playout_rewards_.resize(results_.endings.size());
  for (std::size_t first = 0; first < results_.endings.size(); first += roles)
    rewards_.of_ending(std::span(results_.endings).subspan(first, roles),
                       std::span(playout_rewards_).subspan(first, roles));
  if (plan_.moves_played)
    tallies_.read(results_, leaves.size(), plan_.playouts_per_start, playout_rewards_, ids_);
  return results_.faults;
}

void Evaluator::count_material(States leaves) {
  constexpr float captures_half_way_to_a_win = 2;
  material_rewards_.clear();
  for (const State* leaf : leaves) {
    for (const float lead : material_->leads_in(*leaf))
      material_rewards_.push_back(0.5F + 0.5F * lead / (std::abs(lead) + captures_half_way_to_a_win));
  }
}

void Evaluator::select(std::size_t leaf, std::span<float> rewards) {
  mean_of_playouts(leaf, rewards);
  for (Role role = 0; material_ && role < rewards.size(); ++role)
    rewards[role] += material_share_ * (material_rewards_[leaf * rewards.size() + role] - rewards[role]);
}

void Evaluator::mean_of_playouts(std::size_t leaf, std::span<float> rewards) {
  if (!plan_.endings) {
    std::ranges::copy(std::span(leaf_rewards_).subspan(leaf * rewards.size(), rewards.size()),
                      rewards.begin());
    return;
  }
  const std::size_t playouts = plan_.playouts_per_start;
  for (Role role = 0; role < rewards.size(); ++role) {
    float sum = 0;
    for (std::size_t playout = leaf * playouts; playout < (leaf + 1) * playouts; ++playout)
      sum += playout_rewards_[playout * rewards.size() + role];
    rewards[role] = sum / static_cast<float>(playouts);
  }
  if (plan_.moves_played) tallies_.select(leaf, ids_);
}

void Evaluator::learn() {
  if (!plan_.moves_played) return;
  for (const auto& policy : policies_) policy->learn(tallies_.selected(), ids_);
}

}  // namespace ludex::mcts
