#pragma once

#include "search/agent_spec.h"

// Agents for games with hidden information.
namespace ludex::hidden {

AgentKind ismcts_agent_kind();
AgentKind pimc_agent_kind();
AgentKind rollouts_agent_kind();
AgentKind cheat_agent_kind();
AgentKind cheat_lists_agent_kind();

// The referee shows more than a role may know to an agent of this type, and to no other.
class CheatingAgent : public Agent {
 public:
  [[nodiscard]] virtual bool wants_the_state() const { return false; }
  // The facts of every role's set-up, before the match.
  virtual void see_setups(const std::vector<Term>& /*facts*/) {}
};

inline bool wants_the_state(const Agent& agent) {
  const auto* cheat = dynamic_cast<const CheatingAgent*>(&agent);
  return cheat != nullptr && cheat->wants_the_state();
}

// What a referee may tell the agent of the state.
inline const State* state_for(const Agent& agent, const GameTraits& game, const State& state) {
  return !game.hidden_information || wants_the_state(agent) ? &state : nullptr;
}

inline void show_setups_if_it_cheats(Agent& agent, const std::vector<Term>& facts) {
  if (auto* cheat = dynamic_cast<CheatingAgent*>(&agent)) cheat->see_setups(facts);
}

struct Consistency {
  std::uint64_t decisions = 0;   // between two or more moves
  std::uint64_t consistent = 0;  // in which it had a particle that fitted all that it had seen

  Consistency& operator+=(const Consistency& more) {
    decisions += more.decisions;
    consistent += more.consistent;
    return *this;
  }
};

// An agent that searches a belief is this too.
class Believer {
 public:
  virtual ~Believer() = default;
  [[nodiscard]] virtual Consistency consistency() const = 0;
};

// Any other agent has made no such decisions.
inline Consistency consistency_of(const Agent& agent) {
  const auto* believer = dynamic_cast<const Believer*>(&agent);
  return believer != nullptr ? believer->consistency() : Consistency{};
}

}  // namespace ludex::hidden
