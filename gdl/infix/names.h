#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gdl/infix/syntax.h"
#include "gdl/program.h"

namespace ludex::gdl::infix {

using Signature = std::pair<std::string, std::size_t>;

inline Signature signature_of(const Syntax& atom) { return {atom.text, atom.items.size()}; }

// A declared part of the state: `var name(arguments)`, with a value if it has a domain.
struct StateVariable {
  const Syntax* declaration = nullptr;
  Term functor = no_term;
  std::size_t arity = 0;  // without the value
  bool has_value = false;

  // (arguments, value, line), for what effects put there. Made when the first of them is lowered.
  std::optional<RelationId> assigned;

  // For each += and -=, if they must be added up: (arguments, which time it applies, amount).
  struct Increments {
    RelationId relation;
    Span effect;
  };
  std::vector<Increments> increments = {};
};

// What each name means in one set of rules. Names may be used before they are declared, so this is gathered
// before anything is lowered.
class Names {
 public:
  Names(const std::vector<Syntax>& sentences, Program& program, Diagnostics& diagnostics);
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;

  // Terms are in lower case, like KIF's. Names that differ only in case are kept apart by a suffix.
  Term symbol(const std::string& name, Span span);
  RelationId relation(const Syntax& atom, std::size_t arity);

  // The variable that name(arguments) reads or stands for, and the one that name(arguments, value) spells
  // out.
  StateVariable* variable(const Syntax& atom);
  StateVariable* variable_with_value(const Syntax& atom);
  [[nodiscard]] bool is_fluent(const Syntax& atom);
  // Whether the file gives this name a meaning, which then hides any built-in one.
  [[nodiscard]] bool is_defined(const Syntax& atom);

  // "; did you mean ...?" or a remark on the number of arguments, or nothing.
  [[nodiscard]] std::string hint(const Syntax& atom) const;

  std::map<std::string, const Syntax*> parameters;
  std::map<std::string, Pattern> parameter_values;
  std::map<Signature, StateVariable> variables;
  std::vector<const Syntax*> phases;
  std::set<Signature> relations;   // with a rule or a fact
  std::set<Signature> functions;   // by their arity as terms
  std::set<Signature> fluents;     // undeclared, as in Stanford's files
  std::set<Signature> operations;  // outside phases, so that effects can call them
  std::set<Signature> called;
  std::set<std::string> role_words;  // the names in the heads of role
  const Syntax* setup = nullptr;
  const Syntax* repetitions = nullptr;  // its first use, if the name has its built-in meaning
  // What the names that start with $ stand for. Only the front end's own sentences have such.
  std::map<Signature, RelationId> internal;

  [[nodiscard]] bool has_stanfords_operations() const { return program_.persistent && !declares_anything; }

  bool declares_anything = false;  // so it is not one of Stanford's files
  bool conceals = false;
  bool random_is_implied = false;

 private:
  void gather(const Syntax& sentence, bool in_phase);
  void gather_rule(const Syntax& head);
  void gather_effects(const Syntax& sentence);
  void declare_variable(const Syntax& sentence);
  void declare_parameter(const Syntax& sentence);
  void declare_phases();

  Program& program_;
  Diagnostics& diagnostics_;
  std::map<std::string, Term> symbols_;
  std::map<std::string, std::pair<Span, std::size_t>> spellings_;
  Syntax phase_declaration_;
};

}  // namespace ludex::gdl::infix
