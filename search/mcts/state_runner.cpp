#include "search/mcts/state_runner.h"

#include <numeric>

#include "base/assert.h"
#include "search/eval/evaluators.h"
#include "search/game_knowledge.h"

namespace ludex::mcts {
namespace {

bool needs_tallies(const SharedSearch& search) {
  return search.settings.amaf != Amaf::off ||
         (search.settings.uses_priors() && !search.game.traits().has_heuristic && !search.network);
}

// In pairs of tallies, which fill a vector.
void add_tallies(std::span<const RewardSum> tallies, RewardSum* sums) {
  using Pair [[gnu::vector_size(2 * sizeof(RewardSum)), gnu::aligned(alignof(RewardSum)), gnu::may_alias]] =
      float;
  for (std::size_t id = 0; id < tallies.size(); id += 2)
    *reinterpret_cast<Pair*>(sums + id) += *reinterpret_cast<const Pair*>(&tallies[id]);
}

}  // namespace

StateRunner::StateRunner(SharedSearch& search, Random random)
    : BatchRunner(search, random, needs_tallies(search)),
      lists_moves_late_(game_.lanes() > 1 && game_.has_cheap_single_steps()),
      solver_(game_, role_, settings_, evaluator_.rewards(), arena_),
      // PUCT takes priors for odds, but only a network's are: the others put the worst-looking move at 0.
      least_prior_(settings_.selection->name == "puct" && !search.network ? 0.3F : 0),
      arms_(game_.role_count()) {
  if (search.network) {
    prior_source_ = search.network();
    if (const double trust = search.options.number("trust"); trust > 0)
      evaluator_.blend_with(search.network(), static_cast<float>(trust));
  } else if (settings_.uses_priors() && game_.traits().has_heuristic) {
    // Priors do not depend on the heuristic's scale.
    prior_source_ = eval::heuristic_evaluator(*machine_, 1);
  }
  if (settings_.sees_wins && !tactics_of(game_).wins.empty()) scout_.emplace(*machine_, tactics_of(game_));
  if (settings_.trees == 1 || !game_.traits().chance) return;
  PlayoutPlan with_fixed_chance = evaluator_.plan();
  with_fixed_chance.chance_sequence = {no_move};
  game_.get_ready_for(with_fixed_chance);
}

Node& StateRunner::make_root(const State& state) {
  if (settings_.trees > 1) {
    fixed_chance_.emplace(*machine_, state, random_);
    evaluator_.plan().chance_sequence = fixed_chance_->sequence();
  }
  const StateInfo position = machine_->inspect(state);
  return tree_.find_or_add(state.words(), arena_,
                           [&](Node& node) -> Node& { return describe(node, &position); });
}

// `position` is null for a fault.
Node& StateRunner::describe(Node& node, const StateInfo* position) {
  if (position != nullptr && !position->terminal) {
    tree_.list_moves(node, *position, arena_);
    return node;
  }
  node.rewards = arena_.allocate<float>(game_.role_count());
  const std::span<float> rewards(node.rewards, game_.role_count());
  std::ranges::fill(rewards, eval::Rewards::unknown);
  if (position != nullptr) evaluator_.rewards().of_terminal(*position, rewards);
  node.status.set(position == nullptr ? Node::Status::faulty : Node::Status::terminal);
  return node;
}

void StateRunner::descend() {
  walks_.assign(descents_.size(), {root_});
  going_.resize(descents_.size());
  std::iota(going_.begin(), going_.end(), 0);
  expanding_.clear();
  expander_.clear();
  while (!going_.empty()) {
    std::size_t still_going = 0;
    for (const std::uint32_t descent : going_) {
      going_[still_going] = descent;
      still_going += arrive(descent) ? 1 : 0;
    }
    going_.resize(still_going);
    for (const std::uint32_t descent : going_) {
      const auto* const scores = reinterpret_cast<const std::byte*>(walks_[descent].node->mover().scores);
      for (std::size_t line = 0; scores != nullptr && line < 4; ++line)
        __builtin_prefetch(scores + 64 * line);
    }
    LockHolder holder(tree_.is_shared());
    for (const std::uint32_t descent : going_) {
      holder.move_to(walks_[descent].node->lock);
      step_down(descent);
    }
  }
  expand();
  evaluator_.plan().lengths = effort_.streak.holds();
}

// Every circle has a step that does not go one ply deeper.
bool StateRunner::closes_a_circle(std::size_t descent) const {
  const Walk& walk = walks_[descent];
  if (walk.parent == nullptr || walk.node->ply > walk.parent->ply) return false;
  for (std::uint32_t step = descents_[descent].last_step; step != none; step = steps_[step].previous) {
    if (steps_[step].node == walk.node) return true;
  }
  return false;
}

// Returns whether the descent goes on from where it has got to.
bool StateRunner::arrive(std::uint32_t descent) {
  const Walk& walk = walks_[descent];
  if (walk.node != nullptr && walk.node->is_leaf()) open(*walk.node);
  if (walk.node != nullptr && walk.node->ends_descents()) return false;
  if (walk.node != nullptr && !closes_a_circle(descent)) {
    __builtin_prefetch(walk.node->first_side);
    return true;
  }
  moves_.assign(walk.parent->joint_move, walk.parent->joint_move + game_.role_count());
  std::uint32_t step = descents_[descent].last_step;
  for (std::size_t side = 0; side < walk.parent->side_count; ++side, step = steps_[step].previous)
    moves_[steps_[step].side->role] = steps_[step].side->first_move[steps_[step].pick.arm];
  expander_.from(state_of(*walk.parent));
  expander_.add(moves_);
  expanding_.push_back(descent);
  return false;
}

bool StateRunner::has_rivals(const Node& node) const {
  return node.is_simultaneous() &&
         std::ranges::count_if(node.sides(), [&](const RoleArms& side) { return is_a_choice(side); }) > 1;
}

void StateRunner::step_down(std::uint32_t descent) {
  Walk& walk = walks_[descent];
  Node& node = *walk.node;
  TreePolicy::Situation situation = {has_rivals(node)};
  LockHolder amaf_holder(tree_.is_shared());
  // RAVE goes by each node's own values, and GRAVE by those of the nearest with enough playouts.
  if (node.amaf != nullptr && (walk.amaf == nullptr || node.amaf->playouts.get() >= settings_.amaf_ref))
    walk.amaf = node.amaf;
  if (walk.amaf != nullptr) {
    amaf_holder.move_to(walk.amaf->lock);
    situation.amaf = walk.amaf->tallies;
  }
  for (std::size_t index = 0; index < node.side_count; ++index) {
    RoleArms& side = node.first_side[index];
    Pick pick;
    if (is_a_choice(side)) {
      pick = tree_policy_.take(side, situation);
    } else {
      if (side.count > 1)
        pick.arm = fixed_chance_ ? fixed_chance_->arm_at(side, walk.chance_made++)
                                 : draw_chance(side, random_.bits());
      TreePolicy::take(side, pick.arm);
    }
    arms_[index] = pick.arm;
    add_step(descents_[descent], node, side, pick);
  }
  ++descents_[descent].depth;
  walk.parent = &node;
  walk.link = &Tree::child(node, std::span(arms_).first(node.side_count), arena_);
  walk.node = *walk.link;
  __builtin_prefetch(walk.node);
}

void StateRunner::rate_moves(const Node& node) {
  decisions_.clear();
  for (const RoleArms& side : node.sides()) {
    if (is_a_choice(side))
      decisions_.push_back({state_of(node), side.role, side.moves(), {node.joint_move, game_.role_count()}});
  }
  (prior_source_ ? *prior_source_ : evaluator_).rate_moves(decisions_, priors_);
  for (float& prior : priors_) prior += least_prior_ * (1 - prior);
}

void StateRunner::open(Node& node) {
  const LockHolder holder(tree_.is_shared(), node.lock);
  if (node.status.get() == Node::Status::unlisted) {
    opened_.assign(state_of(node));
    try {
      machine_->inspect_into(opened_, position_);
      describe(node, &position_);
    } catch (const RuleFault&) {
      describe(node, nullptr);
    }
  }
  if (!node.is_leaf()) return;
  // First, since it may be cancelled.
  if (settings_.uses_priors()) rate_moves(node);
  std::span<const float> priors = priors_;
  bool has_a_choice = false;
  for (RoleArms& side : node.sides()) {
    if (is_a_choice(side)) equip(side, has_rivals(node), priors);
    side.first_arm = arena_.allocate<Arm>(side.count);
    has_a_choice |= is_a_choice(side);
  }
  if (node.is_simultaneous()) node.mover().edges = arena_.allocate<Edge*>(node.mover().count);
  if (settings_.amaf == Amaf::grave || (settings_.amaf != Amaf::off && has_a_choice))
    node.amaf = arena_.allocate<AmafTable>();
  node.status.set(Node::Status::inner);
}

// Takes the side's own from the front of the priors.
void StateRunner::equip(RoleArms& side, bool faces_a_rival, std::span<const float>& priors) {
  if (settings_.mixing != nullptr && faces_a_rival) side.stakes = arena_.allocate<Stake>(side.count);
  if (tree_policy_.can_keep_scores(side))
    side.scores = arena_.allocate<ScoreBlock>(ScoreBlock::needed_for(side.count));
  if (evaluator_.plan().moves_played) {
    side.ids = arena_.allocate<MoveId>(side.count);
    std::ranges::transform(side.moves(), side.ids,
                           [&](Move move) { return evaluator_.ids().of(side.role, move); });
  }
  if (!settings_.uses_priors()) return;
  side.priors = arena_.copy(priors.data(), side.count);
  priors = priors.subspan(side.count);
  if (settings_.widening == 0) return;
  side.order = arena_.allocate<std::uint32_t>(side.count);
  std::iota(side.order, side.order + side.count, 0);
  std::stable_sort(side.order, side.order + side.count,
                   [&](std::uint32_t a, std::uint32_t b) { return side.priors[a] > side.priors[b]; });
}

void StateRunner::look_at_new_states() {
  wins_.assign(expander_.size(), nullptr);
  to_inspect_.clear();
  Outlook outlook;
  for (std::size_t step = 0; step < expander_.size(); ++step) {
    if (expander_.faulty(step)) continue;
    bool is_needed = !lists_moves_late_;
    try {
      if (scout_) {
        scout_->look_at(expander_.state(step), outlook);
        wins_[step] = outlook.win;
        is_needed |= outlook.ending != nullptr;
      } else {
        is_needed = is_needed || machine_->is_terminal(expander_.state(step));
      }
    } catch (const RuleFault&) {
      is_needed = true;
    }
    if (is_needed) to_inspect_.push_back(step);
  }
  expander_.inspect(to_inspect_);
}

Node& StateRunner::describe_new(Node& node, std::size_t step) {
  if (wins_[step] == nullptr)
    return expander_.is_inspected(step) ? describe(node, expander_.position(step)) : node;
  node.steps.set(1);
  return describe(node, wins_[step]);
}

void StateRunner::expand() {
  expander_.advance();
  look_at_new_states();
  effort_.nodes += expanding_.size();
  new_states_.clear();
  for (std::size_t step = 0; step < expanding_.size(); ++step) new_states_.push_back(&expander_.state(step));
  tree_.prefetch(new_states_);
  evaluator_.plan().chance_made.clear();
  LockHolder holder(tree_.is_shared());
  for (std::size_t step = 0; step < expanding_.size(); ++step) {
    Walk& walk = walks_[expanding_[step]];
    const State& state = expander_.state(step);
    holder.move_to(walk.parent->lock);
    effort_.faults += expander_.faulty(step) ? 1 : 0;
    // A fault has no state by which it could be found. Another descent may have made the child meanwhile.
    if (*walk.link == nullptr && expander_.faulty(step))
      *walk.link = &describe(*arena_.allocate<Node>(), nullptr);
    if (*walk.link == nullptr) {
      *walk.link = &tree_.find_or_add(state.words(), arena_, [&](Node& node) -> Node& {
        node.ply = static_cast<std::uint16_t>(walk.parent->ply + 1);
        return describe_new(node, step);
      });
    }
    walk.node = *walk.link;
    if (walk.node->ends_descents()) continue;
    play_from(descents_[expanding_[step]], state);
    if (fixed_chance_) evaluator_.plan().chance_made.push_back(walk.chance_made);
  }
}

void StateRunner::conclude(std::size_t descent, std::span<float> rewards) {
  const Descent& done = descents_[descent];
  const bool has_played = done.start != none;
  child_ = walks_[descent].node;
  if (!has_played) std::copy_n(child_->rewards, rewards.size(), rewards.begin());
  if (effort_.streak.holds()) {
    if (has_played && evaluator_.results().finished(done.start) < settings_.playouts) effort_.streak.end();
    effort_.streak.note(rewards[role_], evaluator_.rewards().highest(role_));
    note_nearness(done, child_->steps.get());
  }
  if (settings_.amaf == Amaf::off) return;
  leaf_reward_.assign(rewards.begin(), rewards.end());
  tallies_.assign((evaluator_.ids().size() + 1) / 2 * 2, {});
  if (has_played)
    evaluator_.tallies().add_up(done.start * settings_.playouts, (done.start + 1) * settings_.playouts,
                                tallies_);
}

// A node's mover is the last of its sides to be credited.
bool StateRunner::after_credit(const Step& step, std::span<float> rewards) {
  if (settings_.amaf != Amaf::off) tally_moves(step);
  Node& node = *step.node;
  if (step.side != node.first_side) return true;
  if (step.previous == none)
    SearchEffort::at(effort_.outlook, step.pick.arm).add_samples({1, rewards[role_]});
  if (!settings_.solves) return true;
  solver_.update(node, step.pick.arm, *std::exchange(child_, &node));
  // Descents pass over a proved move, but the mover would play it in place of one that looks worse.
  if (node.rewards != nullptr &&
      (node.is_proved() || step.side->first_arm[step.pick.arm].mean < node.rewards[step.side->role]))
    std::copy_n(node.rewards, rewards.size(), rewards.begin());
  // Nor would it play a move that is proved to lose. Counting those would make every threat look like a win.
  return node.is_proved() || !is_a_choice(*step.side) ||
         step.side->proof(step.pick.arm).upper > evaluator_.rewards().lowest();
}

// A move in the tree was made in all of the iteration's playouts.
void StateRunner::tally_moves(const Step& step) {
  // Beyond this a float would stop counting, and the values have long since settled.
  constexpr float most_playouts = 1e7F;
  const auto playouts = static_cast<float>(settings_.playouts);
  if (step.side->ids != nullptr) {
    const MoveId id = step.side->ids[step.pick.arm];
    // Another thread may have met it first.
    if (id >= tallies_.size()) tallies_.resize(id / 2 * 2 + 2);
    tallies_[id] = {playouts, playouts * leaf_reward_[step.side->role]};
  }
  AmafTable* const table = step.node->amaf;
  if (step.side != step.node->first_side || table == nullptr || table->playouts.get() >= most_playouts)
    return;
  const LockHolder holder(tree_.is_shared(), table->lock);
  if (const std::span<RewardSum> old = table->tallies; old.size() < tallies_.size()) {
    const std::size_t size = tallies_.size() + tallies_.size() / 16;
    table->tallies = {arena_.allocate<RewardSum>(size), size};
    std::ranges::copy(old, table->tallies.begin());
  }
  add_tallies(tallies_, table->tallies.data());
  table->playouts.set(table->playouts.get() + playouts);
}

}  // namespace ludex::mcts
