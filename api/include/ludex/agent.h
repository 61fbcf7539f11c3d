#pragma once

#include <ludex/game.h>

#include <chrono>
#include <functional>

namespace ludex::api {

// What a role is told when it must move.
struct Turn {
  Role role;
  std::vector<Move> legal_moves;  // never empty
  std::optional<State> state;     // none in a game with hidden information
  Simulator& simulator;           // the agent's own, seeded by the match
  // The budget, of which an agent should keep to whichever ends first. Each is its type's largest if not set.
  std::chrono::steady_clock::time_point deadline;
  std::uint64_t iterations;
};

// What a role learns from one step.
struct Observation {
  std::optional<Move> own_move;  // none if it did not act
  std::vector<Term> percepts;    // in a game with hidden information
  std::map<Role, Move> moves;    // in any other game, of each role that acted
};

// An agent's place in one match.
struct Seat {
  Role role;
  std::uint64_t seed;
  std::vector<Term> setup;  // what this role brought, if the game has set-ups
};

// Plays one role through one match.
class Agent {
 public:
  virtual ~Agent() = default;

  virtual Move choose(const Turn& turn) = 0;
  // It is told of every step, whether or not it acted.
  virtual void observe(const Observation& /*observation*/) {}
};

struct AgentKind {
  std::string name;  // small letters, digits and _
  std::function<std::unique_ptr<Agent>(const Seat&)> create;
  // If so, Turn::state is always set, and games with hidden information are refused.
  bool needs_the_state = true;
};

// Makes the name usable in play_matches. Call it before other threads play. Throws Error if the name is
// taken.
void add_agent(AgentKind kind);

}  // namespace ludex::api
