#include "search/hidden/information_runner.h"

#include "base/assert.h"
#include "search/odds.h"
#include "search/prior/prior.h"

namespace ludex::hidden {

Word key_after(Word key, std::span<const Move> moves, std::span<const Term> percepts) {
  for (const Move move : moves) key = hash_step(key, move);
  for (const Term percept : percepts) key = hash_step(key, percept);
  return hash_step(key, no_term);
}

InformationRunner::InformationRunner(mcts::SharedSearch& search, Random random)
    : BatchRunner(search, random, false),
      one_observer_(search.options.text("observers") == "single" || !game_.traits().hidden_information),
      others_follow_the_policy_(search.network && search.options.text("opponents") == "policy"),
      policy_(search.network ? search.network() : nullptr),
      discount_(evaluator_, search.options, role_) {
  evaluator_.plan().lengths = true;
  if (search.network)
    evaluator_.blend_with(search.network(), static_cast<float>(search.options.number("trust")));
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
    for (Role role = 0; role < game_.role_count(); ++role)
      world.keys.push_back(role == role_ ? root_key_ : ~root_key_ + role);
    world.steps_of_others = 0;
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
  if (policy_) find_priors();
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
    mcts::Tree::add_growing_side(node, role, evaluator_.plan().moves_played, policy_ != nullptr, arena_);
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

// The others' nodes hold many views, so the policy is asked again at each visit.
void InformationRunner::find_priors() {
  decisions_.clear();
  for (const World& world : worlds_) {
    for (Role role = 0; world.goes_on && role < game_.role_count(); ++role) {
      if (chooses(world, role))
        decisions_.push_back({world.state.view(), role, world.position.choices[role].moves, {}});
    }
  }
  next_prior_ = 0;
  if (!decisions_.empty()) policy_->rate_moves(decisions_, priors_);
}

void InformationRunner::choose_moves(std::size_t descent) {
  // A batch would wait long for the few descents in which the searcher has nothing more to choose.
  constexpr std::size_t most_steps_of_others = 12;
  World& world = worlds_[descent];
  world.steps_of_others = chooses(world, role_) ? 0 : world.steps_of_others + 1;
  world.moves.clear();
  for (Role role = 0; role < game_.role_count(); ++role) {
    const Choices& choices = world.position.choices[role];
    if (!chooses(world, role)) {
      world.moves.push_back(choices.moves[choices.draw(random_)]);
      continue;
    }
    const auto priors = std::span(priors_).subspan(next_prior_, policy_ ? choices.moves.size() : 0);
    next_prior_ += priors.size();
    if (role != role_ && others_follow_the_policy_) {
      world.moves.push_back(choices.moves[pick_by_odds(priors, random_.fraction())]);
      world.goes_on &= world.steps_of_others < most_steps_of_others;
    } else {
      world.moves.push_back(choose_in_the_tree(descent, role, priors));
    }
  }
}

Move InformationRunner::choose_in_the_tree(std::size_t descent, Role role, std::span<const float> priors) {
  constexpr std::uint32_t visits_worth_noting = 8;
  World& world = worlds_[descent];
  const Choices& choices = world.position.choices[role];
  mcts::Node* const node = node_for(world.keys[role], role);
  if (node == nullptr) {
    world.goes_on = false;
    return choices.moves[policy_ ? pick_by_odds(priors, random_.fraction()) : choices.draw(random_)];
  }
  const bool faces_a_rival =
      !others_follow_the_policy_ && std::ranges::any_of(evaluator_.rewards().players(), [&](Role other) {
        return other != role && chooses(world, other);
      });
  const LockHolder holder(tree_.is_shared(), node->lock);
  mcts::RoleArms& side = node->mover();
  find_arms(side, choices.moves);
  for (std::size_t move = 0; move < priors.size(); ++move) side.priors[legal_arms_[move]] = priors[move];
  const mcts::Pick pick = tree_policy_.take(side, {faces_a_rival, {}, legal_arms_});
  add_step(descents_[descent], *node, side, pick);
  const mcts::Arm& arm = side.first_arm[pick.arm];
  LUDEX_SLOW_ASSERT(arm.visits + arm.pending <= side.available[pick.arm]);
  if (role == role_ && arm.visits + arm.pending == visits_worth_noting) notable_sides_.push_back(&side);
  world.goes_on &= arm.visits > 0;
  return side.first_move[pick.arm];
}

// A single observer's tree branches on its own percepts, and on every player's move as if it were seen.
void InformationRunner::extend_keys(World& world, std::size_t step) {
  for (const Role role : evaluator_.rewards().players()) {
    if (role != role_ && others_follow_the_policy_) continue;
    seen_moves_.clear();
    for (Role mover = 0; mover < world.moves.size(); ++mover) {
      const bool is_public = !game_.is_chance(mover) || !game_.traits().hidden_information;
      if (mover == role || (one_observer_ && is_public)) seen_moves_.push_back(world.moves[mover]);
    }
    world.keys[role] =
        key_after(world.keys[role], seen_moves_, expander_.percepts(step, one_observer_ ? role_ : role));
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
