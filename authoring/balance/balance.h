#pragma once

#include "authoring/balance/leads.h"
#include "authoring/balance/quiet_rules.h"
#include "authoring/balance/seats.h"
#include "authoring/balance/skill.h"
#include "authoring/balance/usage.h"
#include "tournament/run/run.h"

// What an author wants to know of a game, from matches of one agent against itself.
namespace ludex::balance {

struct BalancePlan {
  std::shared_ptr<const Game> game;
  Setups setups;
  tournament::ReadyAgent agent;
  TimeControl control;
  std::uint64_t opening = 0;
  std::uint64_t matches = 0;
  std::uint64_t seed = 0;
  // After this much self-play it makes do with fewer matches. The result is that of a plan of so many.
  std::optional<Seconds> patience;
  bool thinks_less = false;  // than it would by default, to save time
};

struct Balance {
  std::string value;  // of the parameter that is varied, if one is
  std::shared_ptr<const Game> game;
  std::string network;        // the hash of the game's own, if the agent used it
  std::uint64_t matches = 0;  // of self-play
  bool was_cut_short = false;
  std::optional<std::uint64_t> lowered_iterations;  // the agent's, if they were lowered to save time
  Fairness fairness;
  Leads leads;
  SkillAndLuck skill;
  ItemUses uses;
  QuietRules rules;
  std::map<Term, std::string> names;  // those that the rules give in plain text
  // Of the matches that broke off, which count for nothing else.
  std::uint64_t broken = 0;
  std::vector<tournament::MatchResult> first_broken;
};

// The plan's iterations, or a half, a quarter or an eighth of them if the fewest matches that it would settle
// for do not fit in its patience. It times up to three matches. The plan must have both.
std::uint64_t affordable_iterations(BalancePlan plan, const tournament::RunOptions& options);

// Beside the plan's matches it plays about as many again, for skill and luck. Throws InputError if the agent
// cannot play the game. If none ends, the result has only those that broke off.
Balance measure(const BalancePlan& plan, const tournament::RunOptions& options);

}  // namespace ludex::balance
