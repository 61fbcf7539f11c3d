#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gdl/program.h"

namespace ludex::gdl {

// A constant, or with an arity above 0, a function.
struct KifSymbol {
  Term name = no_term;
  std::size_t arity = 0;

  friend bool operator<(const KifSymbol& a, const KifSymbol& b) {
    return std::pair(a.name, a.arity) < std::pair(b.name, b.arity);
  }
};

// Spells a program's names so that any KIF reader keeps them apart: in lower case, with one arity to a name,
// and with no name shared by a function and a relation or keyword. A name is changed only if it must be.
class KifNames {
 public:
  struct Change {
    KifSymbol symbol;
    Span first_use;
  };

  explicit KifNames(const Program& program);

  // Both are empty for what no rule mentions.
  [[nodiscard]] const std::string& of(RelationId relation) const { return relations_[relation]; }
  [[nodiscard]] std::string of(KifSymbol symbol) const;
  // With their question marks.
  [[nodiscard]] std::vector<std::string> of_variables(const Rule& rule) const;

  // The symbols that differ from the author's in more than letter case.
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

 private:
  void collect(Term term, Span span);
  void collect(const Pattern& pattern, Span span);
  void keep_symbols(const Program& program);
  void keep_relations(const Program& program, const std::vector<bool>& mentioned);
  std::string take_unused(const std::string& wish);

  const TermStore& terms_;
  std::vector<Change> uses_;
  std::map<KifSymbol, std::string> symbols_;
  std::vector<std::string> relations_;
  std::set<std::string> functions_;
  std::set<std::string> taken_;
  std::vector<Change> changes_;
};

}  // namespace ludex::gdl
