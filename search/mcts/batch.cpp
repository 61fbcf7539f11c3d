#include "search/mcts/batch.h"

#include "base/assert.h"

namespace ludex::mcts {

void SearchEffort::add(const SearchEffort& other, double highest_reward) {
  nodes += other.nodes;
  playouts += other.playouts;
  faults += other.faults;
  depth = std::max(depth, other.depth);
  for (const auto scores : {&SearchEffort::outlook, &SearchEffort::wins}) {
    for (std::size_t arm = 0; arm < (other.*scores).size(); ++arm)
      at(this->*scores, arm).add_samples((other.*scores)[arm]);
  }
  streak.join(other.streak, highest_reward);
}

BatchRunner::BatchRunner(SharedSearch& search, Random random, bool tallies_moves)
    : game_(search.game),
      role_(search.role),
      settings_(search.settings),
      tree_(search.tree),
      arena_(tree_.add_arena()),
      random_(random),
      machine_(game_.make_machine()),
      evaluator_(*machine_, settings_, search.options, random_, tallies_moves),
      tree_policy_(game_, settings_, random_),
      expander_(*machine_),
      reward_(game_.role_count()) {
  evaluator_.ids() = search.ids;
}

void BatchRunner::begin_search(const Deadline& deadline) {
  machine_->set_deadline(deadline);
  effort_ = {};
}

void BatchRunner::run(std::size_t descents, std::uint64_t iterations_so_far) {
  LUDEX_ASSERT(descents > 0);
  tree_policy_.begin_iteration(iterations_so_far + 1);
  begin_batch(descents);
  try {
    descend();
    play_out();
  } catch (...) {
    withdraw();
    throw;
  }
  for (std::size_t descent = 0; descent < descents; ++descent) back_up(descent);
}

void BatchRunner::begin_batch(std::size_t descents) {
  descents_.assign(descents, {});
  steps_.clear();
  starts_.clear();
}

void BatchRunner::play_out() {
  const std::uint64_t earlier = evaluator_.playouts();
  evaluator_.evaluate(starts_, values_);
  effort_.faults += evaluator_.results().faults;
  effort_.playouts += evaluator_.playouts() - earlier;
  after_playouts();
}

void BatchRunner::back_up(std::size_t descent) {
  const Descent& done = descents_[descent];
  if (done.start != none) eval::read_rewards(values_, done.start, reward_);
  conclude(descent, reward_);
  const auto playouts = static_cast<float>(settings_.playouts);
  LockHolder holder(tree_.is_shared());
  bool tells = true;
  for (std::uint32_t index = done.last_step; index != none; index = steps_[index].previous) {
    const Step& step = steps_[index];
    holder.move_to(step.node->lock);
    const Arm& arm = step.side->first_arm[step.pick.arm];
    const float reward = tells || arm.visits == 0 ? reward_[step.side->role] : arm.mean;
    tree_policy_.credit(*step.side, step.pick, reward);
    if (step.side->ids != nullptr)
      evaluator_.learn(step.side->ids[step.pick.arm], {playouts, playouts * reward});
    tells &= after_credit(step, reward_);
  }
  effort_.depth = std::max<std::size_t>(effort_.depth, done.depth);
}

void BatchRunner::note_nearness(const Descent& descent, std::size_t steps_to_end) {
  MoveScore& wins = SearchEffort::at(effort_.wins, descent.first_arm);
  wins.samples += 1;
  wins.nearness_sum += descent.start != none ? mean_nearness(evaluator_.results(), evaluator_.plan(),
                                                             descent.start, descent.depth)
                                             : nearness_after(descent.depth + steps_to_end);
}

void BatchRunner::withdraw() {
  LockHolder holder(tree_.is_shared());
  for (const Step& step : steps_) {
    holder.move_to(step.node->lock);
    TreePolicy::withdraw(*step.side, step.pick.arm);
  }
}

}  // namespace ludex::mcts
