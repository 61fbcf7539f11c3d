#include "python/env/lane_block.h"

#include "interpreter/faults.h"
#include "python/env/information_key.h"
#include "python/env/lane_number.h"
#include "python/env/observation_layout.h"

namespace ludex::env {

using native::lane_count;

LaneTools::LaneTools(const LanePlan& plan, std::uint64_t seed)
    : random(seed),
      machine(plan.playable.game().make_machine()),
      state_before(plan.rules.fluents(), plan.footprint.words_per_vector) {}

LaneBlock::LaneBlock(const LanePlan& plan, LaneTools& tools)
    : plan_(plan),
      tools_(tools),
      workspace_(plan.footprint),
      keys_(plan.options.keys ? lane_count * plan.roles.size() : 0),
      agents_(plan.has_agents ? lane_count * plan.roles.size() : 0) {}

Lanes LaneBlock::start(const Lanes& lanes) {
  for (Slot slot = 0; slot < plan_.footprint.slots; ++slot) remove(slot, lanes);
  for (const Slot slot : plan_.initial_slots) add(slot, lanes);
  if (!plan_.playable.setups().empty() || !keys_.empty() || !agents_.empty())
    lanes.for_each([&](std::size_t lane) { bring_setups(lane); });
  const Lanes over = look(lanes);
  return over | play_on(lanes & ~over);
}

void LaneBlock::bring_setups(std::size_t lane) {
  const Playable& playable = plan_.playable;
  const Setup setup = playable.setups().draw(tools_.random);
  for (const Term fact : setup)
    workspace_.planes.set(plan_.slot_of_fact[playable.numbers().facts[fact]], lane);
  for (Role role = 0; role < plan_.roles.size(); ++role) {
    if (!keys_.empty())
      keys_[place(role, lane)] =
          key::at_start(role, own_part(setup, playable.game(), role), playable.terms());
    if (plan_.roles[role].chooser != LanePlan::Chooser::agent) continue;
    tools_.deadline.check();
    agents_[place(role, lane)] = std::make_unique<Opponent>(
        playable.game(), role, plan_.options.opponents.at(role), setup, tools_.random.bits());
  }
}

// Lists the moves in new states, and returns the games that are over.
Lanes LaneBlock::look(const Lanes& lanes) {
  workspace_.run(*plan_.rules.queries().choices, lanes);
  const Lanes over = lanes & planes().get(plan_.layout.terminal);
  for (Role role = 0; role < plan_.roles.size(); ++role) {
    const auto any_legal = [&](const std::vector<Slot>& moves) {
      Lanes any;
      for (const Slot move : moves) any = any | planes().get(plan_.layout.roles[role].legal.first + move);
      return any;
    };
    const Lanes asked = lanes & ~over & any_legal(plan_.roles[role].real_moves);
    refuse_states(lanes & ~over & ~asked & ~any_legal(plan_.roles[role].idle_moves));
    remove(plan_.roles[role].to_move, lanes);
    add(plan_.roles[role].to_move, asked);
    // A role that is not asked has made its move.
    const circuit::QueryLayout::OfRole& slots = plan_.layout.roles[role];
    for (const Slot move : plan_.roles[role].idle_moves)
      add(slots.moves.first + move, lanes & ~asked & planes().get(slots.legal.first + move));
  }
  return over;
}

Lanes LaneBlock::play_on(Lanes lanes) {
  Lanes over;
  for (std::size_t steps = 0;; ++steps) {
    for (const Role role : plan_.callers_roles) lanes = lanes & ~planes().get(plan_.roles[role].to_move);
    if (!lanes.any()) return over;
    if (steps == limits::match_steps) throw faults::endless(plan_.playable.game());
    tools_.deadline.check();
    for (Role role = 0; role < plan_.roles.size(); ++role)
      complete_moves(role, lanes & planes().get(plan_.roles[role].to_move));
    if (plan_.playable.traits().hidden_information) workspace_.run(*plan_.rules.queries().percepts, lanes);
    for (const Role role : plan_.callers_roles) remember(role, lanes);
    if (plan_.has_agents) tell_agents(lanes);
    advance(lanes);
    over = over | look(lanes);
    lanes = lanes & ~over;
  }
}

void LaneBlock::complete_moves(Role role, const Lanes& lanes) {
  if (!lanes.any()) return;
  if (plan_.roles[role].chooser == LanePlan::Chooser::agent) return ask_agents(role, lanes);
  draw(role, lanes, tools_.random,
       [&](Slot move, const Lanes& drawn) { add(plan_.layout.roles[role].moves.first + move, drawn); });
}

void LaneBlock::draw(Role role, const Lanes& lanes, Random& random,
                     const std::function<void(Slot move, const Lanes& drawn)>& take) const {
  const circuit::QueryLayout::OfRole& slots = plan_.layout.roles[role];
  // Each bit of a move's odds counts as an outcome of its own.
  const auto for_each_outcome = [&](const auto& visit) {
    for (Slot move = 0; move < slots.legal.terms.size(); ++move) {
      const Lanes legal = lanes & planes().get(slots.legal.first + move);
      if (!legal.any()) continue;
      if (slots.weights.empty()) visit(move, 0, legal);
      for (Slot bit = 0; !slots.weights.empty() && bit < slots.weights[move].count; ++bit)
        visit(move, bit, legal & planes().get(slots.weights[move].first + bit));
    }
  };
  LaneNumber total;
  for_each_outcome([&](Slot /*move*/, Slot bit, const Lanes& where) { total.add(bit, where); });
  refuse_states(lanes & ~total.above_zero());
  LaneNumber rest = total.draw_below(random);
  Lanes undrawn = lanes;
  for_each_outcome([&](Slot move, Slot bit, const Lanes& where) {
    const Lanes drawn = rest.subtract(bit, where & undrawn);
    undrawn = undrawn & ~drawn;
    take(move, drawn);
  });
}

void LaneBlock::ask_agents(Role role, const Lanes& lanes) {
  lanes.for_each([&](std::size_t lane) {
    const Move move = agents_[place(role, lane)]->choose(state_in(planes(), lane),
                                                         terms_in(plan_.layout.roles[role].legal, lane),
                                                         plan_.options.control, tools_.deadline.stop);
    choose(role, plan_.rules.move_numbers(role)[move], lane);
  });
}

void LaneBlock::remember(Role role, const Lanes& lanes) {
  const LanePlan::OfRole& plan = plan_.roles[role];
  Lanes moved = lanes;
  for (const Slot move : plan.idle_moves)
    moved = moved & ~planes().get(plan_.layout.roles[role].moves.first + move);
  for (const auto& [happens, number] : plan.events) {
    const Lanes now = lanes & planes().get(happens);
    const Slot ever = plan.memory + static_cast<Slot>(number);
    const Slot recent = ever + static_cast<Slot>(plan_.observation.events());
    add(ever, now);
    workspace_.planes.put(recent, (planes().get(recent) & ~moved) | now);
  }
  if (keys_.empty()) return;
  for (const LanePlan::KeyPart& part : plan.key_parts)
    (lanes & planes().get(part.happens)).for_each([&](std::size_t lane) {
      keys_[place(role, lane)] += part.value;
    });
  lanes.for_each([&](std::size_t lane) { keys_[place(role, lane)] = key::mix(keys_[place(role, lane)]); });
}

void LaneBlock::tell_agents(const Lanes& lanes) {
  const GameTraits& traits = plan_.playable.traits();
  std::vector<std::vector<Term>> percepts(plan_.roles.size());
  lanes.for_each([&](std::size_t lane) {
    const JointMove moves = moves_in(lane);
    for (Role role = 0; role < plan_.roles.size(); ++role) {
      if (plan_.roles[role].chooser != LanePlan::Chooser::agent) continue;
      if (traits.hidden_information) percepts[role] = terms_in(plan_.layout.roles[role].percepts, lane);
      agents_[place(role, lane)]->observe(observation_of(traits, role, moves, percepts));
    }
  });
}

// The kernel steps every lane, so the games that wait get their states back.
void LaneBlock::advance(const Lanes& lanes) {
  const circuit::SlotRange fluents{0, plan_.rules.fluents()};
  tools_.state_before.copy_from(planes(), fluents, ~Lanes{});
  workspace_.run(*plan_.rules.queries().advance, lanes);
  const circuit::TermSlots& broken = plan_.layout.faults;
  for (Slot fault = 0; fault < broken.terms.size(); ++fault) {
    (lanes & planes().get(broken.first + fault)).for_each([&](std::size_t lane) {
      tools_.machine->advance(state_in(tools_.state_before, lane), moves_in(lane), Percepts::report);
      throw std::logic_error("the lanes met a fault that the state machine does not");
    });
  }
  workspace_.planes.copy_from(tools_.state_before, fluents, ~lanes);
  for (Slot move = fluents.count; move < plan_.layout.input_slots; ++move) remove(move, lanes);
}

void LaneBlock::read_goals(const Lanes& lanes, float* goals) {
  workspace_.run(*plan_.rules.queries().goals, lanes);
  const std::vector<Role>& players = plan_.playable.players();
  for (std::size_t player = 0; player < players.size(); ++player) {
    const std::vector<int>& values = plan_.roles[players[player]].goal_values;
    Lanes settled;
    for (Slot goal = 0; goal < values.size(); ++goal) {
      const Lanes reached = lanes & planes().get(plan_.layout.roles[players[player]].goals.first + goal);
      refuse_states(values[goal] == no_goal ? reached : reached & settled);
      settled = settled | reached;
      reached.for_each([&](std::size_t lane) {
        goals[lane * players.size() + player] = static_cast<float>(values[goal]);
      });
    }
    refuse_states(lanes & ~settled);
  }
}

void LaneBlock::take(LaneBlock& other, const Lanes& lanes) {
  workspace_.planes.copy_from(other.planes(), {0, plan_.footprint.slots}, lanes);
  if (keys_.empty() && agents_.empty()) return;
  lanes.for_each([&](std::size_t lane) {
    for (std::size_t index = place(0, lane); index < place(0, lane + 1); ++index) {
      if (!keys_.empty()) keys_[index] = other.keys_[index];
      if (!agents_.empty()) agents_[index] = std::move(other.agents_[index]);
    }
  });
}

std::vector<Term> LaneBlock::terms_in(const circuit::TermSlots& slots, std::size_t lane) const {
  std::vector<Term> terms;
  for (Slot index = 0; index < slots.terms.size(); ++index) {
    if (planes().test(slots.first + index, lane)) terms.push_back(slots.terms[index]);
  }
  return terms;
}

JointMove LaneBlock::moves_in(std::size_t lane) const {
  JointMove moves;
  for (const circuit::QueryLayout::OfRole& slots : plan_.layout.roles)
    moves.push_back(terms_in(slots.moves, lane).front());
  return moves;
}

State LaneBlock::state_in(const native::Planes& from, std::size_t lane) const {
  std::vector<Term> facts;
  for (Slot slot = 0; slot < plan_.rules.fluents(); ++slot) {
    if (from.test(slot, lane)) facts.push_back(plan_.rules.ground_game().fluents[slot]);
  }
  return State(std::move(facts), plan_.playable.traits().vocabulary.get());
}

void LaneBlock::refuse_states(const Lanes& lanes) const {
  lanes.for_each([&](std::size_t lane) {
    tools_.machine->inspect(state_in(planes(), lane));
    throw std::logic_error("the lanes met a fault that the state machine does not");
  });
}

}  // namespace ludex::env
