#include "gdl/infix/state/value_digits.h"

#include "gdl/analysis/dependencies.h"
#include "gdl/infix/state/zobrist.h"

namespace ludex::gdl::infix {

void lower_value_digits(RelationId values, RelationId digits, Span span, Context& context) {
  using Operation = Literal::Kind;
  constexpr int most_values = 255;  // since each is compared with every other
  Program& program = context.program;
  const RelationId few = program.add_relation("value_of_few", 2);
  const RelationId listed = program.add_relation("value", 1);
  const RelationId up_to = program.add_relation("value_up_to", 3);
  const RelationId places = program.add_relation("value_place", 3);
  const RelationId tied = program.add_relation("value_tied", 1);

  RuleBuilder start(context, span);
  start.mark_generated();
  const Pattern var = start.fresh(span);
  const Pattern value = start.fresh(span);
  const Pattern other = start.fresh(span);
  const Pattern count = start.fresh(span);

  RuleBuilder rule = start;
  rule.holds(values, {var, value}, span);
  rule.add({Operation::count, values, {var, other}, count, whole_number(1), span, {}, {}});
  rule.add(Operation::at_most, 0, {count, whole_number(most_values)}, span);
  rule.emit(few, {var, value}, span);
  rule.emit(listed, {value}, span);
  analyse_dependencies(program);
  const RelationId numbers = lower_term_numbers(listed, span, context);

  rule = start;
  const std::vector<Pattern> compared = rule.fresh(2, span);
  for (const std::size_t side : {0, 1}) {
    rule.holds(few, {var, side == 0 ? other : value}, span);
    rule.holds(numbers, {side == 0 ? other : value, compared[side]}, span);
  }
  rule.add(Operation::at_most, 0, compared, span);
  rule.emit(up_to, {var, value, other}, span);

  rule = start;
  rule.holds(few, {var, value}, span);
  rule.add({Operation::count, up_to, {var, value, other}, count, whole_number(1), span, {}, {}});
  rule.emit(places, {var, value, count}, span);

  start.holds(places, {var, value, count}, span);
  rule = start;
  rule.holds(places, {var, other, count}, span);
  rule.add(Operation::distinct, 0, {value, other}, span);
  rule.emit(tied, {var}, span);

  start.add(Operation::fails, tied, {var}, span);
  for (int power = 1; power <= most_values; power *= 2) {
    rule = start;
    const Pattern shifted = calculated(rule, Operation::divide, count, whole_number(power), span);
    rule.add({Operation::modulo, 0, {shifted, whole_number(2)}, whole_number(1), {}, span, {}, {}});
    rule.emit(digits, {var, value, whole_number(power)}, span);
  }
}

}  // namespace ludex::gdl::infix
