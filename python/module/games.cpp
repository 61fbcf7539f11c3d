#include <fmt/format.h>

#include "app/open_game.h"
#include "base/digest.h"
#include "interpreter/faults.h"
#include "python/env/observation_layout.h"
#include "python/env/vector_env.h"
#include "python/module/bindings.h"
#include "python/module/calls.h"

namespace ludex::python {
namespace {

using Assignments = std::map<std::string, std::string>;

// So that an agent can find the Python game of its seat.
struct LoadedGames {
  std::mutex mutex;
  std::vector<std::weak_ptr<BoundGame>> all;
  std::vector<GamePointer> kept;
};

LoadedGames& loaded_games() {
  // Never destroyed, since its games may hold what is gone by then.
  static auto& games = *new LoadedGames;
  return games;
}

GamePointer load(const std::string& rules, const Assignments& parameters, const Assignments& lists,
                 Engine engine) {
  GamePointer game;
  run_interruptibly([&](const Deadline& deadline) {
    const Rulesets rulesets = app::bundled_rulesets();
    const auto program = gdl::load_rules(rulesets.read(rules), rulesets.load_options(parameters));
    Setups setups(program, lists);
    CompileOptions options;
    options.engine = engine;
    options.deadline = deadline;
    game = std::make_shared<BoundGame>(compile(program, options), std::move(setups));
    game->has_given_lists = !lists.empty();
    const std::scoped_lock lock(loaded_games().mutex);
    std::erase_if(loaded_games().all, [](const std::weak_ptr<BoundGame>& known) { return known.expired(); });
    loaded_games().all.push_back(game);
  });
  return game;
}

// An agent may not know the others' set-ups, so these are only the rules' own.
GamePointer without_lists(const Compiled& compiled) {
  return std::make_shared<BoundGame>(compiled, Setups(compiled.game->traits().program, {}));
}

BoundState state_with(const GamePointer& game, Setup setup) {
  return {game, {game->playable, *game->machine, env::first_node(*game->machine, std::move(setup))}};
}

BoundState initial_state(const GamePointer& game, std::optional<std::uint64_t> seed) {
  if (!seed) return state_with(game, game->playable.setups().first());
  Random random(*seed);
  return state_with(game, game->playable.setups().draw(random));
}

BoundState restored_state(const GamePointer& game, const std::set<std::string>& brought) {
  Setup setup;
  for (const Term fact : game->playable.traits().setup_facts) {
    if (brought.contains(game->text(fact))) setup.push_back(fact);
  }
  if (setup.size() != brought.size()) throw InputError("this state has set-ups of another game");
  return state_with(game, std::move(setup));
}

std::vector<std::string> role_names(const BoundGame& game) {
  std::vector<std::string> names;
  for (const Role role : game.playable.players()) names.push_back(game.playable.game().role_name(role));
  return names;
}

py::dict facts_about(const BoundGame& game) {
  const GameTraits& traits = game.playable.traits();
  py::dict facts;
  facts["roles"] = role_names(game);
  facts["has_chance"] = traits.chance.has_value();
  facts["has_hidden_information"] = traits.hidden_information;
  facts["is_numbered"] = game.playable.is_numbered();
  facts["engine"] = std::string(game.playable.game().engine());
  facts["fingerprint"] = in_hex(traits.fingerprint);
  facts["parameters"] = traits.program->parameters;
  facts["path"] = traits.program->source->name();
  facts["notices"] = game.playable.setups().notices();
  return facts;
}

}  // namespace

const env::ObservationLayout& BoundGame::layout() const {
  if (!playable.has_layout())
    run_interruptibly([&](const Deadline& deadline) { static_cast<void>(playable.layout(deadline)); });
  return playable.layout();
}

const env::BoardPlanes& BoundGame::planes() {
  if (planes_) return *planes_;
  env::BoardPlanes found;
  run_interruptibly([&](const Deadline& deadline) { found = find_board_planes(playable, deadline); });
  // Another thread may have been quicker, and be using its own.
  if (!planes_) planes_ = std::move(found);
  return *planes_;
}

const std::string& BoundGame::text(Term term) {
  const auto [entry, is_new] = texts_.try_emplace(term);
  if (is_new) entry->second = playable.terms().text(term);
  return entry->second;
}

std::vector<std::string> BoundGame::texts(std::span<const Term> terms) {
  std::vector<std::string> all;
  all.reserve(terms.size());
  for (const Term term : terms) all.push_back(text(term));
  return all;
}

Move BoundGame::legal_move(py::handle given, std::span<const Move> legal_moves, Role role) {
  std::string name;
  if (py::isinstance<py::str>(given)) {
    name = given.cast<std::string>();
    const auto found = std::ranges::find_if(legal_moves, [&](Move move) { return text(move) == name; });
    if (found != legal_moves.end()) return *found;
  } else if (PyIndex_Check(given.ptr()) != 0 && !py::isinstance<py::bool_>(given)) {
    const std::vector<Move>& actions = playable.numbers().actions.terms();
    const Py_ssize_t action = PyNumber_AsSsize_t(given.ptr(), nullptr);
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    if (action < 0 || action >= std::ssize(actions)) {
      throw env::IllegalMove(fmt::format("there is no action {}; actions go from 0 to {}",
                                         py::str(given).cast<std::string>(), std::ssize(actions) - 1));
    }
    if (std::ranges::count(legal_moves, actions[action]) > 0) return actions[action];
    name = fmt::format("the action {}, {},", action, text(actions[action]));
  } else {
    throw py::type_error("a move is its text or its action number, unlike " +
                         py::repr(given).cast<std::string>());
  }
  throw env::IllegalMove(fmt::format(
      "{} is not legal for {} here; the legal moves are {}", name, playable.game().role_name(role),
      faults::list_some({legal_moves.begin(), legal_moves.end()}, playable.terms())));
}

GamePointer bound_game_for(const Game& game) {
  LoadedGames& games = loaded_games();
  const std::scoped_lock lock(games.mutex);
  for (const std::weak_ptr<BoundGame>& entry : games.all) {
    GamePointer known = entry.lock();
    if (!known || known->playable.traits().program != game.traits().program ||
        known->playable.game().engine() != game.engine())
      continue;
    if (!known->has_given_lists) return known;
    if (!known->twin) known->twin = without_lists(known->playable.compiled());
    return known->twin;
  }
  CompileOptions options;
  options.engine = game.circuit() != nullptr ? Engine::circuit : Engine::relational;
  games.kept.push_back(without_lists(compile(game.traits().program, options)));
  games.all.push_back(games.kept.back());
  return games.kept.back();
}

void bind_games(py::module_& module) {
  py::class_<BoundGame, GamePointer>(module, "Game")
      .def(py::init([](const std::string& rules, const Assignments& parameters, const Assignments& lists,
                       int engine) { return load(rules, parameters, lists, static_cast<Engine>(engine)); }))
      .def("about", &facts_about)
      .def("initial_state", &initial_state)
      .def("restored_state", &restored_state)
      .def("actions", [](BoundGame& game) { return game.texts(game.playable.numbers().actions.terms()); })
      .def("facts", [](BoundGame& game) { return game.texts(game.playable.numbers().facts.terms()); })
      .def("observation_names", [](BoundGame& game) { return game.layout().names(); })
      .def("planes", [](BoundGame& game) {
        const env::BoardPlanes& planes = game.planes();
        return py::make_tuple(planes.names, planes.height, planes.width, planes.entries);
      });
  module.def("bundled_games", [] {
    std::vector<std::string> names;
    for (const auto& [name, path] : app::bundled_rulesets().all()) names.push_back(name);
    return names;
  });
}

}  // namespace ludex::python
