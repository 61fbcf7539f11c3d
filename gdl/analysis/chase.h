#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "gdl/program.h"

namespace ludex::gdl {

// Proves from the rules alone that solutions of a rule in one step agree, or cannot occur together. It is the
// chase of Maier, Mendelzon and Sagiv ("Testing implications of data dependencies", 1979): assume two
// solutions, and equate what functional dependencies force until a contradiction appears. Here the
// dependencies are that a var has one value, that a role makes one move, and whatever the same method shows
// of a relation's own rules. It knows little arithmetic and its work is bounded, so "false" means only "not
// proved".
class Chase {
 public:
  using Columns = std::vector<bool>;  // of a head; those left off the end are false

  // The program must not change while this lives. `one_valued` has the functor and the number of arguments of
  // each kind of fact whose last argument is fixed by the others.
  Chase(const Program& program, std::set<std::pair<Term, std::size_t>> one_valued);

  // One that is not in the program. It must outlive this.
  void add_rule(const Rule& rule) { rules_[rule.head.relation].push_back(&rule); }
  // Makes a condition on this relation, which must not be recursive, a choice among the bodies of its rules.
  void spell_out(RelationId relation) { spelt_out_.insert(relation); }

  // Whether two tuples that agree on the `given` columns agree on `column` too.
  bool determines(const Rule& rule, const Columns& given, std::size_t column);
  bool determines(RelationId relation, const Columns& given, std::size_t column);
  // Whether the rules never give tuples that agree on the `given` columns.
  bool exclude_each_other(const Rule& a, const Rule& b, const Columns& given);

 private:
  bool refute_pair(const Rule& a, const Rule& b, const Columns& given, std::optional<std::size_t> differing);
  bool refute(Rule assumed);
  bool refute_each_case(Rule assumed);
  [[nodiscard]] bool is_impossible(const Literal& literal) const;
  [[nodiscard]] bool no_rule_gives(const Literal& literal, int levels) const;
  void add_forced_equalities(const Literal& a, const Literal& b, std::vector<Literal>& equalities);
  [[nodiscard]] bool are_about_one_var(const Pattern& a, const Pattern& b) const;
  bool spend(std::size_t work);

  TermStore& terms_;
  std::set<std::pair<Term, std::size_t>> one_valued_;
  std::map<RelationId, std::vector<const Rule*>> rules_;
  std::set<RelationId> spelt_out_;
  std::map<std::tuple<RelationId, Columns, std::size_t>, bool> dependencies_;
  std::size_t depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace ludex::gdl
