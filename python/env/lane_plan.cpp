#include "python/env/lane_plan.h"

#include <numeric>

#include "python/env/information_key.h"
#include "python/env/observation_layout.h"
#include "search/random_agent.h"

namespace ludex::env {
namespace {

LanePlan::Chooser chooser_of(Role role, const Game& game, const EnvOptions& options) {
  const auto opponent = options.opponents.find(role);
  if (opponent == options.opponents.end())
    return game.is_chance(role) ? LanePlan::Chooser::draw : LanePlan::Chooser::caller;
  const AgentSpec& agent = opponent->second;
  agent.check_suits(game.traits());
  const bool is_random = agent.kind().name == random_agent_kind().name && agent.options().all().empty();
  return is_random ? LanePlan::Chooser::draw : LanePlan::Chooser::agent;
}

}  // namespace

LanePlan::LanePlan(const Playable& played, EnvOptions given, const Deadline& deadline)
    : playable(played),
      observation(played.layout(deadline)),
      rules(*played.game().circuit()),
      layout(rules.queries().layout),
      options(std::move(given)),
      footprint(rules.queries().footprint) {
  if (options.entries.empty()) {
    options.entries.resize(observation.size());
    std::iota(options.entries.begin(), options.entries.end(), 0);
  }
  const Numbering& facts = playable.numbers().facts;
  slot_of_fact.resize(facts.terms().size());
  for (Slot slot = 0; slot < rules.fluents(); ++slot)
    slot_of_fact[facts[rules.ground_game().fluents[slot]]] = slot;
  for (const Term fact : playable.game().initial_state().facts())
    initial_slots.push_back(slot_of_fact[facts[fact]]);

  for (Role role = 0; role < playable.game().role_count(); ++role) {
    OfRole& plan = roles.emplace_back(plan_role(role));
    has_agents |= plan.chooser == Chooser::agent;
    if (plan.chooser != Chooser::caller) continue;
    callers_roles.push_back(role);
    plan_memory(role, plan);
  }
  if (callers_roles.empty()) throw UsageError("every role has an opponent in it, which leaves none for you");
}

LanePlan::OfRole LanePlan::plan_role(Role role) {
  const Numbering& actions = playable.numbers().actions;
  OfRole plan;
  plan.player = playable.player_of(role);
  plan.chooser = chooser_of(role, playable.game(), options);
  plan.to_move = reserve(1);
  plan.move_of_action.assign(actions.terms().size(), Numbering::absent);
  const std::vector<Move>& moves = layout.roles[role].moves.terms;
  for (Slot move = 0; move < moves.size(); ++move) {
    (playable.is_idle(moves[move]) ? plan.idle_moves : plan.real_moves).push_back(move);
    plan.action_of_move.push_back(actions.find(moves[move]));
    if (plan.action_of_move.back() != Numbering::absent)
      plan.move_of_action[plan.action_of_move.back()] = move;
  }
  for (const Term goal : layout.roles[role].goals.terms)
    plan.goal_values.push_back(gdl::goal_value(goal, playable.terms()).value_or(no_goal));
  return plan;
}

void LanePlan::plan_memory(Role role, OfRole& plan) {
  const bool is_hidden = playable.traits().hidden_information;
  const TermStore& terms = playable.terms();
  plan.memory = reserve(observation.size() - observation.first_event());
  for (Role mover = 0; mover < layout.roles.size(); ++mover) {
    const circuit::TermSlots& moves = layout.roles[mover].moves;
    for (Slot move = 0; (mover == role || !is_hidden) && move < moves.terms.size(); ++move) {
      if (moves.terms[move] != no_move)
        plan.key_parts.push_back({moves.first + move, key::part_of_move(mover, moves.terms[move], terms)});
    }
  }
  if (!is_hidden) return;
  for (const Slot move : plan.real_moves)
    plan.events.push_back({layout.roles[role].moves.first + move, plan.action_of_move[move]});
  const circuit::TermSlots& percepts = layout.roles[role].percepts;
  for (Slot percept = 0; percept < percepts.terms.size(); ++percept) {
    plan.events.push_back({percepts.first + percept, observation.event_of_percept(percepts.terms[percept])});
    plan.key_parts.push_back({percepts.first + percept, key::part_of(percepts.terms[percept], terms)});
  }
}

}  // namespace ludex::env
