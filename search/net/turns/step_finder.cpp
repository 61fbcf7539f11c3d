#include "search/net/turns/step_finder.h"

#include "interpreter/native/compiled_rules.h"

namespace ludex::net {

NextStep NextStep::of(const Game& game, const StateInfo& position) {
  NextStep next;
  for (Role role = 0; role < position.choices.size(); ++role) {
    if (position.choices[role].moves.size() > 1) next.add_chooser(game, role);
  }
  return next;
}

void NextStep::add_chooser(const Game& game, Role role) {
  using enum TurnTree::Step;
  *this = step != forced ? NextStep{mixed} : NextStep{game.is_chance(role) ? drawn : choice, role};
}

StepFinder::StepFinder(const Game& game)
    : game_(game), workspace_(std::make_unique<native::Workspace>(game.circuit()->queries().footprint)) {}

StepFinder::~StepFinder() = default;

void StepFinder::find(States states, std::vector<std::optional<NextStep>>& steps) {
  steps.assign(states.size(), NextStep());
  for (std::size_t first = 0; first < states.size(); first += native::lane_count) {
    const std::size_t count = std::min(native::lane_count, states.size() - first);
    find_in_lanes(states.subspan(first, count), std::span(steps).subspan(first, count));
  }
}

void StepFinder::find_in_lanes(States states, std::span<std::optional<NextStep>> steps) {
  const native::CompiledRules& rules = *game_.circuit();
  const circuit::QueryLayout& layout = rules.queries().layout;
  const native::Lanes used = native::Lanes::first(states.size());
  native::Planes& planes = workspace_->planes;
  rules.state_planes().load(states, planes);
  workspace_->run(*rules.queries().choices, used);
  native::Lanes stopped = planes.get(layout.terminal);
  for (Role role = 0; role < game_.role_count(); ++role) {
    const circuit::TermSlots& legal = layout.roles[role].legal;
    native::Lanes some;
    native::Lanes several;
    for (circuit::Slot index = 0; index < legal.terms.size(); ++index) {
      const native::Lanes allowed = planes.get(legal.first + index);
      several = several | (some & allowed);
      some = some | allowed;
    }
    (several & used).for_each([&](std::size_t lane) { steps[lane]->add_chooser(game_, role); });
    stopped = stopped | ~some;
  }
  (stopped & used).for_each([&](std::size_t lane) { steps[lane].reset(); });
}

}  // namespace ludex::net
