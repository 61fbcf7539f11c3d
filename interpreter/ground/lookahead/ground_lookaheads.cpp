#include "interpreter/ground/lookahead/ground_lookaheads.h"

#include <algorithm>

#include "base/assert.h"
#include "gdl/analysis/dependencies.h"
#include "interpreter/ground/lookahead/next_states.h"

namespace ludex::relational {

std::shared_ptr<const gdl::Program> with_lookaheads_as_written(const gdl::Program& program) {
  const std::vector<gdl::Lookahead> all = gdl::lookaheads_of(program);
  if (std::ranges::none_of(
          all, [&](const gdl::Lookahead& ahead) { return program.relations[ahead.answer].used_in_play; }))
    return nullptr;
  auto written = std::make_shared<gdl::Program>(program);
  // Only a relation that reads the state has signals.
  gdl::Literal always_met{gdl::Literal::Kind::fails, gdl::keyword::is_true, {}, {}, {}, {}, {}, {}};
  always_met.arguments = {gdl::Pattern::of_term(program.terms->symbol("$never"))};
  for (const auto& [posed, answer, as_written] : all) {
    for (const std::size_t rule : program.relations[answer].rules)
      written->rules[rule].head.relation = as_written;
    for (const std::size_t rule : program.relations[as_written].rules)
      written->rules[rule].head.relation = answer;
    for (const std::size_t rule : program.relations[posed].rules)
      written->rules[rule].body.push_back(always_met);
  }
  gdl::analyse_dependencies(*written);
  return written;
}

GroundLookaheads::GroundLookaheads(const gdl::Program& program, Extents& extents, circuit::GroundGame& game)
    : program_(program), extents_(extents), game_(game) {
  for (const gdl::Lookahead& ahead : gdl::lookaheads_of(program)) {
    if (program.relations[ahead.answer].used_in_play && program.defines(ahead.posed))
      pending_.push_back({ahead});
  }
}

std::vector<gdl::RelationId> GroundLookaheads::posed_relations() const {
  std::vector<gdl::RelationId> relations;
  for (const Pending& lookahead : pending_) relations.push_back(lookahead.relations.posed);
  return relations;
}

void GroundLookaheads::intercept(gdl::RelationId relation, circuit::Signals& signals) {
  for (Pending& lookahead : pending_) {
    if (relation == lookahead.relations.posed) {
      // They are about this state, so they must stay out of the gates that will be varied.
      lookahead.premises = signals;
      for (circuit::Signal& signal : signals) signal = circuit::never.inverted_if(signal != circuit::never);
    }
    for (Row row = 0; relation == lookahead.relations.answer && row < signals.size(); ++row) {
      const Row posed = extents_.tuples(lookahead.relations.posed).find(extents_.tuples(relation)[row]);
      LUDEX_ASSERT(posed != no_row);  // an answer starts with the columns of its question
      if (!signals[row].is_constant()) {
        lookahead.posed.push_back(posed);
        lookahead.conditions.push_back(signals[row]);
        signals[row] = lookahead.stand_ins.emplace_back(game_.circuit.recall());
      }
      signals[row] = game_.circuit.both(lookahead.premises[posed], signals[row]);
    }
  }
}

void GroundLookaheads::finish(WorkMeter& meter, RuleCosts& costs) {
  std::erase_if(pending_, [](const Pending& lookahead) { return lookahead.conditions.empty(); });
  while (!pending_.empty()) {
    const auto ready = std::ranges::find_if(pending_, [&](const Pending& lookahead) {
      meter.spend(game_.circuit.size() / 16);
      return pending_.size() == 1 || !waits_for_another(lookahead);
    });
    LUDEX_ASSERT(ready != pending_.end());  // the rules have no circle
    const std::size_t rule = program_.relations[ready->relations.answer].rules.front();
    const RuleCosts::Charge charge(costs, rule, meter);
    const auto first_gate = static_cast<circuit::Node>(game_.circuit.size());
    define(*ready, meter);
    costs.note_gates(rule, first_gate, game_.circuit);
    pending_.erase(ready);
  }
}

bool GroundLookaheads::waits_for_another(const Pending& lookahead) const {
  const circuit::Circuit& circuit = game_.circuit;
  circuit::Signals roots = lookahead.conditions;
  for (const circuit::Node node : circuit::Cone(circuit, lookahead.conditions).nodes) {
    if (circuit.gate(node) == circuit::Gate::input) roots.push_back(game_.next.at(circuit.slot(node)));
  }
  roots.insert(roots.end(), lookahead.premises.begin(), lookahead.premises.end());
  const circuit::Cone needed(circuit, roots);
  return std::ranges::any_of(pending_, [&](const Pending& other) {
    return std::ranges::any_of(other.stand_ins,
                               [&](circuit::Signal signal) { return needed.uses[signal.node()] > 0; });
  });
}

void GroundLookaheads::define(const Pending& lookahead, WorkMeter& meter) {
  std::vector<std::vector<std::size_t>> asked(lookahead.premises.size());
  for (std::size_t index = 0; index < lookahead.posed.size(); ++index)
    asked[lookahead.posed[index]].push_back(index);
  circuit::NextStates next_states(game_, program_, lookahead.conditions, meter);
  const TupleSet& posed = extents_.tuples(lookahead.relations.posed);
  for (Row row = 0; row < asked.size(); ++row) {
    if (asked[row].empty()) continue;
    const Row move = extents_.tuples(gdl::keyword::does).find(posed[row]);
    LUDEX_ASSERT(move != no_row);  // reachability takes what is posed for a move
    const circuit::Slot slot = game_.circuit.slot(extents_.signals(gdl::keyword::does)[move].node());
    const circuit::Signals answers = next_states.after(slot, lookahead.premises[row], asked[row]);
    for (std::size_t index = 0; index < answers.size(); ++index)
      game_.circuit.define(lookahead.stand_ins[asked[row][index]], answers[index]);
  }
}

}  // namespace ludex::relational
