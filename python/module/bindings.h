#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "match/referee.h"
#include "python/env/board_planes.h"
#include "python/env/game_path.h"
#include "search/agent_spec.h"
#include "ui/scene/painter.h"

// The module ludex._core. The package in python/ludex gives it types, defaults and docstrings. Arrays pass as
// plain buffers, so it does not depend on NumPy's version.
namespace ludex::python {

namespace py = pybind11;

// The interpreter's lock guards all but the playable.
struct BoundGame {
  BoundGame(Compiled compiled, Setups setups)
      : playable(std::move(compiled), std::move(setups)), machine(playable.game().make_machine()) {}

  // These two let Ctrl-C in while they first work their result out.
  const env::ObservationLayout& layout() const;
  const env::BoardPlanes& planes();

  const std::string& text(Term term);
  std::vector<std::string> texts(std::span<const Term> terms);
  // From its text or its action number. Throws IllegalMove.
  Move legal_move(py::handle given, std::span<const Move> legal_moves, Role role);

  env::Playable playable;
  std::unique_ptr<StateMachine> machine;
  std::optional<scene::Painter> painter;
  // If the caller gave lists, agents get a twin without them. bound_game_for makes and guards it.
  bool has_given_lists = false;
  std::shared_ptr<BoundGame> twin;

 private:
  std::optional<env::BoardPlanes> planes_;
  std::unordered_map<Term, std::string> texts_;
};

using GamePointer = std::shared_ptr<BoundGame>;

// The one for an agent of these rules, with no lists but the rules' own. If Python has not loaded them, as in
// a tournament, they are compiled again and kept. It needs no lock.
GamePointer bound_game_for(const Game& game);

struct BoundState {
  GamePointer game;
  env::GamePath path;
};

struct BoundView {
  GamePointer game;
  scene::ObservationHistory history;
  State state;  // only what the role knows of it may reach Python
  std::vector<Move> legal_moves;
  bool is_over = false;
};

inline TimeControl time_control(std::optional<double> seconds, std::optional<std::uint64_t> iterations) {
  return {seconds ? std::optional(Seconds(*seconds)) : std::nullopt, {}, iterations, {}};
}

void bind_games(py::module_& module);
void bind_states(py::module_& module);
void bind_environments(py::module_& module);
void bind_matches(py::module_& module);
void bind_results(py::module_& module);
// The kinds `python` and `python_mcts`.
void register_python_agents();

}  // namespace ludex::python
