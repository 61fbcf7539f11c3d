#include "search/mcts/batch.h"

#include <numeric>

#include "base/assert.h"
#include "search/eval/evaluators.h"

namespace ludex::mcts {
namespace {

// As they must between batches, when no virtual loss is left.
bool visits_add_up(const Node& node) {
  std::uint64_t visits = 0;
  for (const Arm& arm : node.sides[node.mover].arms()) {
    if (arm.pending > 0) return false;
    visits += arm.visits;
  }
  return visits == node.visits;
}

}  // namespace

BatchRunner::BatchRunner(StateMachine& machine, Role role, const MctsSettings& settings,
                         const OptionValues& options, Tree& tree, Random& random)
    : machine_(machine),
      game_(machine.game()),
      lists_moves_late_(game_.lanes() > 1 && game_.has_cheap_single_steps()),
      roles_(game_.role_count()),
      role_(role),
      settings_(settings),
      tree_(tree),
      random_(random),
      evaluator_(machine, settings, options, random,
                 settings.amaf != Amaf::off || (settings.uses_priors() && !game_.traits().has_heuristic)),
      solver_(game_, role, settings, evaluator_.rewards(), tree),
      tree_policy_(game_, settings, solver_.ties_matter(), random),
      expander_(machine),
      moves_(roles_),
      reward_(roles_) {
  // Priors do not depend on the heuristic's scale.
  if (settings.uses_priors() && game_.traits().has_heuristic)
    prior_source_ = eval::heuristic_evaluator(machine, 1);
  if (settings.trees == 1 || !game_.traits().chance) return;
  PlayoutPlan with_fixed_chance = evaluator_.plan();
  with_fixed_chance.chance_sequence = {no_move};
  game_.get_ready_for(with_fixed_chance);
}

void BatchRunner::fix_chance(FixedChance chance) {
  evaluator_.plan().chance_sequence = chance.sequence();
  fixed_chance_ = std::move(chance);
}

Node& BatchRunner::make_node(const State& state, const StateInfo* position) {
  Node& node = tree_.add(state);
  describe(node, position);
  return node;
}

void BatchRunner::describe(Node& node, const StateInfo* position) {
  if (position != nullptr && !position->terminal) return tree_.list_moves(node, *position);
  node.status = position == nullptr ? Node::Status::faulty : Node::Status::terminal;
  const std::span<float> rewards = tree_.memory().allocate<float>(roles_);
  std::ranges::fill(rewards, eval::Rewards::unknown);
  if (position != nullptr) evaluator_.rewards().of_terminal(*position, rewards);
  node.rewards = rewards.data();
}

void BatchRunner::list_moves(Node& node) {
  opened_.assign(tree_.state_of(node));
  try {
    machine_.inspect_into(opened_, position_);
  } catch (const RuleFault&) {
    return describe(node, nullptr);
  }
  describe(node, &position_);
}

void BatchRunner::run(Node& root, std::size_t descents, SearchEffort& effort) {
  LUDEX_ASSERT(descents > 0 && !root.ends_descents());
  descents_.clear();
  path_.clear();
  picks_.clear();
  expander_.clear();
  try {
    while (descents_.size() < descents) {
      tree_policy_.begin_iteration(effort.iterations + descents_.size() + 1);
      descend(root);
    }
    expand(effort);
    play_out(effort);
  } catch (...) {
    discard();
    throw;
  }
  for (const Descent& descent : descents_) back_up(descent, effort);
  effort.iterations += descents;
  LUDEX_SLOW_ASSERT(std::ranges::all_of(path_, [](const Node* node) { return visits_add_up(*node); }));
}

void BatchRunner::descend(Node& root) {
  Descent& descent = descents_.emplace_back(Descent{path_.size()});
  ++descent_count_;
  std::span<const RewardSum> amaf;
  for (Node* node = &root;; node = *descent.leaf) {
    if (node->status == Node::Status::leaf) open(*node);
    // RAVE goes by each node's own values, and GRAVE by those of the nearest with enough playouts.
    if (node == &root || node->amaf_playouts >= settings_.amaf_ref) amaf = node->amaf;
    node->last_descent = descent_count_;
    take_step(*node, amaf);
    descent.leaf = &tree_.child(*node, picks_at(path_.size() - 1));
    Node* child = *descent.leaf;
    if (child == nullptr) break;
    if (child->status == Node::Status::leaf && child->sides == nullptr) list_moves(*child);
    if (child == &expanding_ || child->ends_descents() || child->last_descent == descent_count_) {
      descent.end_step = path_.size();
      return;
    }
  }
  descent.end_step = path_.size();
  *descent.leaf = &expanding_;
  const Node& parent = *path_.back();
  for (Role role = 0; role < roles_; ++role)
    moves_[role] = parent.sides[role].moves[picks_at(path_.size() - 1)[role].arm];
  expander_.from(tree_.state_of(parent));
  descent.expansion = expander_.add(moves_);
}

void BatchRunner::rate_moves(const Node& node) {
  std::vector<eval::Decision> decisions;
  for (Role role = 0; role < roles_; ++role) {
    moves_[role] = node.sides[role].moves.front();
    if (chooses(node, role))
      decisions.push_back({tree_.state_of(node), role, node.sides[role].moves, moves_});
  }
  (prior_source_ ? *prior_source_ : evaluator_).rate_moves(decisions, priors_);
}

void BatchRunner::open(Node& node) {
  // First, since it may be cancelled.
  if (settings_.uses_priors()) rate_moves(node);
  tree_.add_arms(node);
  auto prior = priors_.begin();
  for (Role role = 0; role < roles_; ++role) {
    if (!chooses(node, role)) continue;
    RoleArms& side = node.sides[role];
    const std::size_t count = side.moves.size();
    for (std::size_t arm = 0; evaluator_.plan().moves_played && arm < count; ++arm)
      side.first_arm[arm].id = evaluator_.ids().of(role, side.moves[arm]);
    for (std::size_t arm = 0; settings_.uses_priors() && arm < count; ++arm)
      side.first_arm[arm].prior = *prior++;
    if (settings_.mixing != nullptr && tree_policy_.faces_a_rival(node, role))
      side.stakes = tree_.memory().allocate<Stake>(count).data();
    if (tree_policy_.can_keep_scores(side)) {
      side.scores = tree_.memory().allocate<ScoreBlock>(ScoreBlock::needed_for(count)).data();
      tree_policy_.score_arms(node, side);
    }
    if (settings_.widening == 0) continue;
    const std::span<std::uint32_t> order = tree_.memory().allocate<std::uint32_t>(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::uint32_t arm) { return side.first_arm[arm].prior; });
    side.order = order.data();
  }
}

void BatchRunner::take_step(Node& node, std::span<const RewardSum> amaf) {
  path_.push_back(&node);
  for (Role role = 0; role < roles_; ++role) {
    const RoleArms& side = node.sides[role];
    Pick& pick = picks_.emplace_back();
    if (side.moves.size() > 1 && game_.is_chance(role)) {
      std::size_t& made = descents_.back().chance_made;
      pick.arm = fixed_chance_ ? fixed_chance_->arm_at(side, made++) : draw_chance(side, random_.bits());
    } else if (side.moves.size() > 1) {
      pick = tree_policy_.pick(node, role, amaf);
    }
    if (side.first_arm != nullptr) tree_policy_.change_pending(node, side, pick.arm, 1);
  }
  ++node.visits;
}

void BatchRunner::expand(SearchEffort& effort) {
  if (lists_moves_late_) {
    expander_.advance();
    expander_.inspect_endings();
  } else {
    expander_.advance_and_inspect();
  }
  for (const Descent& descent : descents_) {
    if (!descent.expansion) continue;
    const std::size_t step = *descent.expansion;
    const State& state = expander_.state(step);
    if (expander_.faulty(step)) {
      // It has no state by which it could be found.
      describe(*(*descent.leaf = tree_.memory().allocate<Node>(1).data()), nullptr);
    } else if (*descent.leaf = tree_.find(state); *descent.leaf == nullptr) {
      *descent.leaf =
          expander_.is_inspected(step) ? &make_node(state, expander_.position(step)) : &tree_.add(state);
    }
    effort.faults += expander_.faulty(step) ? 1 : 0;
  }
  effort.nodes += expander_.size();
}

void BatchRunner::play_out(SearchEffort& effort) {
  starts_.clear();
  evaluator_.plan().chance_made.clear();
  old_leaves_.resize(descents_.size());
  for (Descent& descent : descents_) {
    const Node& leaf = **descent.leaf;
    if (leaf.ends_descents()) continue;
    descent.start = starts_.size();
    if (!descent.expansion) old_leaves_[starts_.size()].assign(tree_.state_of(leaf));
    starts_.push_back(descent.expansion ? &expander_.state(*descent.expansion)
                                        : &old_leaves_[starts_.size()]);
    if (fixed_chance_) evaluator_.plan().chance_made.push_back(descent.chance_made);
  }
  evaluator_.plan().lengths = effort.streak.holds();
  evaluator_.evaluate(starts_, values_);
  effort.faults += evaluator_.results().faults;
  effort.playouts += starts_.size() * settings_.playouts;
}

void BatchRunner::back_up(const Descent& descent, SearchEffort& effort) {
  const Node* child = *descent.leaf;
  const bool tallies_moves = evaluator_.plan().moves_played;
  if (descent.start) {
    eval::read_rewards(values_, *descent.start, reward_);
  } else {
    std::copy_n(child->rewards, roles_, reward_.begin());
  }
  if (effort.streak.holds()) note_nearness(descent, effort);
  if (tallies_moves) {
    evaluator_.tallies().select(descent.start, evaluator_.ids());
    unadjusted_reward_ = reward_;
  }

  for (std::size_t step = descent.end_step; step-- > descent.first_step; child = path_[step]) {
    Node& node = *path_[step];
    const std::span<const Pick> picks = picks_at(step);
    for (Role role = 0; role < roles_; ++role) {
      if (node.sides[role].first_arm != nullptr)
        tree_policy_.credit(node, node.sides[role], picks[role], reward_[role]);
    }
    if (step == descent.first_step) {
      MoveScore& outlook = effort.outlook[picks[node.mover].arm];
      outlook.samples += 1;
      outlook.reward_sum += reward_[role_];
    }
    if (tallies_moves) tally_moves(node, picks);
    if (!settings_.solves) continue;
    if (solver_.update(node, picks[node.mover].arm, *child))
      tree_policy_.score_arms(node, node.sides[node.mover]);
    // Descents pass over a proved move, but the mover would play it in place of one that looks worse.
    const float mean = node.sides[node.mover].first_arm[picks[node.mover].arm].mean;
    if (node.rewards != nullptr && (node.is_proved() || mean < node.rewards[node.mover]))
      std::copy_n(node.rewards, roles_, reward_.begin());
  }
  effort.depth = std::max(effort.depth, descent.end_step - descent.first_step);
  if (!tallies_moves) return;
  evaluator_.learn_from_tallies();
  if (settings_.uses_priors() && !prior_source_) evaluator_.learn_priors_from_tallies();
}

void BatchRunner::note_nearness(const Descent& descent, SearchEffort& effort) {
  const PlayoutResults& results = evaluator_.results();
  if (descent.start && results.finished(*descent.start) < settings_.playouts) return effort.streak.end();
  effort.streak.note(reward_[role_], evaluator_.rewards().highest(role_));
  const std::size_t depth = descent.end_step - descent.first_step;
  MoveScore& wins = effort.wins[picks_at(descent.first_step)[role_].arm];
  wins.samples += 1;
  wins.nearness_sum += descent.start ? mean_nearness(results, evaluator_.plan(), *descent.start, depth)
                                     : nearness_after(depth + (*descent.leaf)->steps);
}

void BatchRunner::tally_moves(Node& node, std::span<const Pick> picks) {
  const auto playouts = static_cast<float>(settings_.playouts);
  bool any_choice = false;
  for (const Role role : evaluator_.rewards().players()) {
    if (node.sides[role].moves.size() == 1) continue;
    evaluator_.tallies().set(node.sides[role].first_arm[picks[role].arm].id,
                             {playouts, playouts * unadjusted_reward_[role]});
    any_choice = true;
  }
  if (settings_.amaf == Amaf::off || (!any_choice && settings_.amaf != Amaf::grave)) return;
  // Beyond this a float would stop counting, and the values have long since settled.
  constexpr float most_playouts = 1e7F;
  if (node.amaf_playouts >= most_playouts) return;
  if (node.amaf.size() < evaluator_.ids().size()) {
    const std::span<RewardSum> larger =
        tree_.memory().allocate<RewardSum>(evaluator_.ids().size() + evaluator_.ids().size() / 16);
    std::ranges::copy(node.amaf, larger.begin());
    node.amaf = larger;
  }
  node.amaf_playouts += playouts;
  for (const eval::MoveTally& move : evaluator_.tallies().selected()) {
    node.amaf[move.id].count += move.tally.count;
    node.amaf[move.id].reward_sum += move.tally.reward_sum;
  }
}

void BatchRunner::discard() {
  for (std::size_t step = 0; step < path_.size(); ++step) {
    Node& node = *path_[step];
    --node.visits;
    for (Role role = 0; role < roles_; ++role) {
      if (node.sides[role].first_arm != nullptr)
        tree_policy_.change_pending(node, node.sides[role], picks_at(step)[role].arm, -1);
    }
  }
  for (const Descent& descent : descents_) {
    if (descent.leaf != nullptr && *descent.leaf == &expanding_) *descent.leaf = nullptr;
  }
}

}  // namespace ludex::mcts
