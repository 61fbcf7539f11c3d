#include "interpreter/ground/settled_heads.h"

#include <algorithm>

namespace ludex::relational {

void SettledHeads::add(std::vector<Term> head, circuit::Signal condition) {
  const Term number = std::exchange(head[settled_.column], no_term);
  const Row key = keys_.insert(head.data()).first;
  numbers_.resize(keys_.size());
  numbers_[key].push_back({number, condition});
}

void SettledHeads::flush(const HeadSink& sink) {
  NumberGates* const gates = context_.gates;
  SymbolicNumbers& numbers = context_.extents.numbers();
  for (Row key = 0; key < keys_.size(); ++key) {
    const std::vector<Term> head(keys_[key], keys_[key] + head_.arguments.size());
    const std::vector<Contribution>& given = numbers_[key];
    const auto is_binary = [&](const Contribution& number) { return !gates->is_one_hot(number.value); };
    if (gates == nullptr || given.size() == 1 || std::ranges::none_of(given, is_binary)) {
      for (const Contribution& number : given) list_values(head, number, sink);
      continue;
    }
    const Term joined = numbers.given_by(head_, head);
    numbers.define(joined, {gdl::Literal::Kind::holds, given});
    list_values(head, {joined, gates->circuit().any(conditions_of(given))}, sink);
    report_fault(head, gates->disagree(given), sink);
  }
}

void SettledHeads::list_values(std::vector<Term> head, Contribution number, const HeadSink& sink) {
  NumberGates* const gates = context_.gates;
  const auto [lowest, highest] = settled_.range;
  const ValueSet& values = gates != nullptr ? context_.extents.numbers().values(number.value)
                                            : context_.watch.look(head_, number.value);
  const ValueSet outside({{-largest_integer - 1, lowest - 1}, {highest + 1, largest_integer + 1}});
  values.without(outside).for_each([&](std::int64_t value) {
    context_.meter.spend(3);
    head[settled_.column] = integer_term(value);
    sink(head.data(), gates != nullptr
                          ? gates->circuit().both(number.condition, gates->has_value(number.value, value))
                          : circuit::always);
  });
  if (gates == nullptr) return report_fault(head, circuit::always, sink);
  const circuit::Signal low = gates->compare(gdl::Literal::Kind::less, number.value, integer_term(lowest));
  const circuit::Signal high = gates->compare(gdl::Literal::Kind::less, integer_term(highest), number.value);
  report_fault(head, gates->circuit().both(number.condition, gates->circuit().either(low, high)), sink);
}

void SettledHeads::report_fault(std::vector<Term> head, circuit::Signal condition, const HeadSink& sink) {
  head[settled_.column] = context_.terms.symbol("...");
  sink(head.data(), condition);
}

}  // namespace ludex::relational
