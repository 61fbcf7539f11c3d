#pragma once

#include <memory>
#include <vector>

#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex {

// Asks a program about any of its relations, for what lies outside the state machine: set-ups and advice.
class RuleQueries {
 public:
  using Tuples = std::vector<std::vector<Term>>;

  explicit RuleQueries(std::shared_ptr<const gdl::Program> program);
  RuleQueries(const RuleQueries&) = delete;
  RuleQueries& operator=(const RuleQueries&) = delete;
  ~RuleQueries();

  [[nodiscard]] const gdl::Program& program() const;
  [[nodiscard]] const State& initial_state() const;

  void set_state(const State& state);
  // The other arguments of the tuples that start with `known`, in the order of terms.
  Tuples ask(gdl::RelationId relation, std::initializer_list<Term> known = {});

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

// In the order of terms, which is the same in every run.
void sort_tuples(RuleQueries::Tuples& tuples, const TermStore& terms);

}  // namespace ludex
