#include "interpreter/ground/lookahead/next_states.h"

#include <algorithm>
#include <set>

namespace ludex::circuit {
namespace {

using Change = Variant::Change;

std::vector<Slot> slots_read_by(const Variant& variant) {
  std::vector<Slot> slots;
  for (const auto& input : variant.inputs()) slots.push_back(input.first);
  return slots;
}

Signals next_values(const GroundGame& game, const std::vector<Slot>& facts) {
  Signals values;
  for (const Slot fact : facts) values.push_back(game.next.at(fact));
  return values;
}

bool are_constant(const std::vector<Change>& changes) {
  return std::ranges::all_of(changes, [](const Change& change) { return change.value.is_constant(); });
}

}  // namespace

NextStates::NextStates(GroundGame& game, const gdl::Program& program, const Signals& conditions,
                       WorkMeter& meter)
    : circuit_(game.circuit),
      assumptions_(game, program),
      conditions_(circuit_, conditions, assumptions_, meter),
      facts_(slots_read_by(conditions_)),
      effects_(circuit_, next_values(game, facts_), assumptions_, meter) {
  // Each move is then a small change to a step in which nobody moves.
  std::vector<Change> changes;
  for (const Slot slot : slots_read_by(effects_)) {
    if (slot >= game.fluents.size()) changes.push_back({slot, never});
  }
  effects_.rebase(changes);
  changes.clear();
  for (std::size_t index = 0; index < facts_.size(); ++index) {
    if (effects_.base_of(index) != circuit_.input(facts_[index]))
      changes.push_back({facts_[index], effects_.base_of(index)});
  }
  conditions_.rebase(changes);
}

Signals NextStates::after(Slot move, Signal premise, const std::vector<std::size_t>& asked) {
  constexpr int most_cases = 32;
  assumptions_.retract_to(0);
  if (!assumptions_.assume({premise})) return Signals(asked.size());
  Question question{move, {premise}, &asked, most_cases};
  std::vector<Case> cases;
  if (split(question, always, cases)) {
    if (std::optional<Signals> joined = join(cases, asked.size())) return *joined;
  }
  return answer(changes_made_by(move), asked);
}

std::vector<Change> NextStates::changes_made_by(Slot move) {
  effects_.suppose({{move, always}});
  std::vector<Change> changes;
  std::vector<Change> idle;
  std::set<Slot> assigned;
  for (const std::size_t index : effects_.roots_reached()) {
    const Change change{facts_[index], effects_.value_of(index)};
    const Signal before = effects_.base_of(index);
    (change.value == before || change.value == assumptions_.settle(before) ? idle : changes)
        .push_back(change);
    if (change.value == always) assigned.insert(assumptions_.values_beside(change.slot).first);
  }
  const auto is_assigned = [&](const Change& change) {
    return change.value.is_constant() && assigned.contains(assumptions_.values_beside(change.slot).first);
  };
  // So that giving a var a value is the same change, whatever is known of the one that it had.
  std::ranges::copy_if(idle, std::back_inserter(changes), is_assigned);
  for (Change& change : changes) change.is_assignment = is_assigned(change);
  return changes;
}

Signals NextStates::answer(const std::vector<Change>& changes, const std::vector<std::size_t>& asked) {
  conditions_.suppose(changes);
  const bool constant = are_constant(changes);
  Signals answers;
  for (const std::size_t root : asked)
    answers.push_back(constant ? conditions_.by_derivations(root) : conditions_.value_of(root));
  return answers;
}

// Nothing unless it is a short formula.
std::optional<std::vector<Slot>> NextStates::facts_read_by(Signal value) const {
  constexpr std::size_t most_nodes = 100;
  std::vector<Slot> facts;
  std::vector<Node> nodes = {value.node()};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    if (nodes.size() > most_nodes) return std::nullopt;
    if (circuit_.gate(nodes[next]) == Gate::input) facts.push_back(circuit_.slot(nodes[next]));
    for (const Signal fanin : circuit_.fanins(nodes[next])) nodes.push_back(fanin.node());
  }
  return facts;
}

// The values of the var that the changes mention most, or none if that would not settle much.
std::vector<Slot> NextStates::facts_to_split_on(const std::vector<Change>& changes) {
  constexpr std::size_t most_vars = 6;
  struct Candidate {
    std::size_t mentions = 0;
    std::set<Slot> facts;
  };
  std::map<Slot, Candidate> candidates;
  for (const Change& change : changes) {
    std::optional<std::vector<Slot>> facts = facts_read_by(change.value);
    if (!facts) return {};
    std::erase_if(*facts, [&](Slot fact) { return assumptions_.settle(circuit_.input(fact)).is_constant(); });
    for (const Slot fact : *facts) {
      Candidate& var = candidates[assumptions_.values_beside(fact).first];
      var.facts.insert(fact);
      ++var.mentions;
    }
    if (candidates.size() > most_vars) return {};
  }
  const auto best = std::ranges::max_element(candidates, {}, [](const auto& entry) {
    return std::pair(entry.second.mentions, -std::ssize(entry.second.facts));
  });
  return best == candidates.end() ? std::vector<Slot>{}
                                  : std::vector(best->second.facts.begin(), best->second.facts.end());
}

// Looks for a few cases in which the move only sets facts to constants, such as one for each piece that might
// make it. False if it finds none.
bool NextStates::split(Question& question, Signal condition, std::vector<Case>& cases) {
  if (--question.patience < 0) return false;
  const std::vector<Change> changes = changes_made_by(question.move);
  if (are_constant(changes)) {
    cases.push_back({condition, answer(changes, *question.asked)});
    return true;
  }
  Signals branches;
  for (const Slot fact : facts_to_split_on(changes)) branches.push_back(circuit_.input(fact));
  if (branches.empty() || std::ssize(branches) > question.patience) return false;
  branches.push_back(!circuit_.any(branches));
  const std::size_t known = assumptions_.size();
  return std::ranges::all_of(branches, [&](Signal branch) {
    question.assumed.insert(question.assumed.begin(), branch);
    const bool done =
        !assumptions_.assume(question.assumed) || split(question, circuit_.both(condition, branch), cases);
    question.assumed.erase(question.assumed.begin());
    assumptions_.retract_to(known);
    return done;
  });
}

// Nothing if so many cases differ that one answer for them all would be smaller.
std::optional<Signals> NextStates::join(const std::vector<Case>& cases, std::size_t answers) {
  constexpr std::size_t most_different = 4;
  Signals joined;
  for (std::size_t index = 0; index < answers; ++index) {
    std::map<Signal, Signals> conditions;
    for (const Case& one : cases) conditions[one.answers[index]].push_back(one.condition);
    if (conditions.size() > most_different) return std::nullopt;
    const auto usual =
        std::ranges::max_element(conditions, {}, [](const auto& entry) { return entry.second.size(); });
    Signal answer = usual == conditions.end() ? never : usual->first;
    for (const auto& [other, when] : conditions) {
      if (other != usual->first) answer = circuit_.choose(circuit_.any(when), other, answer);
    }
    joined.push_back(answer);
  }
  return joined;
}

}  // namespace ludex::circuit
