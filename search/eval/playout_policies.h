#pragma once

#include <memory>
#include <string>
#include <vector>

#include "interpreter/game.h"
#include "search/agent_options.h"
#include "search/eval/move_tallies.h"

// How playouts are played. A new policy goes in playout_policies.cpp, and in its list of kinds.
namespace ludex::eval {

// A policy describes playouts in their plan, and does not make their moves, so they stay in the lanes.
class PlayoutPolicy {
 public:
  PlayoutPolicy() = default;
  PlayoutPolicy(const PlayoutPolicy&) = delete;
  PlayoutPolicy& operator=(const PlayoutPolicy&) = delete;
  virtual ~PlayoutPolicy() = default;

  // Before each batch. The plan is as this call last left it. The means are known only if it asks for the
  // moves played.
  virtual void shape(PlayoutPlan& plan, const MoveIds& ids, const MoveMeans& means) = 0;
  // The search has moved on to a later state.
  virtual void age(MoveMeans& /*means*/) {}
};

// Policies combine. The first option of each switches it on: it is a flag, or has no default.
struct PolicyKind {
  std::vector<AgentOption> options;
  std::unique_ptr<PlayoutPolicy> (*create)(const GameTraits&, const OptionValues&);
};

const std::vector<PolicyKind>& policy_kinds();
std::vector<std::unique_ptr<PlayoutPolicy>> create_policies(const GameTraits& game,
                                                            const OptionValues& options);

PolicyKind mast_policy();

}  // namespace ludex::eval
