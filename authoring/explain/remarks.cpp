#include "authoring/explain/remarks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "authoring/explain/wording.h"

namespace ludex::explain {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::Pattern;

// A number that no variable of the atom has.
gdl::Variable unused_variable(const Atom& atom) {
  gdl::Variable unused = 0;
  for (const gdl::Variable variable : gdl::variables_of(atom.arguments))
    unused = std::max(unused, variable + 1);
  return unused;
}

std::vector<Term> last_columns(const Atom& atom, GoalSolver& solver) {
  std::vector<Term> values;
  for (const Tuple& tuple : solver.tuples(atom)) values.push_back(tuple.back());
  return values;
}

// A fluent's last argument is most often its value, so the same fact with another is the likely cause.
std::string remark_on_missing_fact(const Atom& atom, GoalSolver& solver) {
  const TermWriter wording(solver.program());
  const Pattern& fact = atom.arguments.front();
  std::string remark = wording.pattern(fact) + " is not in the state";
  if (fact.kind == Pattern::Kind::variable) return remark;
  Pattern similar{Pattern::Kind::compound, solver.terms().functor(fact.term), 0, fact.arguments, {}};
  for (const Term argument : solver.terms().arguments(fact.term))
    similar.arguments.push_back(Pattern::of_term(argument));
  if (similar.arguments.empty()) return remark;
  similar.arguments.back() = Pattern::of_variable(unused_variable(atom));
  const std::vector<Term> found = last_columns({keyword::is_true, {similar}}, solver);
  return found.empty() ? remark : fmt::format("{}, which has {}", remark, wording.some(found));
}

std::string remark_on_move(const Atom& atom, bool holds, GoalSolver& solver) {
  const TermWriter wording(solver.program());
  const Pattern any_move = Pattern::of_variable(unused_variable(atom));
  std::vector<std::string> plays;
  for (const Tuple& made : solver.tuples(holds ? atom : Atom{keyword::does, {atom.arguments[0], any_move}}))
    plays.push_back(fmt::format("{} plays {}", wording.term(made[0]), wording.term(made[1])));
  if (plays.empty()) return wording.pattern(atom.arguments[0]) + " does not act";
  return list_briefly(plays);
}

// What the literal would give if its result were left open.
std::optional<Term> open_result(const Literal& literal, const gdl::Rule& rule, Bindings bindings,
                                GoalSolver& solver) {
  gdl::Rule alone = rule;
  const gdl::Variable result = alone.variable_count++;
  alone.body = {literal};
  alone.body.front().result = Pattern::of_variable(result);
  alone.body.front().gives = {result};
  bindings.push_back(no_term);
  const std::optional<Bindings> solution = solver.first_solution(alone, bindings);
  return solution ? std::optional(solution->back()) : std::nullopt;
}

// The tuples that an aggregate totals. Those of an internal relation are told by the author's variables.
std::string cases_of(const Literal& literal, const gdl::Rule& rule, const Bindings& bindings,
                     GoalSolver& solver) {
  const TermWriter wording(solver.program());
  const Atom atom = Atom::of(literal, bindings, solver.terms());
  std::vector<std::string> cases;
  for (const Tuple& tuple : solver.tuples(atom)) {
    std::vector<std::string> values;
    for (std::size_t column = 0; column < tuple.size(); ++column) {
      const Pattern& argument = atom.arguments[column];
      if (argument.kind != Pattern::Kind::variable) continue;
      const std::string name = name_of(argument.variable, rule);
      values.push_back((name.empty() ? "" : name + " = ") + wording.term(tuple[column]));
    }
    if (!is_internal(atom.relation, solver.program()))
      values = {wording.atom(Atom::of(atom.relation, tuple))};
    cases.push_back(values.size() == 1 ? values.front() : fmt::format("({})", fmt::join(values, ", ")));
  }
  return cases.empty() ? "no cases" : list_briefly(cases);
}

// It says how the two sides compare, in the order in which they were written.
std::string remark_on_test(Literal::Kind kind, Pattern a, Pattern b, const TermWriter& wording) {
  if (a.span.offset > b.span.offset) std::swap(a, b);
  const std::string left = wording.pattern(a);
  const std::string right = wording.pattern(b);
  const bool orders = kind == Literal::Kind::less || kind == Literal::Kind::at_most;
  if (orders && !(is_integer(a.term) && is_integer(b.term)))
    return fmt::format("{} is not a number", is_integer(a.term) ? right : left);
  if (a.term == b.term) return fmt::format("both are {}", left);
  if (!orders) return fmt::format("{} differs from {}", left, right);
  return fmt::format("{} is {} than {}", left,
                     integer_value(a.term) < integer_value(b.term) ? "less" : "more", right);
}

std::string remark_on_calculation(const Literal& literal, const gdl::Rule& rule, const Bindings& bindings,
                                  const std::string& subject, GoalSolver& solver) {
  const TermWriter wording(solver.program());
  const std::optional<Term> actual = open_result(literal, rule, bindings, solver);
  if (!actual) return subject + " has no value";
  const Pattern wanted = substitute(literal.result.value_or(Pattern{}), bindings, solver.terms());
  const bool agrees = wanted.kind == Pattern::Kind::variable || wanted.term == *actual;
  return fmt::format("{} is {}{}", subject, wording.term(*actual),
                     agrees ? "" : ", not " + wording.pattern(wanted));
}

}  // namespace

std::string words_at(gdl::Span span, const gdl::Program& program) {
  const std::string_view text = program.source->text(span);
  if (program.infix && text.ends_with('{'))
    span.length = static_cast<std::uint32_t>(text.find_last_not_of("{ \t\n") + 1);
  return program.source->quote(span);
}

std::string words_of(const Literal& literal, const gdl::Program& program) {
  const std::string words = words_at(literal.span, program);
  // In KIF the span leaves out the negation.
  const bool negated = literal.kind == Literal::Kind::fails || literal.kind == Literal::Kind::same;
  return negated && !program.infix ? fmt::format("(not {})", words) : words;
}

bool is_internal(gdl::RelationId relation, const gdl::Program& program) {
  return program.relations[relation].helper && relation >= keyword::count;
}

std::string remark_on(const Atom& atom, bool holds, GoalSolver& solver) {
  const TermWriter wording(solver.program());
  if (is_internal(atom.relation, solver.program())) return "";
  if (atom.relation == keyword::does) return remark_on_move(atom, holds, solver);
  if (atom.relation == keyword::is_true && !holds) return remark_on_missing_fact(atom, solver);
  const auto told_as = [&](std::string_view yes, std::string_view no) {
    return fmt::format("{} {}", wording.pattern(atom.arguments.front()), holds ? yes : no);
  };
  switch (atom.relation) {
    case keyword::is_true: return told_as("is in the state", "");
    case keyword::acts: return told_as("acts", "does not act");
    case keyword::added: return told_as("is added", "is not added");
    case keyword::deleted: return told_as("is removed", "is not removed");
    default: return wording.atom(atom) + (holds ? " holds" : " does not hold");
  }
}

std::string remark_on(const Literal& literal, const gdl::Rule& rule, const Bindings& bindings, bool met,
                      GoalSolver& solver) {
  if (literal.is_aggregate()) {
    static const std::map<Literal::Kind, std::string> names = {{Literal::Kind::count, "the count"},
                                                               {Literal::Kind::sum, "the sum"},
                                                               {Literal::Kind::min, "the least"},
                                                               {Literal::Kind::max, "the greatest"},
                                                               {Literal::Kind::several, "the answer"}};
    return fmt::format("{}, from {}",
                       remark_on_calculation(literal, rule, bindings, names.at(literal.kind), solver),
                       cases_of(literal, rule, bindings, solver));
  }
  const Atom atom = Atom::of(literal, bindings, solver.terms());
  if (literal.reads_relation()) return remark_on(atom, met == (literal.kind == Literal::Kind::holds), solver);

  const TermWriter wording(solver.program());
  if (!literal.result) return remark_on_test(literal.kind, atom.arguments[0], atom.arguments[1], wording);
  const std::string a = wording.pattern(atom.arguments[0]);
  const std::string b = wording.pattern(atom.arguments[1]);

  if (literal.kind == Literal::Kind::between) {
    const Pattern value = substitute(*literal.result, bindings, solver.terms());
    if (value.kind == Pattern::Kind::variable) return fmt::format("{}..{} is empty", a, b);
    return fmt::format("{} is {}in {}..{}", wording.pattern(value), met ? "" : "not ", a, b);
  }
  static const std::map<Literal::Kind, std::string_view> forms = {
      {Literal::Kind::add, "{} + {}"},       {Literal::Kind::subtract, "{} - {}"},
      {Literal::Kind::multiply, "{} * {}"},  {Literal::Kind::divide, "{} / {}"},
      {Literal::Kind::modulo, "{} mod {}"},  {Literal::Kind::smaller, "min({}, {})"},
      {Literal::Kind::larger, "max({}, {})"}};
  return remark_on_calculation(literal, rule, bindings,
                               fmt::format(fmt::runtime(forms.at(literal.kind)), a, b), solver);
}

}  // namespace ludex::explain
