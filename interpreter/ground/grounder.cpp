#include "interpreter/ground/grounder.h"

#include <algorithm>

#include "base/assert.h"
#include "interpreter/faults.h"
#include "interpreter/ground/lookahead/ground_lookaheads.h"
#include "interpreter/ground/numbers/exclusive_rows.h"
#include "interpreter/ground/numbers/parity.h"
#include "interpreter/ground/reachability.h"

namespace ludex::relational {
namespace {

namespace keyword = gdl::keyword;
using circuit::GroundGame;
using circuit::GroundRole;
using circuit::Number;
using circuit::Signal;
using gdl::RelationId;

class Grounder {
 public:
  Grounder(const Database& database, circuit::GroundAdvice advice, WorkMeter& meter, RuleCosts& costs)
      : database_(database),
        advice_(advice),
        program_(database.program()),
        terms_(*program_.terms),
        meter_(meter),
        costs_(costs),
        extents_(database, meter),
        join_(database, extents_, meter),
        // With all the advice, so that the fluents and moves do not depend on which is asked for.
        rules_(make_numeric_rules(database, relations_with_any_advice(program_), meter)),
        gates_(extents_.numbers(), game_.circuit, meter),
        lookaheads_(program_, extents_, game_) {}

  GroundGame run() {
    const std::vector<RelationId> relations = relations_to_ground(program_, advice_);
    find_reachable(database_, relations, rules_, extents_, join_, meter_, costs_,
                   lookaheads_.posed_relations());
    assign_inputs();
    // A recursive rule reads tuples before they are built, so each starts as a recall.
    for (const RelationId relation : relations) {
      if (!program_.relations[relation].recursive) continue;
      extents_.signals(relation).resize(extents_.tuples(relation).size());
      std::ranges::generate(extents_.signals(relation), [&] { return game_.circuit.recall(); });
    }
    for (const RelationId relation : relations) build_relation(relation);
    collect_outputs();
    lookaheads_.finish(meter_, costs_);
    return std::move(game_);
  }

 private:
  // The second arguments of the tuples whose first is this role.
  std::vector<Term> of_role(RelationId relation, Role role) {
    const TupleSet& tuples = extents_.tuples(relation);
    std::vector<Term> found;
    for (Row row = 0; row < tuples.size(); ++row) {
      if (tuples[row][0] == program_.roles[role]) found.push_back(tuples[row][1]);
    }
    meter_.spend(1 + found.size() * 10);
    terms_.sort(found);
    return found;
  }

  Signal signal_of(RelationId relation, std::initializer_list<Term> tuple) {
    const Row row = extents_.tuples(relation).find(tuple.begin());
    return row == no_row ? circuit::never : extents_.signals(relation)[row];
  }

  void assign_input(RelationId relation, std::initializer_list<Term> tuple) {
    extents_.signals(relation).resize(extents_.tuples(relation).size());
    extents_.signals(relation)[extents_.tuples(relation).find(tuple.begin())] =
        game_.circuit.input(game_.input_slots++);
  }

  void assign_inputs() {
    const TupleSet& fluents = extents_.tuples(keyword::is_true);
    for (Row row = 0; row < fluents.size(); ++row) game_.fluents.push_back(fluents[row][0]);
    terms_.sort(game_.fluents);
    for (const Term fluent : game_.fluents) assign_input(keyword::is_true, {fluent});

    for (Role role = 0; role < program_.roles.size(); ++role) {
      GroundRole& ground = game_.roles.emplace_back();
      ground.first_move_slot = game_.input_slots;
      ground.legal.terms = of_role(keyword::does, role);
      for (const Move move : ground.legal.terms) assign_input(keyword::does, {program_.roles[role], move});
      if (program_.defines(keyword::acts)) {
        ground.legal.terms.push_back(no_move);
        ++game_.input_slots;
      }
    }
  }

  void build_relation(RelationId relation) {
    const TupleSet& tuples = extents_.tuples(relation);
    std::vector<std::pair<Row, Signal>> ways;
    for (const std::size_t rule : program_.relations[relation].rules) {
      const RuleCosts::Charge charge(costs_, rule, meter_);
      const auto first_gate = static_cast<circuit::Node>(game_.circuit.size());
      join_.build_conditions(rules_.at(rule), gates_, [&](const Term* head, Signal condition) {
        const Row row = tuples.find(head);
        LUDEX_ASSERT(row != no_row);  // reachability found every tuple that can hold
        ways.emplace_back(row, condition);
      });
      costs_.note_gates(rule, first_gate, game_.circuit);
    }
    circuit::Signals values = any_by_row(game_.circuit, std::move(ways), tuples.size());
    lookaheads_.intercept(relation, values);
    if (!program_.relations[relation].recursive) {
      if (program_.relations[relation].helper) {
        for (Signal& value : values) value = as_parity(game_.circuit, value);
      }
      extents_.signals(relation) = std::move(values);
      return;
    }
    for (Row row = 0; row < tuples.size(); ++row)
      game_.circuit.define(extents_.signals(relation)[row], values[row]);
  }

  circuit::Outcomes outcomes(RelationId relation, Role role) {
    circuit::Outcomes result;
    for (const Term term : of_role(relation, role))
      result.add(term, signal_of(relation, {program_.roles[role], term}));
    return result;
  }

  circuit::PointBits points(RelationId relation, Role role) {
    const TupleSet& tuples = extents_.tuples(relation);
    circuit::Outcomes given;
    for (Row row = 0; row < tuples.size(); ++row) {
      if (tuples[row][0] == program_.roles[role]) given.add(tuples[row][1], extents_.signals(relation)[row]);
    }
    return gates_.encode_points(given);
  }

  void collect_outputs() {
    for (const Term fluent : game_.fluents) game_.next.push_back(signal_of(keyword::next, {fluent}));
    game_.terminal = signal_of(keyword::terminal, {});
    for (Role role = 0; role < program_.roles.size(); ++role) {
      GroundRole& ground = game_.roles[role];
      const Term name = program_.roles[role];
      const Signal acts =
          program_.defines(keyword::acts) ? signal_of(keyword::acts, {name}) : circuit::always;
      for (const Move move : ground.legal.terms) {
        ground.legal.signals.push_back(
            move == no_move ? !acts : game_.circuit.both(acts, signal_of(keyword::legal, {name, move})));
      }
      ground.goals = outcomes(keyword::goal, role);
      ground.scores = points(keyword::score, role);
      ground.percepts = outcomes(keyword::sees, role);
      if (database_.traits().chance == role && program_.defines(keyword::weight))
        ground.weights = weights_of(keyword::weight, name, ground);
      if (advice_ == circuit::GroundAdvice::heuristic) ground.heuristics = points(keyword::heuristic, role);
      if (advice_ == circuit::GroundAdvice::playouts) collect_playout_advice(name, ground);
    }
    const TupleSet& faults = extents_.tuples(keyword::fault);
    for (Row row = 0; row < faults.size(); ++row) {
      game_.faults.add(terms_.compound(terms_.symbol("fault"), {faults[row], 2}),
                       extents_.signals(keyword::fault)[row]);
    }
  }

  void collect_playout_advice(Term role, GroundRole& ground) {
    if (program_.defines(keyword::preference))
      ground.preferences = weights_of(keyword::preference, role, ground);
    if (!program_.defines(keyword::reply)) return;
    for (const Move move : ground.legal.terms)
      ground.replies.push_back(signal_of(keyword::reply, {role, move}));
  }

  std::vector<Number> weights_of(RelationId relation, Term role, const GroundRole& ground) {
    std::vector<Number> weights;
    std::map<Move, std::vector<Row>> rows_of_move;
    const TupleSet& tuples = extents_.tuples(relation);
    for (Row row = 0; row < tuples.size(); ++row) {
      if (tuples[row][0] == role) rows_of_move[tuples[row][1]].push_back(row);
    }
    const bool exclusive = ExclusiveRows(program_).gives_one_weight(relation);
    for (const Move move : ground.legal.terms) {
      std::vector<std::pair<Signal, std::uint64_t>> values;
      circuit::Signals given;
      for (const Row row : rows_of_move[move]) {
        given.push_back(extents_.signals(relation)[row]);
        values.emplace_back(given.back(), weight_value(tuples[row][2]));
      }
      values.emplace_back(!game_.circuit.any(std::move(given)), 1);
      std::erase_if(values, [](const auto& value) { return value.first == circuit::never; });
      std::vector<Number> parts;
      for (const auto& [signal, value] : values) parts.push_back(Number::constant_if(signal, value));
      weights.push_back(exclusive ? circuit::one_of_constants(game_.circuit, values)
                                  : circuit::sum(game_.circuit, parts));
    }
    return weights;
  }

  // A bad weight may be one that play never reaches, which only the relational engine can tell.
  [[nodiscard]] std::uint32_t weight_value(Term weight) const {
    try {
      return faults::weight_value(weight, terms_);
    } catch (const RuleFault& fault) {
      throw LimitError(fault.what());
    }
  }

  const Database& database_;
  circuit::GroundAdvice advice_;
  const gdl::Program& program_;
  TermStore& terms_;
  WorkMeter& meter_;
  RuleCosts& costs_;
  Extents extents_;
  RuleJoin join_;
  NumericRules rules_;
  GroundGame game_;
  NumberGates gates_;
  GroundLookaheads lookaheads_;
};

}  // namespace

GroundGame ground(const Database& database, circuit::GroundAdvice advice, WorkMeter& meter,
                  RuleCosts* costs) {
  RuleCosts unread(database.program());
  std::optional<Database> as_written;
  if (auto program = with_lookaheads_as_written(database.program()))
    as_written.emplace(std::move(program), meter.deadline());
  return Grounder(as_written ? *as_written : database, advice, meter, costs != nullptr ? *costs : unread)
      .run();
}

}  // namespace ludex::relational
