#pragma once

#include <string>

#include "search/agent_spec.h"
#include "tests/support/games.h"

namespace ludex::test {

struct Verdict : SearchReport {
  Move chosen = no_move;
  std::string move = {};  // as text
};

inline Verdict ask(Agent& agent, const Player& player, const State& state, Role role,
                   const Budget& budget = {}) {
  const StateInfo position = player.machine->inspect(state);
  const Move chosen = agent.choose({position.choices[role].moves, &state, true}, budget);
  return {agent.report(), chosen, player.text({chosen})};
}

// What a new agent makes of the state after these steps.
inline Verdict ask(const std::string& spec, const Player& player, const std::vector<std::string>& steps = {},
                   Role role = 0, const Budget& budget = {}) {
  return ask(*AgentSpec(spec).create({*player.game, role, 1}), player, player.after(steps), role, budget);
}

// Of the initial state, for the first role.
inline Verdict think(const std::string& spec, const Player& player, std::uint64_t iterations) {
  return ask(spec, player, {}, 0, {{}, iterations});
}

}  // namespace ludex::test
