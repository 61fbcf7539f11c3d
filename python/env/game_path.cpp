#include "python/env/game_path.h"

#include "interpreter/faults.h"
#include "match/seats.h"

namespace ludex::env {
namespace {

Percepts percepts_for(const Game& game) {
  return game.traits().hidden_information ? Percepts::report : Percepts::skip;
}

std::shared_ptr<PathNode> child_of(NodePointer parent, std::span<const Move> moves, Successor next) {
  auto node = std::make_shared<PathNode>();
  node->depth = parent->depth + 1;
  node->parent = std::move(parent);
  node->moves.assign(moves.begin(), moves.end());
  node->percepts = std::move(next.percepts);
  node->state = std::move(next.state);
  return node;
}

}  // namespace

// In a loop, since a long game would overflow the stack.
PathNode::~PathNode() {
  while (parent.use_count() == 1) parent = NodePointer(std::move(parent->parent));
}

std::vector<const PathNode*> PathNode::from_start() const {
  std::vector<const PathNode*> nodes(depth + 1);
  for (const PathNode* node = this; node != nullptr; node = node->parent.get()) nodes[node->depth] = node;
  return nodes;
}

NodePointer first_node(StateMachine& machine, Setup setup) {
  auto node = std::make_shared<PathNode>();
  node->state = with_setup(machine.game().initial_state(), setup);
  // Its order must not tell where it came from.
  machine.game().terms().sort(setup);
  node->setup = std::move(setup);
  machine.inspect_into(node->state, node->position);
  return node;
}

NodePointer next_node(StateMachine& machine, NodePointer parent, JointMove moves) {
  if (parent->depth == limits::match_steps) throw faults::endless(machine.game());
  Successor next = machine.advance(parent->state, moves, percepts_for(machine.game()));
  const std::shared_ptr<PathNode> node = child_of(std::move(parent), moves, std::move(next));
  machine.inspect_into(node->state, node->position);
  return node;
}

void extend_all(StateMachine& machine, std::vector<NodePointer>& nodes,
                const std::vector<std::span<const Move>>& moves) {
  const std::size_t roles = machine.game().role_count();
  std::vector<Transition> transitions(nodes.size());
  std::vector<Successor> successors;
  std::vector<StateInfo> positions;
  for (std::size_t first = 0; first < moves.front().size(); first += roles) {
    for (std::size_t index = 0; index < nodes.size(); ++index)
      transitions[index] = {&nodes[index]->state, moves[index].subspan(first, roles)};
    machine.advance_all(transitions, percepts_for(machine.game()), successors);
    machine.inspect_all(addresses_of(successors), positions);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const std::shared_ptr<PathNode> node =
          child_of(nodes[index], transitions[index].moves, std::exchange(successors[index], {}));
      node->position = std::exchange(positions[index], {});
      nodes[index] = node;
    }
  }
}

scene::ObservationHistory history_of(const PathNode& node, const Game& game, Role role) {
  const std::vector<const PathNode*> nodes = node.from_start();
  scene::ObservationHistory history{role, own_part(nodes.front()->setup, game, role), {}};
  history.steps.reserve(node.depth);
  for (const PathNode* step : std::span(nodes).subspan(1))
    history.steps.push_back(observation_of(game.traits(), role, step->moves, step->percepts));
  return history;
}

GamePath::GamePath(const Playable& playable, StateMachine& machine, NodePointer node)
    : playable_(&playable), node_(std::move(node)), chosen_(playable.game().role_count(), no_move) {
  make_steps(machine);
}

std::vector<Role> GamePath::roles_in_order() const {
  std::vector<Role> roles = playable_->players();
  if (const std::optional<Role> chance = playable_->traits().chance) roles.push_back(*chance);
  return roles;
}

bool GamePath::is_to_move(Role role) const {
  return !node_->position.terminal && chosen_[role] == no_move &&
         playable_->asks(node_->position.choices[role]);
}

std::vector<Role> GamePath::movers() const {
  std::vector<Role> roles = roles_in_order();
  std::erase_if(roles, [&](Role role) { return !is_to_move(role); });
  return roles;
}

std::span<const Move> GamePath::legal_moves(Role role) const {
  return is_to_move(role) ? node_->position.choices[role].moves : std::span<const Move>();
}

GamePath GamePath::after(StateMachine& machine, Role role, Move move) const {
  GamePath next = *this;
  next.chosen_[role] = move;
  next.make_steps(machine);
  return next;
}

void GamePath::make_steps(StateMachine& machine) {
  while (!node_->position.terminal && movers().empty()) {
    JointMove moves = std::exchange(chosen_, JointMove(chosen_.size(), no_move));
    for (Role role = 0; role < moves.size(); ++role) {
      if (moves[role] == no_move) moves[role] = node_->position.choices[role].moves.front();
    }
    node_ = next_node(machine, node_, std::move(moves));
  }
}

std::vector<std::pair<Role, Move>> GamePath::choices() const {
  const std::vector<Role> roles = roles_in_order();
  std::vector<std::pair<Role, Move>> choices;
  for (const PathNode* node : node_->from_start()) {
    for (const Role role : roles) {
      if (node->parent && playable_->asks(node->parent->position.choices[role]))
        choices.emplace_back(role, node->moves[role]);
    }
  }
  for (const Role role : roles) {
    if (chosen_[role] != no_move) choices.emplace_back(role, chosen_[role]);
  }
  return choices;
}

}  // namespace ludex::env
