#include "search/belief/consistent_states.h"

#include <map>
#include <numeric>
#include <utility>

namespace ludex::belief {
namespace {

// Joint moves to try for each state wanted, before making do with fewer.
constexpr std::size_t work_per_state = 32;
constexpr std::size_t most_remembered = 1U << 20U;
constexpr std::size_t most_substitutions = 2;
constexpr std::uint64_t most_joint_moves = std::uint64_t{1} << 40U;

// A state in which the rules are at fault counts as terminal, since no match goes on from it.
std::vector<StateInfo> inspect_leniently(StateMachine& machine, States states) {
  std::vector<StateInfo> positions;
  try {
    machine.inspect_all(states, positions);
  } catch (const RuleFault&) {
    positions.assign(states.size(), {true, {}, {}, {}});
    for (std::size_t index = 0; states.size() > 1 && index < states.size(); ++index)
      positions[index] = inspect_leniently(machine, states.subspan(index, 1)).front();
  }
  return positions;
}

// The symbols in a term, and each pair of neighbours among them.
void add_features(Term term, const TermStore& terms, Term& before, std::vector<std::uint64_t>& features) {
  const Term symbol = terms.functor(term);
  features.push_back(bits_of(symbol));
  features.push_back(hash_step(hash_step(1, std::exchange(before, symbol)), symbol));
  for (const Term argument : terms.arguments(term)) add_features(argument, terms, before, features);
}

// A percept often repeats part of the move that caused it, as a hand repeats a deal. Trying that move first
// saves going through thousands. It is empty if no move resembles the percepts.
JointMove most_like(std::span<const Term> percepts, const std::vector<Choices>& choices,
                    const TermStore& terms, Random& random) {
  Term before = no_term;
  std::vector<std::uint64_t> wanted;
  for (const Term percept : percepts) add_features(percept, terms, before, wanted);
  std::ranges::sort(wanted);
  JointMove moves;
  bool any_likeness = false;
  std::vector<std::uint64_t> features;
  for (const Choices& legal : choices) {
    const auto likeness = [&](Move move) {
      features.clear();
      if (move != no_move) add_features(move, terms, before = no_term, features);
      const auto shared = std::ranges::count_if(
          features, [&](std::uint64_t feature) { return std::ranges::binary_search(wanted, feature); });
      any_likeness |= shared > 0;
      return std::pair(shared, random.bits());
    };
    std::vector<std::pair<std::ptrdiff_t, std::uint64_t>> scores;
    std::ranges::transform(legal.moves, std::back_inserter(scores), likeness);
    moves.push_back(legal.moves[std::ranges::max_element(scores) - scores.begin()]);
  }
  return any_likeness ? moves : JointMove{};
}

}  // namespace

ConsistentStates::ConsistentStates(const Game& game, Role role, std::uint64_t seed, std::size_t capacity)
    : game_(game), role_(role), capacity_(capacity), random_(seed), steps_(1) {}

void ConsistentStates::observe(Observation observation, Reliability reliability) {
  sort_percepts(observation, game_.terms());
  steps_.push_back({std::move(observation), reliability});
  following_.reset();
  passes_ = 0;
  work_on_this_step_ = 0;
}

bool ConsistentStates::search(StateMachine& machine, const Deadline& deadline) {
  if (!started_) restart(machine);
  bool done = false;
  while (!done && !deadline.passed()) done = !work(machine);
  if (has_states()) count_legal_moves();
  return done;
}

// Returns false if there is nothing more to do.
bool ConsistentStates::work(StateMachine& machine) {
  if (steps_.back().open.size() >= capacity_) return false;
  if (has_states() && work_on_this_step_ >= capacity_ * work_per_state) return false;
  if (const std::optional<std::size_t> step = pick_step()) {
    expand(machine, *step);
    return true;
  }
  if (has_states() || (contradicted_ && !dropped_some_)) return false;
  if (!dropped_some_) relax();
  restart(machine);
  return true;
}

std::vector<State> ConsistentStates::states() const {
  std::vector<State> states;
  for (const Node& node : steps_.back().open) states.push_back(node.state);
  return states;
}

void ConsistentStates::restart(StateMachine& machine) {
  for (Step& step : steps_) step = {std::move(step.observation), step.reliability};
  started_ = true;
  following_.reset();
  remembered_ = 0;
  dropped_some_ = false;
  admit(machine, {{game_.initial_state()}}, steps_.front());
}

// Every history has been ruled out, so some observation is wrong.
void ConsistentStates::relax() {
  const auto is_doubtful = [](const Step& step) { return step.reliability == Reliability::move_unconfirmed; };
  if (substitutions_allowed_ < most_substitutions && std::ranges::any_of(steps_, is_doubtful)) {
    ++substitutions_allowed_;
  } else {
    contradicted_ = true;
    substitutions_allowed_ = 0;
  }
}

// A pass goes on from one step for as long as it finds states. Most start as late as they can. Some start
// anywhere, since the wrong guess may lie far back, under more branches than could ever be tried.
std::optional<std::size_t> ConsistentStates::pick_step() {
  if (following_ && *following_ + 1 < steps_.size()) return following_;
  std::vector<std::size_t> open;
  for (std::size_t step = 0; step + 1 < steps_.size(); ++step) {
    if (!steps_[step].open.empty()) open.push_back(step);
  }
  if (open.empty()) return std::nullopt;
  constexpr std::size_t passes_for_each_jump = 4;
  return ++passes_ % passes_for_each_jump == 0 ? open[random_.below(open.size())] : open.back();
}

void ConsistentStates::expand(StateMachine& machine, std::size_t step) {
  std::deque<Node>& open = steps_[step].open;
  Step& target = steps_[step + 1];
  const Observation& seen = target.observation;
  const bool trusts_percepts = target.reliability != Reliability::lost && !contradicted_;
  const std::size_t batch = std::min(capacity_, std::max<std::size_t>(machine.game().lanes(), 16));

  // The newest nodes take turns, so that the batch is varied.
  std::vector<std::pair<const Node*, JointMove>> tries;
  for (std::size_t before = 1; before != tries.size() && tries.size() < batch;) {
    before = tries.size();
    for (auto node = open.rbegin(); node != open.rend() && tries.size() < batch; ++node) {
      if (node->joint_moves == 0) open_joint_moves(*node, target);
      if (node->untried > 0) tries.emplace_back(&*node, next_joint_move(*node));
    }
  }
  std::vector<Transition> transitions;
  for (const auto& [node, moves] : tries) transitions.push_back({&node->state, moves});
  std::vector<Successor> successors;
  if (!tries.empty()) machine.advance_all(transitions, Percepts::report, successors);
  work_on_this_step_ += tries.size();

  std::vector<Node> children;
  for (std::size_t index = 0; index < tries.size(); ++index) {
    if (trusts_percepts && successors[index].percepts[role_] != seen.percepts) continue;
    const auto& [parent, moves] = tries[index];
    const std::vector<Move>& own = parent->choices[role_].moves;
    const bool overruled = moves[role_] != seen.own_move && std::ranges::count(own, seen.own_move) > 0;
    children.push_back({std::move(successors[index].state), parent->substitutions + (overruled ? 1 : 0)});
  }
  std::erase_if(open, [](const Node& node) { return node.joint_moves > 0 && node.untried == 0; });
  following_.reset();
  const std::size_t remembered_before = remembered_;
  admit(machine, std::move(children), target);
  if (remembered_ != remembered_before && !target.open.empty()) following_ = step + 1;
}

// Narrows the role's own moves to those that the observation allows.
void ConsistentStates::open_joint_moves(Node& node, const Step& target) {
  const Observation& seen = target.observation;
  std::vector<Move>& own = node.choices[role_].moves;
  const bool certain = target.reliability == Reliability::sure && seen.own_move != no_move && !contradicted_;
  const bool legal = std::ranges::count(own, seen.own_move) > 0;
  if (legal && (certain || node.substitutions >= substitutions_allowed_)) own = {seen.own_move};
  node.joint_moves = 1;
  if (certain && !legal) return;
  for (const Choices& choices : node.choices)
    node.joint_moves = std::min(node.joint_moves * choices.moves.size(), most_joint_moves);
  node.untried = node.joint_moves;
  if (node.joint_moves > work_per_state && !seen.percepts.empty())
    node.likeliest = most_like(seen.percepts, node.choices, game_.terms(), random_);
  node.next = random_.below(node.joint_moves);
  node.stride = 1 + random_.below(node.joint_moves);
  while (std::gcd(node.stride, node.joint_moves) != 1) ++node.stride;
}

JointMove ConsistentStates::next_joint_move(Node& node) {
  if (!node.likeliest.empty()) return std::exchange(node.likeliest, {});
  --node.untried;
  node.next = (node.next + node.stride) % node.joint_moves;
  JointMove moves;
  std::uint64_t rest = node.next;
  for (const Choices& choices : node.choices) {
    moves.push_back(choices.moves[rest % choices.moves.size()]);
    rest /= choices.moves.size();
  }
  return moves;
}

void ConsistentStates::admit(StateMachine& machine, std::vector<Node> nodes, Step& step) {
  if (remembered_ > most_remembered) {
    for (Step& each : steps_) each.seen = {};
    remembered_ = 0;
  }
  std::vector<const State*> fresh;
  std::vector<Node*> owners;
  for (Node& node : nodes) {
    if (!step.seen.insert(node.state.key(game_.terms()) + node.substitutions).second) continue;
    fresh.push_back(&node.state);
    owners.push_back(&node);
  }
  if (fresh.empty()) return;
  remembered_ += fresh.size();
  std::vector<StateInfo> positions = inspect_leniently(machine, fresh);
  for (std::size_t index = 0; index < owners.size(); ++index) {
    if (positions[index].terminal) continue;
    owners[index]->choices = std::move(positions[index].choices);
    step.open.push_back(std::move(*owners[index]));
  }
  for (; step.open.size() > 2 * capacity_; step.open.pop_front()) dropped_some_ = true;
}

void ConsistentStates::count_legal_moves() {
  std::map<Move, std::size_t> states_with;
  std::size_t most = 0;
  for (const Node& node : steps_.back().open) {
    for (const Move move : node.choices[role_].moves) most = std::max(most, ++states_with[move]);
  }
  legal_moves_.clear();
  for (const auto& [move, count] : states_with) {
    if (count == most) legal_moves_.push_back(move);
  }
  game_.terms().sort(legal_moves_);
}

}  // namespace ludex::belief
