#include "match/state_file.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "base/spelling.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/kif/parser.h"
#include "gdl/load.h"
#include "interpreter/queries/rule_queries.h"

namespace ludex {
namespace {

namespace keyword = gdl::keyword;

// A name, and its number of arguments.
using Shape = std::pair<Term, std::size_t>;

Shape shape_of(Term term, const TermStore& terms) {
  return {terms.functor(term), terms.arguments(term).size()};
}

Shape shape_of(const gdl::Pattern& pattern, const TermStore& terms) {
  if (pattern.kind == gdl::Pattern::Kind::ground) return shape_of(pattern.term, terms);
  return {pattern.term, pattern.arguments.size()};
}

// What the rules say of the facts that a state can hold.
class FactShapes {
 public:
  explicit FactShapes(const gdl::Program& program) : program_(program), terms_(*program.terms) {
    for (const gdl::Rule& rule : program.rules) add(rule);
    if (any_term_may_be_a_fact_) of_facts_ = of_terms_;
    for (const gdl::DeclaredVariable& variable : program.declared_variables)
      of_facts_.emplace(variable.functor, variable.arity + (variable.has_value ? 1 : 0));
  }

  [[nodiscard]] bool may_be_removed(Term fact) const { return removed_.contains(shape_of(fact, terms_)); }

  // Why no state has a fact of this name and number of arguments, or nothing.
  [[nodiscard]] std::string misfit_of(Term fact) const {
    const auto [name, arity] = shape_of(fact, terms_);
    if (of_facts_.contains({name, arity})) return "";
    const auto namesake = of_facts_.lower_bound({name, 0});
    if (namesake == of_facts_.end() || namesake->first != name) {
      return fmt::format("no state of this game holds {}{}", terms_.text(name),
                         did_you_mean(terms_.text(name), names_in(of_facts_)));
    }
    return fmt::format("{} has {} argument{} in a state of this game, not {}", terms_.text(name),
                       namesake->second, namesake->second == 1 ? "" : "s", arity);
  }

  // The same for a part of it that the rules never mention, and so cannot have made.
  [[nodiscard]] std::string stranger_in(Term fact) const {
    for (const Term part : terms_.arguments(fact)) {
      if (is_integer(part) && program_.infix) continue;
      if (!of_terms_.contains(shape_of(part, terms_))) {
        return fmt::format("the rules never mention {}{}", terms_.text(part),
                           is_integer(part) ? "" : did_you_mean(terms_.text(part), names_in(of_terms_)));
      }
      if (std::string cause = stranger_in(part); !cause.empty()) return cause;
    }
    return "";
  }

 private:
  void add(const gdl::Rule& rule) {
    add(rule.head);
    for (const gdl::Literal& literal : rule.body) add(literal);
    if (rule.generated || !is_about_a_fact(rule.head)) return;
    const gdl::Pattern& fact = rule.head.arguments.front();
    if (rule.head.relation == keyword::deleted) removed_.insert(shape_of(fact, terms_));
    const auto keeps_it = [&](const gdl::Literal& literal) {
      return literal.kind == gdl::Literal::Kind::holds && is_about_a_fact(literal) &&
             literal.arguments.front() == fact;
    };
    if (fact.kind == gdl::Pattern::Kind::variable && std::ranges::none_of(rule.body, keeps_it))
      any_term_may_be_a_fact_ = true;
  }

  [[nodiscard]] bool is_about_a_fact(const gdl::Literal& literal) const {
    const std::array<gdl::RelationId, 7> relations = {keyword::init,       keyword::is_true, keyword::next,
                                                      keyword::base,       keyword::added,   keyword::deleted,
                                                      program_.given_start};
    return literal.reads_relation() && std::ranges::count(relations, literal.relation) > 0;
  }

  void add(const gdl::Literal& literal) {
    if (is_about_a_fact(literal) && literal.arguments.front().kind != gdl::Pattern::Kind::variable)
      of_facts_.insert(shape_of(literal.arguments.front(), terms_));
    for (const gdl::Pattern& argument : literal.arguments) add(argument);
  }

  void add(const gdl::Pattern& pattern) {
    if (pattern.kind == gdl::Pattern::Kind::ground) return add(pattern.term);
    if (pattern.kind == gdl::Pattern::Kind::compound) of_terms_.insert(shape_of(pattern, terms_));
    for (const gdl::Pattern& argument : pattern.arguments) add(argument);
  }

  void add(Term term) {
    of_terms_.insert(shape_of(term, terms_));
    for (const Term argument : terms_.arguments(term)) add(argument);
  }

  [[nodiscard]] std::vector<std::string> names_in(const std::set<Shape>& shapes) const {
    std::set<std::string> names;
    for (const Shape& shape : shapes) names.insert(terms_.text(shape.first));
    return {names.begin(), names.end()};
  }

  const gdl::Program& program_;
  const TermStore& terms_;
  std::set<Shape> of_facts_;
  std::set<Shape> of_terms_;
  std::set<Shape> removed_;
  bool any_term_may_be_a_fact_ = false;
};

class StateReader {
 public:
  StateReader(const gdl::Program& program, const gdl::Source& file)
      : program_(program), terms_(*program.terms), file_(file), shapes_(program) {}

  // The whole state, in KIF.
  gdl::Source read() {
    for (const gdl::Expression& sentence : gdl::parse_kif_data(file_)) {
      const bool wrapped =
          sentence.items.size() == 2 && (sentence.name() == "init" || sentence.name() == "true");
      const gdl::Expression& fact = wrapped ? sentence.items[1] : sentence;
      add(gdl::ground_term(fact, file_, terms_), fact.span);
    }
    if (program_.bad_start && !program_.declared_variables.empty()) {
      check_domains(*program_.bad_start);
      if (!diagnostics_.has_errors()) add_starting_values();
    }
    if (diagnostics_.has_errors()) throw gdl::SourceError(diagnostics_, file_);
    return text();
  }

 private:
  // A variable's name and its arguments, without the value.
  using Case = std::pair<Term, std::vector<Term>>;

  [[nodiscard]] const gdl::DeclaredVariable* variable_of(Term fact) const {
    const auto found =
        std::ranges::find_if(program_.declared_variables, [&](const gdl::DeclaredVariable& variable) {
          return shape_of(fact, terms_) ==
                 Shape(variable.functor, variable.arity + (variable.has_value ? 1 : 0));
        });
    return found == program_.declared_variables.end() ? nullptr : &*found;
  }

  [[nodiscard]] Case case_of(Term fact) const {
    const std::span<const Term> arguments = terms_.arguments(fact);
    return {terms_.functor(fact), {arguments.begin(), arguments.end() - 1}};
  }

  [[nodiscard]] gdl::Source text() const {
    std::vector<Term> facts;
    for (const auto& entry : places_) facts.push_back(entry.first);
    terms_.sort(facts);
    std::string kif;
    for (const Term fact : facts) kif += terms_.text(fact) + "\n";
    return {file_.name(), kif};
  }

  void add(Term fact, gdl::Span span) {
    const gdl::DeclaredVariable* variable = variable_of(fact);
    std::string cause = shapes_.misfit_of(fact);
    if (cause.empty() && (variable == nullptr || variable->is_phase)) cause = shapes_.stranger_in(fact);
    if (!cause.empty()) return diagnostics_.add(gdl::Severity::error, span, cause);
    if (!places_.try_emplace(fact, span).second || variable == nullptr || !variable->has_value) return;
    const auto [earlier, is_new] = values_.try_emplace(case_of(fact), fact);
    if (is_new) return;
    diagnostics_.error(span, "{} cannot have two values, and line {} has {}", terms_.text(variable->functor),
                       file_.line_number(places_.at(earlier->second)), terms_.text(earlier->second));
  }

  // One that can be asked about an initial state that breaks the declarations.
  [[nodiscard]] std::shared_ptr<gdl::Program> unchecked_copy() const {
    auto copy = std::make_shared<gdl::Program>(program_);
    copy->bad_start.reset();
    copy->declared_variables.clear();
    return copy;
  }

  // By the rules' own check of their initial state.
  void check_domains(gdl::RelationId bad_start) {
    const std::shared_ptr<gdl::Program> trial = unchecked_copy();
    gdl::replace_initial_state(*trial, text());
    for (const std::vector<Term>& fault : RuleQueries(trial).ask(bad_start)) {
      if (terms_.functor(fault.front()) != terms_.symbol("out_of_range")) continue;
      const Term fact = terms_.arguments(fault.front()).front();
      const gdl::DeclaredVariable& variable = *variable_of(fact);
      if (variable.is_phase) {
        diagnostics_.error(places_.at(fact), "there is no phase {}",
                           terms_.text(terms_.arguments(fact).front()));
      } else {
        diagnostics_.error(places_.at(fact), "{} is outside the domain of '{}'", terms_.text(fact),
                           program_.source->quote(variable.declaration));
      }
    }
  }

  // A variable without arguments starts as the rules have it. For the others, init may put pieces on a board
  // that the file shows empty, so only the declared value counts.
  void add_starting_values() {
    const std::shared_ptr<gdl::Program> rules = unchecked_copy();
    stated_ = values_;
    add_missing(RuleQueries(rules).initial_state(), false);
    std::erase_if(rules->rules,
                  [&](const gdl::Rule& rule) { return rule.head.relation == program_.given_start; });
    gdl::analyse_dependencies(*rules);
    add_missing(RuleQueries(rules).initial_state(), true);
  }

  // A list or bag is several variables with one declaration, of which the size has the fewest arguments. If
  // the file gives that, it gives the items too, and leaves out only the counts of what a bag lacks.
  [[nodiscard]] bool is_item_of_a_stated_list(Term fact, const gdl::DeclaredVariable& variable) const {
    const std::span<const Term> columns = terms_.arguments(fact);
    return std::ranges::any_of(program_.declared_variables, [&](const gdl::DeclaredVariable& size) {
      if (size.declaration.offset != variable.declaration.offset || size.arity >= variable.arity)
        return false;
      const std::span<const Term> key = columns.first(size.arity);
      const bool counts_none = columns.back() == integer_term(0) && !is_integer(columns[size.arity]);
      return !counts_none && stated_.contains({size.functor, {key.begin(), key.end()}});
    });
  }

  void add_missing(const State& start, bool with_arguments) {
    for (const Term fact : start.facts()) {
      const gdl::DeclaredVariable* variable = variable_of(fact);
      if (variable == nullptr || !variable->has_value || (variable->arity > 0) != with_arguments) continue;
      if (values_.contains(case_of(fact)) || is_item_of_a_stated_list(fact, *variable)) continue;
      if (variable->is_phase) {
        diagnostics_.error({}, "the state needs a phase, such as {}", terms_.text(fact));
      } else if (!shapes_.may_be_removed(fact)) {
        add(fact, {});
      }
    }
  }

  const gdl::Program& program_;
  TermStore& terms_;
  const gdl::Source& file_;
  FactShapes shapes_;
  gdl::Diagnostics diagnostics_;
  std::map<Term, gdl::Span> places_;  // of the facts
  std::map<Case, Term> values_;
  std::map<Case, Term> stated_;  // those that the file itself gives
};

}  // namespace

void start_from(gdl::Program& program, const gdl::Source& state_file) {
  gdl::replace_initial_state(program, StateReader(program, state_file).read());
}

}  // namespace ludex
