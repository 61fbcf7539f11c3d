#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "base/deadline.h"
#include "interpreter/relational/catalog.h"

namespace ludex::relational {

WorkMeter meter_for_one_state();

// Answers queries top-down, with tabling: a call's answers are kept until the facts or moves that they
// depend on change. Where SLG resolution (Chen and Warren, 1996) would suspend a recursive call, this runs
// the recursion again until it finds nothing new, as linear tabling does (Zhou, Sato and Shen, 2008). A
// LimitError from a query names the rule that was being applied.
class QueryEvaluator {
 public:
  QueryEvaluator(const Database& database, WorkMeter& meter);

  // The facts must be sorted, as in a State.
  void set_state(std::span<const Term> facts);
  // One for each role.
  void set_moves(std::span<const Move> moves);

  // For calls that give the relation's first `known_arguments`.
  Procedure& procedure(gdl::RelationId relation, std::size_t known_arguments);
  // Sets `answers` to the other arguments of each tuple, one after another, and returns the number of tuples.
  std::size_t query(Procedure& procedure, std::span<const Term> known, std::vector<Term>& answers);

  // For a message: where the first rule that gives this tuple is written, or an empty span.
  gdl::Span place_of(gdl::RelationId relation, std::span<const Term> tuple);

  // For the grounder, which makes its own plans.
  Catalog& catalog() { return catalog_; }
  void for_each_solution(std::span<const JoinStep> steps, Term* registers,
                         const std::function<void()>& visit);

 private:
  struct Frame {
    std::vector<Term> registers;
    const gdl::Rule* rule = nullptr;  // that is being applied
  };

  template <class Body>
  void from_outside(const Body& body);
  [[nodiscard]] gdl::Span place_of_current_rule() const;
  void abandon_calls();
  template <class Visit>
  bool solve(const JoinStep* step, const JoinStep* end, Term* registers, const Visit& visit);
  template <class Visit>
  bool any_match(const JoinStep& step, Term* registers, const Visit& visit);
  template <class Visit>
  bool solve_builtin(const JoinStep* step, const JoinStep* end, Term* registers, const Visit& visit);
  std::optional<std::int64_t> aggregate(const JoinStep& step, Term* registers);

  Row call(Procedure& procedure, const Term* key);
  void prepare(Procedure& procedure);
  [[nodiscard]] bool outlives_the_state(const Procedure& procedure) const;
  void derive_on_any_stack(Procedure& procedure, Row call, const Term* key);
  void derive_to_fixed_point(Procedure& procedure, Row call, const Term* key);
  void apply_rules(Procedure& procedure, Row call, const Term* key);
  void add_answer(Procedure& procedure, Row call, const Term* answer);
  void forget(gdl::Timing from);

  const gdl::Program& program_;
  TermStore& terms_;
  WorkMeter& meter_;
  Catalog catalog_;

  // A procedure's memory is valid while its epoch equals the one here for its Timing.
  std::array<std::uint64_t, 3> epochs_ = {1, 1, 1};
  // A new state leaves a procedure's memory valid if none of the kinds of fact that it reads has changed
  // since.
  std::array<std::uint64_t, 64> kind_changed_at_{};
  std::size_t fixed_calls_ = 0;
  FactKinds kinds_of_move_ = 0;

  std::vector<Frame> frames_;
  std::size_t depth_ = 0;
  std::uintptr_t lowest_call_ = 0;  // on the stack in use
  std::size_t stacks_ = 0;

  // Tarjan's algorithm, run over the calls, finds where each recursion begins.
  std::vector<std::pair<Procedure*, Row>> open_calls_;
  std::uint64_t visits_ = 0;
  std::uint64_t earliest_open_visit_ = 0;
  std::uint64_t recursive_answers_ = 0;
};

}  // namespace ludex::relational
