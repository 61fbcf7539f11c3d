#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gdl/kif/writer.h"
#include "gdl/program.h"
#include "interpreter/export/export.h"

// The export rewrites a copy of the program, step by step, until only standard GDL is left.
namespace ludex::exporting {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::Pattern;
using gdl::RelationId;
using gdl::Rule;
using gdl::Span;
using Patterns = std::vector<Pattern>;
using Tuple = std::vector<Term>;
using Tuples = std::set<Tuple>;

// What prevents the export.
class Obstacle : public InputError {
 public:
  Obstacle(Span where, const std::string& cause) : InputError(cause), span(where) {}

  Span span;
};

Literal holds(RelationId relation, Patterns arguments);
Literal fails(RelationId relation, Patterns arguments);
Literal distinct(Pattern a, Pattern b);
Pattern number(std::int64_t value);
Pattern compound(Term functor, Patterns arguments);
Patterns joined(Patterns first, const Patterns& second);
Patterns as_patterns(const std::vector<gdl::Variable>& variables);

// A rule with only the variables of `rule`, from which to make helper rules.
Rule scope_of(const Rule& rule);
Pattern new_variable(Rule& scope, std::string name);

// A condition of the front end's making may have no place of its own.
Span place_of(const Literal& literal, const Rule& rule);

class Draft {
 public:
  Draft(gdl::Program original, const ExportLimits& bounds, gdl::Diagnostics& diagnostics);

  [[nodiscard]] TermStore& terms() const { return *program.terms; }
  [[nodiscard]] bool is_read(RelationId relation) const;
  [[nodiscard]] bool is_role(Term term) const;
  [[nodiscard]] std::optional<Term> chance_role() const;
  // In the order of TermStore::compare, which is the same in every run.
  [[nodiscard]] std::vector<Tuple> sorted(const Tuples& tuples) const;

  RelationId add_relation(std::string name, std::size_t arity, const std::string& remark = "");
  void add_remark(RelationId relation, const std::string& remark);
  void add_rule(const Rule& scope, Literal head, std::vector<Literal> body);
  void add_facts(RelationId relation, const Tuples& tuples);
  // Throws an Obstacle at `cause` if the tables grow past the limit.
  void count_table_facts(std::size_t facts, Span cause);
  RelationId add_table(std::string name, std::size_t arity, const Tuples& tuples, Span cause,
                       const std::string& remark = "");

  // Gives a keyword's rules and readers to a new relation, which is returned.
  RelationId set_apart(RelationId relation, std::string name);
  // The same, but the keyword goes on holding whenever the new relation does.
  RelationId set_apart_and_forward(RelationId relation, std::string name);

  // Brings up to date what the program knows of its variables and dependencies.
  void analyse();

  gdl::Program program;
  gdl::Remarks remarks;
  const ExportLimits& limits;
  gdl::Diagnostics& notes;
  // No file can spell these, so each gets a name of its own when the program is written.
  const Term idle_move;
  const Term copy_function;

 private:
  std::size_t table_facts_ = 0;
};

}  // namespace ludex::exporting
