#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "gdl/program.h"

namespace ludex::scene {

enum class Bound : std::uint8_t { must, may };

// A game's rules, rewritten to work on a state and moves that are only partly known. Each relation that
// changes in play gets two twins: the tuples that must hold, and those that may. Both read the facts of
// `encode`.
class BoundingRules {
 public:
  // It keeps only what the `roots` need. Throws LimitError for a rule with a great many totals.
  BoundingRules(const gdl::Program& rules, std::span<const gdl::RelationId> roots);

  [[nodiscard]] const std::shared_ptr<gdl::Program>& program() const { return program_; }
  [[nodiscard]] gdl::RelationId twin(gdl::RelationId relation, Bound bound) const {
    return twins_[relation][static_cast<std::size_t>(bound)];
  }

  // A fact is stored twice: whole, for rules that read any fact, and under a name that can be indexed.
  [[nodiscard]] std::array<Term, 2> encode(Term fact, Bound bound) const;
  [[nodiscard]] Term encode(Term role, Term move, Bound bound) const;

 private:
  [[nodiscard]] Term marked(std::string_view what, Bound bound) const;
  [[nodiscard]] gdl::Literal bounded(gdl::Literal literal, Bound bound) const;
  void add_twin(const gdl::Rule& rule, Bound bound, std::size_t unsettled_totals);
  void add_total(const gdl::Literal& total, bool settled, gdl::Rule& rule) const;

  std::shared_ptr<gdl::Program> program_;
  std::vector<std::array<gdl::RelationId, 2>> twins_;  // a fixed relation is its own
  std::vector<bool> changes_;
};

}  // namespace ludex::scene
