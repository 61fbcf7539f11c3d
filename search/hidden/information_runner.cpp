#include "search/hidden/information_runner.h"

#include "base/assert.h"
#include "search/prior/prior.h"

namespace ludex::hidden {

InformationRunner::InformationRunner(mcts::SharedSearch& search, Random random)
    : BatchRunner(search, random, false),
      one_observer_(search.options.text("observers") == "single" || !game_.traits().hidden_information),
      discount_(evaluator_, search.options, role_) {
  evaluator_.plan().lengths = true;
}

void InformationRunner::begin_search(const Deadline& deadline) {
  BatchRunner::begin_search(deadline);
  age();
  discount_.begin_search();
  notable_sides_.clear();
}

void InformationRunner::measure_the_game() {
  if (!discount_.is_undecided()) return;
  begin_batch(settings_.leaves);
  draw_worlds();
  play_from_leaves();
  play_out();
}

void InformationRunner::descend() {
  draw_worlds();
  for (std::size_t depth = 1; step_down(depth == limits::match_steps);) ++depth;
  play_from_leaves();
}

void InformationRunner::draw_worlds() {
  belief::Particles determinizations = resample(*particles_, descents_.size(), random_);
  // Otherwise a move's place in the batch would go with a determinization's.
  prior::shuffle(determinizations, random_);
  states_.clear();
  for (const belief::Particle& particle : determinizations) states_.push_back(&particle.now->state);
  machine_->inspect_all(states_, positions_);
  worlds_.resize(descents_.size());
  for (std::size_t index = 0; index < worlds_.size(); ++index) {
    World& world = worlds_[index];
    world.state = *states_[index];
    std::swap(world.position, positions_[index]);
    world.keys.clear();
    for (Role role = 0; role < game_.role_count(); ++role) world.keys.push_back(key_at_the_root(role));
    world.goes_on = !world.position.terminal;
    world.faulty = false;
  }
}

void InformationRunner::play_from_leaves() {
  for (std::size_t index = 0; index < worlds_.size(); ++index) {
    const World& world = worlds_[index];
    if (!world.faulty && !world.position.terminal) play_from(descents_[index], world.state);
  }
}

// Returns whether any descent made a step.
bool InformationRunner::step_down(bool is_the_last) {
  moving_.clear();
  expander_.clear();
  for (std::size_t index = 0; index < worlds_.size(); ++index) {
    World& world = worlds_[index];
    if (!world.goes_on) continue;
    choose_moves(index);
    ++descents_[index].depth;
    moving_.push_back(&world);
    expander_.from(world.state.view());
    expander_.add(world.moves);
  }
  if (moving_.empty()) return false;
  expander_.advance_and_inspect(Percepts::report);
  for (std::size_t step = 0; step < moving_.size(); ++step) {
    World& world = *moving_[step];
    const StateInfo* position = expander_.position(step);
    world.faulty = position == nullptr;
    world.goes_on &= position != nullptr && !position->terminal && !is_the_last;
    if (position == nullptr) continue;
    world.state = expander_.state(step);
    world.position = *position;
    if (world.goes_on) extend_keys(world, step);
  }
  return true;
}

// Null if it is new and the tree is full.
mcts::Node* InformationRunner::node_for(Word key, Role role) {
  if (tree_.bytes() >= most_bytes_) return tree_.find({&key, 1});
  return &tree_.find_or_add({&key, 1}, arena_, [&](mcts::Node& node) -> mcts::Node& {
    ++effort_.nodes;
    mcts::Tree::add_growing_side(node, role, evaluator_.plan().moves_played, arena_);
    return node;
  });
}

void InformationRunner::find_arms(mcts::RoleArms& side, std::span<const Move> legal) {
  legal_arms_.clear();
  // Moves mostly come in the order in which they were added, so each search starts after the last.
  std::uint32_t arm = 0;
  for (const Move move : legal) {
    const std::span<const Move> known = side.moves();
    if (arm >= known.size() || known[arm] != move)
      arm = static_cast<std::uint32_t>(std::ranges::find(known, move) - known.begin());
    if (arm == known.size()) {
      mcts::Tree::widen(side, move, arena_);
      if (side.ids != nullptr) side.ids[arm] = evaluator_.ids().of(side.role, move);
    }
    ++side.available[arm];
    legal_arms_.push_back(arm++);
  }
}

void InformationRunner::choose_moves(std::size_t descent) {
  constexpr std::uint32_t visits_worth_noting = 8;
  World& world = worlds_[descent];
  const std::vector<Choices>& choices = world.position.choices;
  const auto chooses = [&](Role role) { return choices[role].moves.size() > 1 && !game_.is_chance(role); };
  const bool together = std::ranges::count_if(evaluator_.rewards().players(), chooses) > 1;
  world.moves.clear();
  for (Role role = 0; role < choices.size(); ++role) {
    mcts::Node* const node = chooses(role) ? node_for(world.keys[role], role) : nullptr;
    if (node == nullptr) {
      world.moves.push_back(choices[role].moves[choices[role].draw(random_)]);
      world.goes_on &= !chooses(role);
      continue;
    }
    const LockHolder holder(tree_.is_shared(), node->lock);
    mcts::RoleArms& side = node->mover();
    find_arms(side, choices[role].moves);
    const mcts::Pick pick = tree_policy_.take(side, {together, {}, legal_arms_});
    add_step(descents_[descent], *node, side, pick);
    world.moves.push_back(side.first_move[pick.arm]);
    const mcts::Arm& arm = side.first_arm[pick.arm];
    LUDEX_SLOW_ASSERT(arm.visits + arm.pending <= side.available[pick.arm]);
    if (role == role_ && arm.visits + arm.pending == visits_worth_noting) notable_sides_.push_back(&side);
    world.goes_on &= arm.visits > 0;
  }
}

// A single observer's tree branches on its own percepts, and on every player's move as if it were seen.
void InformationRunner::extend_keys(World& world, std::size_t step) {
  for (const Role role : evaluator_.rewards().players()) {
    Word& key = world.keys[role];
    for (Role mover = 0; mover < world.moves.size(); ++mover) {
      const bool is_public = !game_.is_chance(mover) || !game_.traits().hidden_information;
      if (mover == role || (one_observer_ && is_public)) key = hash_step(key, world.moves[mover]);
    }
    for (const Term percept : expander_.percepts(step, one_observer_ ? role_ : role))
      key = hash_step(key, percept);
    key = hash_step(key, no_term);
  }
}

void InformationRunner::conclude(std::size_t descent, std::span<float> rewards) {
  const Descent& done = descents_[descent];
  const World& world = worlds_[descent];
  if (world.faulty) {
    std::ranges::fill(rewards, eval::Rewards::unknown);
    ++effort_.faults;
  } else if (world.position.terminal) {
    evaluator_.rewards().of_terminal(world.position, rewards);
    discount_.of_terminal(done.depth, rewards);
  } else {
    discount_.of_playouts(done.start, done.depth, rewards);
  }
  if (!world.faulty) note_nearness(done, 0);
  mcts::SearchEffort::at(effort_.outlook, 0).add_samples({1, rewards[role_]});
}

}  // namespace ludex::hidden
