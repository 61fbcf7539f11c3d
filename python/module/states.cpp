#include <fmt/format.h>

#include "python/env/information_key.h"
#include "python/env/observation_layout.h"
#include "python/env/possible_paths.h"
#include "python/env/vector_env.h"
#include "python/module/bindings.h"
#include "python/module/calls.h"
#include "ui/terminal/drawing/scene_text.h"

namespace ludex::python {
namespace {

const env::PathNode& node_of(const BoundState& state) { return *state.path.node(); }

// A value for each player, from one for each role.
template <class Value>
std::vector<Value> of_players(const BoundGame& game, const std::vector<Value>& values) {
  std::vector<Value> some;
  for (const Role role : game.playable.players()) some.push_back(values.empty() ? Value() : values[role]);
  return some;
}

std::vector<int> movers(const BoundState& state) {
  std::vector<int> players;
  for (const Role role : state.path.movers()) players.push_back(state.game->playable.player_of(role));
  return players;
}

std::vector<std::uint32_t> chance_weights(const BoundState& state) {
  const Role chance = state.game->playable.role_of(env::Playable::chance);
  if (!state.path.is_to_move(chance)) return {};
  const Choices& choices = node_of(state).position.choices[chance];
  return choices.weights.empty() ? std::vector<std::uint32_t>(choices.moves.size(), 1) : choices.weights;
}

BoundState after(const BoundState& state, int player, py::handle given) {
  BoundGame& game = *state.game;
  const Role role = game.playable.role_of(player);
  if (!state.path.is_to_move(role))
    throw env::IllegalMove(fmt::format("{} is not to move here", game.playable.game().role_name(role)));
  if (player == env::Playable::chance && !py::isinstance<py::str>(given))
    throw env::IllegalMove("chance is to move here, and its moves have no action numbers");
  const Move move = game.legal_move(given, state.path.legal_moves(role), role);
  return {state.game, state.path.after(*game.machine, role, move)};
}

std::vector<std::string> sorted_facts(const BoundState& state) {
  std::vector<Term> facts = node_of(state).state.facts();
  state.game->playable.terms().sort(facts);
  return state.game->texts(facts);
}

py::list choices_made(const BoundState& state) {
  py::list choices;
  for (const auto& [role, move] : state.path.choices())
    choices.append(py::make_tuple(state.game->playable.player_of(role), state.game->text(move)));
  return choices;
}

// Of the facts, the choices for the coming step, and with hidden information what each player has seen.
std::uint64_t identity(const BoundState& state) {
  const env::Playable& playable = state.game->playable;
  const TermStore& terms = playable.terms();
  std::uint64_t hash = env::key::mix(node_of(state).state.key(terms));
  for (Role role = 0; role < playable.game().role_count(); ++role) {
    hash += env::key::part_of_move(role, state.path.chosen()[role], terms);
    if (playable.traits().hidden_information && !playable.game().is_chance(role))
      hash += env::key::of(history_of(node_of(state), playable.game(), role), terms);
  }
  return hash;
}

std::vector<double> play_out(const BoundState& state, std::uint64_t games, std::uint64_t seed) {
  const Game& game = state.game->playable.game();
  std::vector<double> means;
  run_interruptibly([&](const Deadline& deadline) {
    const std::unique_ptr<StateMachine> machine = game.make_machine();
    machine->set_deadline(deadline);
    PlayoutPlan plan;
    plan.playouts_per_start = games;
    const JointMove& chosen = state.path.chosen();
    if (std::ranges::count(chosen, no_move) < std::ssize(chosen)) plan.forced = {{chosen}};
    Random random(seed);
    const PlayoutResults results = machine->play_out(std::array{&node_of(state).state}, plan, random);
    for (const Role role : state.game->playable.players()) means.push_back(results.mean_goal(0, role));
  });
  return means;
}

scene::Painter& painter_of(BoundGame& game) {
  if (!game.painter) game.painter.emplace(game.playable.game());
  return *game.painter;
}

std::string drawing_of(const scene::Scene& scene, const Game& game, bool coloured) {
  std::vector<std::string> roles;
  for (Role role = 0; role < game.role_count(); ++role) roles.push_back(game.role_name(role));
  terminal::Legend legend;
  return draw_scene(scene, roles, legend, {coloured});
}

std::string draw_state(const BoundState& state, bool coloured) {
  const env::PathNode& node = node_of(state);
  const scene::OpenView view{node.state, node.parent ? &node.parent->state : nullptr, node.moves};
  return drawing_of(painter_of(*state.game).paint(view, std::nullopt, {}), state.game->playable.game(),
                    coloured);
}

std::string draw_view(const BoundView& view, bool coloured) {
  const Game& game = view.game->playable.game();
  scene::Painter& painter = painter_of(*view.game);
  return drawing_of(game.traits().hidden_information
                        ? painter.paint(view.history, view.legal_moves)
                        : painter.paint({view.state}, view.history.role, view.legal_moves),
                    game, coloured);
}

BoundView view_of(const BoundState& state, int player) {
  const env::Playable& playable = state.game->playable;
  if (player == env::Playable::chance) throw UsageError("chance has no view; name a role");
  const Role role = playable.role_of(player);
  const std::span<const Move> legal_moves = state.path.legal_moves(role);
  const env::PathNode& node = node_of(state);
  return {state.game,
          history_of(node, playable.game(), role),
          node.state,
          {legal_moves.begin(), legal_moves.end()},
          node.position.terminal};
}

void write_observation(const BoundView& view, py::handle array) {
  const env::ObservationLayout& layout = view.game->layout();
  layout.write(view.game->playable.player_of(view.history.role), view.state.view(), &view.history,
               items_of<std::uint8_t>(array, layout.size()));
}

void write_mask(const BoundView& view, py::handle array) {
  const GameNumbers& numbers = view.game->playable.numbers();
  env::write_mask(numbers, view.legal_moves, items_of<std::uint8_t>(array, numbers.actions.terms().size()));
}

// For each step, the role's own move and its percepts. If nothing is hidden, those are the others' moves.
py::list steps_seen(const BoundView& view) {
  BoundGame& game = *view.game;
  py::list steps;
  for (const Observation& step : view.history.steps) {
    std::vector<std::string> percepts = game.texts(step.percepts);
    for (Role role = 0; role < step.all_moves.size(); ++role) {
      if (role == view.history.role || step.all_moves[role] == no_move) continue;
      percepts.push_back(
          fmt::format("(did {} {})", game.playable.game().role_name(role), game.text(step.all_moves[role])));
    }
    steps.append(py::make_tuple(
        step.own_move == no_move ? std::nullopt : std::optional(game.text(step.own_move)), percepts));
  }
  return steps;
}

py::tuple beliefs(const BoundView& view, std::size_t samples, std::uint64_t seed) {
  BoundGame& game = *view.game;
  env::PossiblePaths paths;
  run_interruptibly([&](const Deadline& deadline) {
    paths =
        env::find_possible_paths(game.playable.game(), view.history, view.is_over, samples, seed, deadline);
  });
  std::vector<BoundState> states;
  for (const env::NodePointer& node : paths.nodes)
    states.push_back({view.game, {game.playable, *game.machine, node}});
  return py::make_tuple(states, paths.probabilities, paths.exact);
}

}  // namespace

void bind_states(py::module_& module) {
  py::class_<BoundView>(module, "View")
      .def("player", [](const BoundView& view) { return view.game->playable.player_of(view.history.role); })
      .def("legal_moves", [](const BoundView& view) { return view.game->texts(view.legal_moves); })
      .def("setup", [](const BoundView& view) { return view.game->texts(view.history.setup); })
      .def("key",
           [](const BoundView& view) { return env::key::of(view.history, view.game->playable.terms()); })
      .def("write_observation", &write_observation)
      .def("write_mask", &write_mask)
      .def("steps", &steps_seen)
      .def("beliefs", &beliefs)
      .def("draw", &draw_view);

  py::class_<BoundState>(module, "State")
      .def("movers", &movers)
      .def("legal_moves",
           [](const BoundState& state, int player) {
             return state.game->texts(state.path.legal_moves(state.game->playable.role_of(player)));
           })
      .def("chance_weights", &chance_weights)
      .def("after", &after)
      .def("goals",
           [](const BoundState& state) { return of_players(*state.game, node_of(state).position.goals); })
      .def("scores",
           [](const BoundState& state) { return of_players(*state.game, node_of(state).position.scores); })
      .def("facts", &sorted_facts)
      .def("choices", &choices_made)
      .def("setup",
           [](const BoundState& state) {
             return state.game->texts(node_of(state).from_start().front()->setup);
           })
      .def("identity", &identity)
      .def("play_out", &play_out)
      .def("view", &view_of)
      .def("draw", &draw_state);
}

}  // namespace ludex::python
