#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "gdl/arithmetic.h"
#include "gdl/infix/rule_builder.h"
#include "gdl/infix/text/text_rules.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;
using Operation = Literal::Kind;

constexpr std::string_view misplaced_sequence =
    "[a, b] is only for the start of a list or bag; for each of some values, write {a, b}";

bool is_number(const Pattern& pattern) {
  return pattern.kind == Pattern::Kind::ground && is_integer(pattern.term);
}

Pattern number_pattern(std::int64_t value, Span span) { return Pattern::of_term(integer_term(value), span); }

// (a, b) parses as a conjunction, since in a body a comma means "and".
bool is_tuple(const Syntax& group, const Source& source) {
  const Syntax& inside = group.items.front();
  if (inside.kind != Kind::conjunction) return false;
  const std::uint32_t gap = inside.items[0].span.offset + inside.items[0].span.length;
  return source.text({gap, inside.items[1].span.offset - gap}).find(',') != std::string_view::npos;
}

Operation operation_named(const std::string& name) {
  static const std::map<std::string, Operation> operations = {
      {"+", Operation::add},          {"-", Operation::subtract},      {"*", Operation::multiply},
      {"/", Operation::divide},       {"mod", Operation::modulo},      {"min", Operation::smaller},
      {"max", Operation::larger},     {"plus", Operation::add},        {"minus", Operation::subtract},
      {"times", Operation::multiply}, {"quotient", Operation::divide}, {"remainder", Operation::modulo}};
  const auto found = operations.find(name);
  return found == operations.end() ? Operation::holds : found->second;
}

}  // namespace

Pattern RuleBuilder::term(const Syntax& syntax) {
  switch (syntax.kind) {
    case Kind::variable: return variable(syntax);
    case Kind::symbol: return Pattern::of_term(context_->names.symbol(syntax.text, syntax.span), syntax.span);
    case Kind::string:
    case Kind::passage: return text_term(syntax, *this, *context_);
    case Kind::name:
    case Kind::call: return atom_as_term(syntax);
    case Kind::group:
      if (!is_tuple(syntax, *context_->program.source)) return term(syntax.items.front());
      return error(syntax, fmt::format("a {0} needs a name, as in {0}{1}",
                                       syntax.items.front().items.size() == 2 ? "pair" : "tuple",
                                       context_->quote(syntax)));
    case Kind::minus:
      return calculate(Operation::subtract, number_pattern(0, syntax.span), number(syntax.items.front()),
                       syntax.span);
    case Kind::arithmetic: return arithmetic(syntax);
    case Kind::aggregate: return aggregate(syntax);
    case Kind::sequence: return error(syntax, std::string(misplaced_sequence));
    case Kind::range:
    case Kind::set: {
      Pattern element = fresh(syntax.span);
      member(element, syntax);
      return element;
    }
    default:
      return error(syntax,
                   fmt::format("expected a term here, but {} is a condition", context_->quote(syntax)));
  }
}

std::vector<Pattern> RuleBuilder::terms(const std::vector<Syntax>& syntax) {
  const bool was_in_arithmetic = std::exchange(in_arithmetic_, false);
  std::vector<Pattern> patterns;
  for (const Syntax& item : syntax) patterns.push_back(term(item));
  in_arithmetic_ = was_in_arithmetic;
  return patterns;
}

Pattern RuleBuilder::number(const Syntax& syntax) {
  const bool was_in_arithmetic = std::exchange(in_arithmetic_, true);
  Pattern value = term(syntax);
  in_arithmetic_ = was_in_arithmetic;
  if (value.kind == Pattern::Kind::variable || is_number(value)) return value;
  if (!context_->names_are_complete) {
    malformed_ = true;
    return fresh(syntax.span);
  }
  return error(syntax, fmt::format("{} is not a number{}", context_->quote(syntax),
                                   syntax.is_atom() ? context_->names.hint(syntax) : ""));
}

Pattern RuleBuilder::structure(const Syntax& atom) {
  return make_compound(context_->names.symbol(atom.text, atom.span), terms(atom.items), atom.span,
                       *context_->program.terms);
}

Pattern RuleBuilder::variable(const Syntax& syntax) {
  const auto known =
      syntax.text == "_" ? variable_names_.end() : std::ranges::find(variable_names_, syntax.text);
  if (known != variable_names_.end()) {
    return Pattern::of_variable(static_cast<Variable>(known - variable_names_.begin()), syntax.span);
  }
  Pattern pattern = fresh(syntax.span);
  variable_names_.back() = syntax.text;
  return pattern;
}

Pattern RuleBuilder::atom_as_term(const Syntax& atom) {
  Names& names = context_->names;
  const bool bare = atom.kind == Kind::name;
  if (bare && aliases_.contains(atom.text)) return aliases_.at(atom.text);
  if (bare && names.parameters.contains(atom.text)) {
    Pattern value = parameter(atom.text);
    value.span = atom.span;
    return value;
  }
  const StateVariable* state = names.variable(atom);
  if ((state != nullptr && state->has_value) || names.functions.contains(signature_of(atom))) {
    std::vector<Pattern> arguments = terms(atom.items);
    Pattern value = arguments.emplace_back(fresh(atom.span));
    if (state != nullptr && state->has_value) {
      holds(keyword::is_true,
            {make_compound(state->functor, std::move(arguments), atom.span, *context_->program.terms)},
            atom.span);
    } else {
      const RelationId function = names.relation(atom, arguments.size());
      holds(function, std::move(arguments), atom.span);
    }
    return value;
  }
  if (atom.is("mover", 0) && names.declares_anything && context_->program.persistent) return mover();
  if (std::optional<Pattern> value = numeric_function(atom)) return *value;
  return structure(atom);
}

Pattern RuleBuilder::parameter(const std::string& name) {
  Names& names = context_->names;
  const Syntax& declaration = *names.parameters.at(name);
  // While it is being worked out it stands as a variable, which makes a circular definition fail below.
  const auto [entry, added] = names.parameter_values.try_emplace(name, Pattern::of_variable(0));
  if (added && names.parameter_values.size() <= limits::parameters) {
    RuleBuilder scratch(*context_, declaration.span);
    Pattern value = scratch.term(*declaration.part(Kind::value));
    if (value.kind == Pattern::Kind::ground) entry->second = std::move(value);
  }
  if (entry->second.kind == Pattern::Kind::ground) return entry->second;
  return error(declaration,
               names.parameter_values.size() > limits::parameters
                   ? fmt::format("the rules have more than the limit of {} parameters", limits::parameters)
                   : fmt::format("{} must be a constant, or be worked out from other parameters", name));
}

// Stanford's files may use these names for plain terms, so there they calculate only inside arithmetic.
std::optional<Pattern> RuleBuilder::numeric_function(const Syntax& atom) {
  const bool ours = atom.text == "min" || atom.text == "max" || atom.text == "abs";
  if (!in_arithmetic_ && !(ours && context_->names.declares_anything)) return std::nullopt;
  if (atom.is("abs", 1)) {
    const Pattern value = number(atom.items[0]);
    return calculate(Operation::larger, value,
                     calculate(Operation::subtract, number_pattern(0, atom.span), value, atom.span),
                     atom.span);
  }
  const Operation operation = operation_named(atom.text);
  if (operation == Operation::holds || atom.items.size() < 2) return std::nullopt;
  Pattern result = number(atom.items[0]);
  for (const Syntax& item : std::span(atom.items).subspan(1))
    result = calculate(operation, result, number(item), atom.span);
  return result;
}

Pattern RuleBuilder::arithmetic(const Syntax& syntax) {
  Pattern result = number(syntax.items.front());
  for (std::size_t index = 1; index < syntax.items.size(); index += 2) {
    const Span operand = syntax.items[index + 1].span;
    const Span so_far{syntax.span.offset, operand.offset + operand.length - syntax.span.offset};
    result =
        calculate(operation_named(syntax.items[index].text), result, number(syntax.items[index + 1]), so_far);
  }
  return result;
}

Pattern RuleBuilder::calculate(Operation operation, Pattern a, Pattern b, Span span) {
  if (is_number(a) && is_number(b)) {
    const auto value = gdl::calculate(operation, integer_value(a.term), integer_value(b.term));
    return value ? number_pattern(*value, span) : error({Kind::name, {}, {}, span}, "this divides by zero");
  }
  Literal literal;
  literal.kind = operation;
  literal.arguments = {std::move(a), std::move(b)};
  Pattern result = literal.result.emplace(fresh(span));
  literal.span = span;
  add(std::move(literal));
  return result;
}

Pattern RuleBuilder::aggregate(const Syntax& syntax) {
  const std::span<const Syntax> listed = std::span(syntax.items).first(syntax.items.size() - 1);
  if (syntax.text == "count") return aggregate(Operation::count, listed, syntax.items.back(), syntax.span);
  if (listed.size() != 1) return error(syntax, fmt::format("write {}{{value : condition}}", syntax.text));
  const Operation kind = syntax.text == "sum"   ? Operation::sum
                         : syntax.text == "min" ? Operation::min
                                                : Operation::max;
  return aggregate(kind, listed, syntax.items.back(), syntax.span);
}

Pattern RuleBuilder::aggregate(Operation kind, std::span<const Syntax> listed, const Syntax& condition,
                               Span span) {
  Literal literal;
  literal.kind = kind;
  literal.span = span;
  Formula inner = nested([&] {
    this->condition(condition);
    literal.value = kind == Operation::count ? number_pattern(1, span) : number(listed.front());
    if (kind == Operation::count) literal.arguments = terms({listed.begin(), listed.end()});
  });
  Pattern result = literal.result.emplace(fresh(span));
  add_scope(std::move(literal), std::move(inner), false);
  return result;
}

void RuleBuilder::member(const Pattern& element, const Syntax& domain) {
  if (domain.kind == Kind::range) return member_of_range(element, domain);
  if (domain.kind == Kind::set) return member_of_set(element, domain);
  if (domain.kind == Kind::group) return member(element, domain.items.front());
  if (domain.kind == Kind::sequence) {
    error(domain, std::string(misplaced_sequence));
  } else if (domain.kind != Kind::name) {
    error(domain,
          fmt::format("expected a range, a set or the name of a relation, not {}", context_->quote(domain)));
  } else if (domain.text != "any") {
    atom_as_condition({Kind::call, domain.text, {Syntax{}}, domain.span}, {element});
  }
}

void RuleBuilder::member_of_range(const Pattern& element, const Syntax& range) {
  Literal literal;
  literal.kind = Operation::between;
  literal.arguments = {number(range.items[0]), number(range.items[2])};
  literal.result = element;
  literal.span = range.span;
  if (!spell_out_ || !is_number(literal.arguments[0]) || !is_number(literal.arguments[1]))
    return add(std::move(literal));

  std::vector<Pattern> choices;
  const std::int64_t last = integer_value(literal.arguments[1].term);
  for (std::int64_t value = integer_value(literal.arguments[0].term);
       value <= last && choices.size() <= limits::roles; ++value) {
    choices.push_back(number_pattern(value, range.span));
  }
  one_of(element, choices, range.span);
}

void RuleBuilder::member_of_set(const Pattern& element, const Syntax& set) {
  Formula alternatives{Formula::Kind::any_of, {}, {}};
  alternatives.literal.span = set.span;
  std::vector<Term> constants;
  for (const Syntax& item : set.items) {
    alternatives.parts.push_back(nested([&] {
      const Pattern choice = term(item);
      if (choice.kind == Pattern::Kind::ground) constants.push_back(choice.term);
      equate(element, choice, set.span);
    }));
  }
  if (spell_out_ || constants.size() < set.items.size())
    return body_.parts.push_back(std::move(alternatives));

  // A table of facts does not multiply the rule.
  literals_ -= constants.size();
  const auto [table, added] = context_->constant_sets.try_emplace(constants);
  if (added) {
    table->second = context_->program.add_relation("set", 1);
    RuleBuilder fact(*context_, sentence_);
    fact.mark_generated();
    for (const Term constant : constants)
      fact.emit(table->second, {Pattern::of_term(constant, set.span)}, set.span);
  }
  holds(table->second, {element}, set.span);
}

void RuleBuilder::one_of(const Pattern& element, const std::vector<Pattern>& choices, Span span) {
  Formula alternatives{Formula::Kind::any_of, {}, {}};
  for (const Pattern& choice : choices)
    alternatives.parts.push_back(nested([&] { equate(element, choice, span); }));
  literals_ -= choices.size();
  body_.parts.push_back(std::move(alternatives));
}

}  // namespace ludex::gdl::infix
