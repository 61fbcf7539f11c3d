#pragma once

#include "interpreter/native/compiled_rules.h"
#include "match/referee.h"
#include "python/env/playable.h"
#include "search/agent_spec.h"

namespace ludex::env {

using circuit::Slot;
using native::Lanes;

struct EnvOptions {
  std::size_t games = 1;
  std::map<Role, AgentSpec> opponents;
  TimeControl control;  // of those
  bool keys = false;
  // The entries of an observation to give, with -1 for a zero. By default all, in order.
  std::vector<std::int32_t> entries;
};

// Who plays each role of an environment, and where its blocks keep things. What a game needs beyond the
// kernels' slots lies after those, so that one copy moves a game from block to block.
struct LanePlan {
  enum class Chooser : std::uint8_t { caller, draw, agent };

  // Something that a role does or sees in a step.
  struct Event {
    Slot happens;
    std::size_t number;  // as in an observation
  };
  // A term that a role learns of where the slot is set, as its part of a key.
  struct KeyPart {
    Slot happens;
    std::uint64_t value;
  };

  struct OfRole {
    int player = Playable::chance;
    Chooser chooser = Chooser::draw;
    std::vector<Slot> real_moves;               // as offsets into the role's moves,
    std::vector<Slot> idle_moves;               // and the rest
    std::vector<std::uint32_t> action_of_move;  // these two may hold Numbering::absent
    std::vector<std::uint32_t> move_of_action;
    std::vector<int> goal_values;  // for each goal slot, or no_goal if it is not valid
    Slot to_move = 0;              // the games in which it has still to choose
    // For the caller's roles:
    std::vector<Event> events;
    Slot memory = 0;  // a slot for each entry of an observation, from its first event on
    std::vector<KeyPart> key_parts;
  };

  // Throws InputError or UsageError if the options don't suit the game.
  LanePlan(const Playable& played, EnvOptions given, const Deadline& deadline);

  const Playable& playable;
  const ObservationLayout& observation;
  const native::CompiledRules& rules;
  const circuit::QueryLayout& layout;
  EnvOptions options;
  native::Footprint footprint;
  std::vector<OfRole> roles;
  std::vector<Role> callers_roles;
  bool has_agents = false;
  std::vector<Slot> slot_of_fact;   // by its number
  std::vector<Slot> initial_slots;  // of the facts of the initial state

 private:
  OfRole plan_role(Role role);
  void plan_memory(Role role, OfRole& plan);
  Slot reserve(std::size_t slots) {
    return std::exchange(footprint.slots, footprint.slots + static_cast<Slot>(slots));
  }
};

}  // namespace ludex::env
