#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gdl/source.h"
#include "gdl/term.h"

// The rule program: what every syntax is lowered to, and what both engines run.
namespace ludex::gdl {

using Variable = std::uint32_t;
using RelationId = std::uint32_t;

// A term that may hold variables.
struct Pattern {
  enum class Kind : std::uint8_t { ground, variable, compound };

  Kind kind = Kind::ground;
  Term term = no_term;  // the whole term if ground, the functor if compound
  Variable variable = 0;
  std::vector<Pattern> arguments;
  Span span;
  bool is_place = false;  // a line or offset in the source, which only messages use

  static Pattern of_place(std::size_t place) {
    return {Kind::ground, integer_term(static_cast<std::int64_t>(place)), 0, {}, {}, true};
  }
  static Pattern of_term(Term term, Span span = {}) { return {Kind::ground, term, 0, {}, span}; }
  static Pattern of_variable(Variable variable, Span span = {}) {
    return {Kind::variable, no_term, variable, {}, span};
  }

  friend bool operator==(const Pattern& a, const Pattern& b) {
    return a.kind == b.kind && a.term == b.term && a.variable == b.variable && a.arguments == b.arguments;
  }
};

template <class Visit>
void for_each_variable(const Pattern& pattern, const Visit& visit) {
  if (pattern.kind == Pattern::Kind::variable) visit(pattern);
  for (const Pattern& argument : pattern.arguments) for_each_variable(argument, visit);
}

// Each once, in order of appearance.
std::vector<Variable> variables_of(const std::vector<Pattern>& patterns);

struct Literal {
  // clang-format off
  enum class Kind : std::uint8_t {
    holds, fails,                            // relation(arguments)
    distinct, same, less, at_most,           // tests on two arguments
    add, subtract, multiply, divide, modulo, // result = arguments[0] op arguments[1]; division rounds down
    smaller, larger,                         // result = that one of the two arguments
    between,                                 // result is each of arguments[0]..arguments[1]
    count, sum, min, max,                    // result = op of `value` over the tuples of relation(arguments)
    several,                                 // result = 1 if there are two such tuples or more, and otherwise 0
  };
  // clang-format on

  Kind kind = Kind::holds;
  RelationId relation = 0;
  std::vector<Pattern> arguments;
  std::optional<Pattern> result;
  std::optional<Pattern> value;
  Span span;

  // Set by Rule::trace_variables: what must be bound before this literal, and what is bound after it.
  std::vector<Variable> needs;
  std::vector<Variable> gives;
  // It holds wherever its rule is asked, and is here only to bind variables.
  bool borrowed = false;

  [[nodiscard]] bool is_aggregate() const { return kind >= Kind::count; }
  [[nodiscard]] bool reads_relation() const { return kind <= Kind::fails || is_aggregate(); }
  // Whether the relation must be complete before this literal can be judged.
  [[nodiscard]] bool needs_whole_relation() const { return kind == Kind::fails || is_aggregate(); }
};

// A fact is a rule with no body. The body is a conjunction, and its order means nothing.
struct Rule {
  Literal head;
  std::vector<Literal> body;
  std::uint32_t variable_count = 0;
  // As the author wrote them. A variable of the front end's making has an empty name, or none.
  std::vector<std::string> variable_names;
  Span span;               // of the sentence that it comes from, which may give many rules
  bool generated = false;  // it is machinery, such as a range check, and the author never wrote its like

  void trace_variables();
};

// When a relation's tuples can change.
enum class Timing : std::uint8_t { fixed, per_state, per_move };

struct Relation {
  std::string name;
  std::size_t arity = 0;
  bool helper = false;  // of the front end's making; its name need not be unique

  // Set by analyse_dependencies.
  std::vector<std::size_t> rules;
  Timing timing = Timing::fixed;
  // Relations that depend on each other share a stratum, and depend on none with a higher number.
  std::uint32_t stratum = 0;
  bool recursive = false;
  bool used_in_play = false;
};

// Every program starts with these relations.
namespace keyword {
enum : RelationId {
  role,
  init,
  is_true,
  does,
  next,
  legal,
  goal,
  terminal,
  sees,
  base,
  input,
  // Beyond GDL:
  acts,     // (role): if defined, only these roles move
  weight,   // (role, move, integer): the odds of a chance move are the sum of these, or 1 if there is none
  fault,    // (description, line): this step breaks the rules, as when a variable leaves its range
  added,    // (fact), and
  deleted,  // (fact): in a persistent program, next is just the state less the deleted, plus the added
  score,    // (role, integer): points beside the goal
  // Private set-ups:
  setup,  // (fact): every fact (name role item count) that a role might bring to the initial state
  pool,   // (list, item, count): the lists to draw from
  unmet,  // (role, offset in the source): the role's set-up in this initial state breaks the limit written
          // there
  // Advice, which is not a rule:
  heuristic,   // (role, integer)
  preference,  // (role, move, integer): the move's odds in a playout; 1 if there is none
  reply,       // (role, move): if any legal move is one, a playout picks among those
  display,     // (term)
  count
};
}  // namespace keyword

// A `var` or `setup`. Its facts have `arity` arguments, and then the value if it has one.
struct DeclaredVariable {
  Term functor = no_term;
  std::size_t arity = 0;
  bool has_value = false;
  bool is_phase = false;  // the phases declare it
  Span declaration;
};

struct Program {
  explicit Program(std::shared_ptr<const Source> text);

  // One name with two arities is two relations.
  RelationId relation_named(const std::string& name, std::size_t arity);
  // A relation of the front end's making, which no rule file can name.
  RelationId add_relation(std::string name, std::size_t arity);
  [[nodiscard]] bool defines(RelationId relation) const { return !relations[relation].rules.empty(); }

  std::shared_ptr<const Source> source;
  std::shared_ptr<TermStore> terms = std::make_shared<TermStore>();
  std::vector<Relation> relations;
  std::vector<Rule> rules;
  std::vector<Term> roles;
  Term chance = no_term;            // the role that chance plays, if there is one
  bool hidden_information = false;  // a role is told its percepts, and not the others' moves
  // Some unsafe rule that play does not need was left out, so base and input may lack tuples.
  bool dropped_unused_rules = false;
  bool persistent = false;
  bool infix = false;  // the syntax in which to show terms to the author
  // (description, line), as for a fault: how the initial state breaks the declarations of the vars.
  std::optional<RelationId> bad_start;
  std::vector<DeclaredVariable> declared_variables;
  // (fact): the author's init, to which declared starting values are added.
  RelationId given_start = keyword::init;
  // The facts of the state file, in KIF, if one has replaced the initial state.
  std::optional<std::string> replaced_start;
  // The value of every parameter, whether it was set or not, spelt as --set takes it.
  std::map<std::string, std::string> parameters;
  // Gives the rules that version 0.1.0 made of the same text, since files that it stored hold their hash.
  // Empty if they are these.
  std::function<std::shared_ptr<Program>()> as_first_released;

 private:
  std::map<std::pair<std::string, std::size_t>, RelationId> by_name_;
};

// The parameters that --set could have given, as in "size=5 swap_rule=0".
std::string settings_of(const Program& program);

// The whole number from 0 to 100 that the term spells, if it does.
std::optional<int> goal_value(Term term, const TermStore& terms);

}  // namespace ludex::gdl
