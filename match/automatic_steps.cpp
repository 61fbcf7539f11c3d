#include "match/automatic_steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "gdl/infix/steps/automatic.h"
#include "interpreter/queries/rule_queries.h"

namespace ludex {

bool is_automatic(const gdl::Program& program, const JointMove& moves) {
  return std::ranges::count(moves, no_move) == std::ssize(moves) && gdl::automatic_steps_of(program);
}

bool is_automatic(const gdl::Program& program, const StateInfo& position) {
  const auto waits = [](const Choices& choices) { return choices.moves.front() == no_move; };
  return !position.choices.empty() && std::ranges::all_of(position.choices, waits) &&
         gdl::automatic_steps_of(program);
}

std::size_t count_chosen(const gdl::Program& program, std::span<const JointMove> steps) {
  if (!gdl::automatic_steps_of(program)) return steps.size();
  return static_cast<std::size_t>(std::ranges::count_if(
      steps, [](const JointMove& moves) { return std::ranges::count(moves, no_move) < std::ssize(moves); }));
}

bool is_automatic(const MatchHistory& history, std::size_t step) {
  return step < history.moves.size() && is_automatic(*history.game.traits().program, history.moves[step]);
}

std::size_t number_of(const MatchHistory& history, std::size_t state) {
  return count_chosen(*history.game.traits().program, std::span(history.moves).first(state));
}

std::size_t state_numbered(const MatchHistory& history, std::size_t number) {
  std::size_t state = 0;
  for (; state <= history.moves.size() && (number > 0 || is_automatic(history, state)); ++state)
    number -= is_automatic(history, state) ? 0 : 1;
  return state;
}

std::vector<Term> percepts_around(const MatchHistory& history, std::size_t step, Role role) {
  Observation all;
  for (std::size_t each = state_numbered(history, 0) == step ? 0 : step;
       each < history.percepts.size() && (each <= step || is_automatic(history, each)); ++each)
    std::ranges::copy(history.percepts[each][role], std::back_inserter(all.percepts));
  sort_percepts(all, history.game.terms());
  return all.percepts;
}

void settle(MatchHistory& history, StateMachine& machine) {
  while (is_automatic(*history.game.traits().program, history.position()))
    history.add(machine, JointMove(history.game.role_count(), no_move));
}

void settle_all(StateMachine& machine, std::vector<Successor>& states, std::vector<StateInfo>& positions) {
  const gdl::Program& program = *machine.game().traits().program;
  machine.inspect_all(addresses_of(states), positions);
  const JointMove nothing(machine.game().role_count(), no_move);
  std::vector<Successor> next;
  std::vector<StateInfo> next_positions;
  for (std::size_t steps = 0;; ++steps) {
    std::vector<std::size_t> unsettled;
    std::vector<Transition> transitions;
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (!is_automatic(program, positions[index])) continue;
      unsettled.push_back(index);
      transitions.push_back({&states[index].state, nothing});
    }
    if (unsettled.empty()) return;
    if (steps == limits::match_steps) fail_as_endless(machine, *transitions.front().state);
    machine.advance_all(transitions, Percepts::skip, next);
    machine.inspect_all(addresses_of(next), next_positions);
    for (std::size_t index = 0; index < unsettled.size(); ++index) {
      std::swap(states[unsettled[index]].state, next[index].state);
      std::swap(positions[unsettled[index]], next_positions[index]);
    }
  }
}

std::optional<faults::ErrorPlace> find_endless_loop(StateMachine& machine, State state) {
  constexpr std::size_t steps_to_watch = 500;
  const GameTraits& game = machine.game().traits();
  const gdl::Program& program = *game.program;
  const std::optional<gdl::RelationId> running = gdl::automatic_steps_of(program);
  if (!running) return std::nullopt;
  RuleQueries rules(game.program);
  std::map<std::uint32_t, gdl::Span> places;
  for (std::size_t step = 0; step < steps_to_watch; ++step) {
    const StateInfo position = machine.inspect(state);
    JointMove moves;
    for (const Choices& choices : position.choices) moves.push_back(choices.moves.front());
    if (position.terminal ||
        std::ranges::any_of(game.players(), [&](Role role) { return moves[role] != no_move; }))
      return std::nullopt;
    rules.set_state(state);
    for (const std::size_t index : program.relations[*running].rules) {
      const gdl::Rule& rule = program.rules[index];
      const std::vector<Term> rank = {rule.head.arguments.front().term};
      if (std::ranges::count(rules.ask(*running), rank) > 0) places.emplace(rule.span.offset, rule.span);
    }
    state = machine.advance(state, moves).state;
  }
  if (places.empty()) return std::nullopt;

  // A `when` is the likelier cause.
  auto blamed = std::ranges::find_if(
      places, [&](const auto& place) { return program.source->text(place.second).starts_with("when"); });
  if (blamed == places.end()) blamed = places.begin();
  std::vector<std::string> others;
  for (const auto& [offset, span] : places) {
    const std::string line = faults::name_of_line(span, *program.source);
    if (line != faults::name_of_line(blamed->second, *program.source) &&
        std::ranges::count(others, line) == 0)
      others.push_back(line);
  }
  return faults::ErrorPlace{
      blamed->second,
      fmt::format(
          "this applies again and again{}{}, past the limit of {} steps, so nobody moves and the game "
          "cannot end; its effects must make its conditions false",
          others.empty() ? "" : ", with ", fmt::join(others, " and "), limits::match_steps)};
}

void fail_as_endless(StateMachine& machine, const State& state) {
  const std::optional<faults::ErrorPlace> loop = find_endless_loop(machine, state);
  if (!loop) throw faults::endless(machine.game());
  throw faults::Placed<RuleFault>(loop->span, loop->cause, *machine.game().traits().program->source);
}

}  // namespace ludex
