#include <algorithm>
#include <utility>

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;
using Test = Literal::Kind;

// A range or a set in a negated atom means that it holds for none of the values.
bool offers_choice(const Syntax& syntax) {
  return syntax.kind == Kind::range || syntax.kind == Kind::set ||
         std::ranges::any_of(syntax.items, offers_choice);
}

bool is_after(const Syntax& atom, const Context& context) {
  return atom.is("after", 2) && context.program.persistent && !context.names.is_defined(atom);
}

}  // namespace

void RuleBuilder::condition(const Syntax& syntax) {
  switch (syntax.kind) {
    case Kind::group:
    case Kind::conjunction:
      for (const Syntax& item : syntax.items) condition(item);
      return;
    case Kind::disjunction: return disjunction(syntax);
    case Kind::negation: return negation(syntax);
    case Kind::comparison: return comparison(syntax);
    case Kind::name:
    case Kind::call:
      if (syntax.is_number() && !context_->names.is_defined(syntax)) {
        return context_->diagnostics.error(syntax.span, "{} is a number, not a condition; a comma means &",
                                           syntax.text);
      }
      if (!built_in_condition(syntax)) atom_as_condition(syntax, terms(syntax.items));
      return;
    case Kind::variable:
      if (context_->names.has_stanfords_operations()) {
        context_->diagnostics.warning(syntax.span, "{} is a variable, not a condition, so it never holds",
                                      syntax.text);
        return never();
      }
      [[fallthrough]];
    default:
      error(syntax, fmt::format("expected a condition here, but {} is a term", context_->quote(syntax)));
  }
}

void RuleBuilder::atom_as_condition(const Syntax& atom, std::vector<Pattern> arguments) {
  Names& names = context_->names;
  Program& program = context_->program;
  if (const StateVariable* state = names.variable(atom); state != nullptr && state->has_value) {
    arguments.push_back(fresh(atom.span));
    variable_names_.back().push_back('_');
  }
  if (names.is_fluent(atom) && !names.relations.contains(signature_of(atom))) {
    const Term functor = names.symbol(atom.text, atom.span);
    return holds(keyword::is_true, {make_compound(functor, std::move(arguments), atom.span, *program.terms)},
                 atom.span);
  }
  if (program.persistent && (atom.is("legal", 1) || atom.is("does", 1)))
    arguments.insert(arguments.begin(), actor(atom.span));
  const RelationId relation = names.relation(atom, arguments.size());
  if (relation >= keyword::count && !names.is_defined(atom) && context_->names_are_complete) {
    const char* usage = "; in a game with effects, write after(Move, condition), with & between conditions";
    context_->diagnostics.warning(atom.span, "{} is never defined, so it never holds{}",
                                  context_->quote(atom), atom.text == "after" ? usage : names.hint(atom));
  }
  holds(relation == keyword::role && names.random_is_implied ? context_->players : relation,
        std::move(arguments), atom.span);
}

bool RuleBuilder::built_in_condition(const Syntax& atom) {
  if (context_->names.is_defined(atom)) return false;
  if (atom.is("true", 0)) return true;
  if (atom.is("false", 0)) {
    never();
  } else if (atom.is("distinct", 2) || atom.is("same", 2)) {
    const std::vector<Pattern> sides = terms(atom.items);
    compare(atom.text == "same" ? "=" : "!=", sides[0], sides[1], atom.span);
  } else if (is_after(atom, *context_)) {
    after(atom);
  } else if (atom.kind == Kind::call && atom.text == "or") {
    disjunction(atom);
  } else if (atom.kind == Kind::call && atom.text == "and") {
    for (const Syntax& item : atom.items) condition(item);
  } else {
    return epilog_condition(atom);
  }
  return true;
}

void RuleBuilder::after(const Syntax& atom) {
  const Syntax& move = atom.items[0];
  Literal literal;
  literal.arguments = {actor(atom.span), move.kind == Kind::call ? structure(move) : term(move)};
  literal.span = atom.span;
  const bool was_in_after = std::exchange(in_after_, true);
  add_scope(std::move(literal), nested([&] { condition(atom.items[1]); }), false);
  in_after_ = was_in_after;
}

Pattern RuleBuilder::actor(Span span) {
  if (!in_after_) return mover();
  Pattern role = fresh(span);
  holds(keyword::acts, {role}, span);
  return role;
}

// The built-in relations of Stanford's Epilog.
bool RuleBuilder::epilog_condition(const Syntax& atom) {
  static const std::map<std::string, std::string_view> orders = {
      {"less", "<"}, {"leq", "<="}, {"greater", ">"}, {"geq", ">="}};
  static const std::set<std::string> calculations = {"plus",      "minus", "times", "quotient",
                                                     "remainder", "min",   "max"};
  const std::vector<Syntax>& items = atom.items;
  std::optional<Pattern> result;
  if (items.size() == 2 && orders.contains(atom.text)) {
    const Pattern left = number(items[0]);
    compare(orders.at(atom.text), left, number(items[1]), atom.span);
    return true;
  }
  if (atom.kind == Kind::call && atom.text == "mutex") {
    const std::vector<Pattern> sides = terms(items);
    for (std::size_t second = 1; second < sides.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        compare("!=", sides[first], sides[second], atom.span);
    }
    return true;
  }
  if (atom.is("evaluate", 2) && items[0].is("countofall", 2)) {
    result = aggregate(Test::count, std::span(items[0].items).first(1), items[0].items[1], atom.span);
  } else if (atom.is("evaluate", 2)) {
    result = number(items[0]);
  } else if (atom.is("countofall", 3)) {
    result = aggregate(Test::count, std::span(items).first(1), items[1], atom.span);
  } else if (atom.is("abs", 2) || (items.size() >= 3 && calculations.contains(atom.text))) {
    result = number({Kind::call, atom.text, {items.begin(), items.end() - 1}, atom.span});
  }
  if (result) equate(*result, term(items.back()), atom.span);
  return result.has_value();
}

void RuleBuilder::negation(const Syntax& syntax) {
  const Syntax& operand = syntax.items.front();
  Literal literal;
  literal.kind = Test::fails;
  literal.span = syntax.span;
  const bool plain = operand.is_atom() && !offers_choice(operand) &&
                     (context_->names.is_defined(operand) || operand.is("true", 1) || operand.text == "does");
  const bool owns_variables = operand.kind == Kind::group || is_after(operand, *context_);
  if (!plain) return add_scope(std::move(literal), nested([&] { condition(operand); }), !owns_variables);
  // The arguments are worked out first, so that the usual case needs no helper relation.
  std::vector<Pattern> arguments = terms(operand.items);
  add_scope(std::move(literal), nested([&] { atom_as_condition(operand, std::move(arguments)); }), true);
}

void RuleBuilder::disjunction(const Syntax& syntax) {
  Formula alternatives{Formula::Kind::any_of, {}, {}};
  alternatives.literal.span = syntax.span;
  for (const Syntax& item : syntax.items) alternatives.parts.push_back(nested([&] { condition(item); }));
  body_.parts.push_back(std::move(alternatives));
}

// A chain such as 1 <= X < size compares each term with the next.
void RuleBuilder::comparison(const Syntax& syntax) {
  const std::vector<Syntax>& items = syntax.items;
  const auto is_order = [&](std::size_t index) {
    return index < items.size() && (items[index].text[0] == '<' || items[index].text[0] == '>');
  };
  Pattern left = is_order(1) ? number(items[0]) : term(items[0]);
  for (std::size_t index = 1; index < items.size(); index += 2) {
    const std::string& symbol = items[index].text;
    const Syntax& operand = items[index + 1];
    if (symbol == "in") {
      member(left, operand);
    } else if (symbol == ":=" || symbol == "+=" || symbol == "-=") {
      error(items[index],
            fmt::format("{} is an effect, and belongs after :: or ==>; to compare, write =", symbol));
    } else if (symbol == "!=" && offers_choice(operand)) {
      none(syntax.span, [&] { equate(left, term(operand), syntax.span); });
    } else {
      Pattern right = is_order(index) || is_order(index + 2) ? number(operand) : term(operand);
      compare(symbol, std::exchange(left, right), right, syntax.span);
    }
  }
}

void RuleBuilder::compare(std::string_view symbol, Pattern a, Pattern b, Span span) {
  if (symbol[0] == '>') std::swap(a, b);
  const Test test = symbol == "="        ? Test::same
                    : symbol == "!="     ? Test::distinct
                    : symbol.size() == 1 ? Test::less
                                         : Test::at_most;
  if (a.kind != Pattern::Kind::ground || b.kind != Pattern::Kind::ground)
    return add(test, 0, {std::move(a), std::move(b)}, span);
  // Settled now, so that a parameter can decide which facts there are.
  const bool holds = test == Test::same       ? a.term == b.term
                     : test == Test::distinct ? a.term != b.term
                     : test == Test::less     ? integer_value(a.term) < integer_value(b.term)
                                              : integer_value(a.term) <= integer_value(b.term);
  if (!holds) never();
}

}  // namespace ludex::gdl::infix
