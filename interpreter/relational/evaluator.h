#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "base/deadline.h"
#include "interpreter/relational/catalog.h"
#include "interpreter/relational/code/machine_code.h"

namespace ludex::relational {

WorkMeter meter_for_one_state();

// Answers queries top-down, with tabling: a call's answers are kept until the facts or moves that they
// depend on change. Where SLG resolution (Chen and Warren, 1996) would suspend a recursive call, this runs
// the recursion again until it finds nothing new, as linear tabling does (Zhou, Sato and Shen, 2008). A
// LimitError from a query names the rule that was being applied.
class QueryEvaluator {
 public:
  QueryEvaluator(const Database& database, WorkMeter& meter, HotJoins hot_joins = HotJoins::interpreted);

  // The facts must be sorted, as in a State.
  void set_state(std::span<const Term> facts);
  // One for each role.
  void set_moves(std::span<const Move> moves);
  // Sets `facts` to those after the moves, sorted. The state must be one that was set.
  void list_next_state(std::vector<Term>& facts);
  // Makes the moves, in place.
  void enter_next_state();

  // For calls that give the relation's first `known_arguments`.
  Procedure& procedure(gdl::RelationId relation, std::size_t known_arguments);
  // Sets `answers` to the other arguments of each tuple, one after another, and returns the number of tuples.
  std::size_t query(Procedure& procedure, std::span<const Term> known, std::vector<Term>& answers);

  // For many queries at a lower price. `ask` returns the row of the first answer, and may be used only in
  // `body`.
  template <class Body>
  void asking(const Body& body) {
    begin_asking();
    try {
      body();
      context_.charge_for_fuel();
    } catch (...) {
      abandon_and_rethrow();
    }
  }
  Row ask(Procedure& procedure, const Term* key) {
    if (procedure.entry == nullptr) return call(procedure, key);
    return unless_failed(procedure.entry(&procedure, key, &context_));
  }
  // Also only in `body`. Adds the role's legal moves, in no order and perhaps more than once.
  void list_legal_moves(Term role, std::vector<Term>& moves);

  // For a message: where the first rule that gives this tuple is written, or an empty span.
  gdl::Span place_of(gdl::RelationId relation, std::span<const Term> tuple);

  // For the grounder, which makes its own plans. The steps are compiled when they first run, and must not
  // change after that.
  Catalog& catalog() { return catalog_; }
  void for_each_solution(std::span<const JoinStep> steps, Term* registers,
                         const std::function<void()>& visit);

  // For compiled joins. The first returns the call's first answer, and the second is for a call that is new
  // or not complete.
  Row call(Procedure& procedure, const Term* key);
  void derive(Procedure& procedure, Row call, bool is_new);

 private:
  void begin_asking();
  [[noreturn]] void abandon_and_rethrow();
  void forget(gdl::Timing timing);
  void forget_readers_of(FactKinds changed);
  void propose_changes();

  void derive_on_a_new_stack(Procedure& procedure, Row call);
  void derive_to_fixed_point(Procedure& procedure, Row call);
  void run_clauses(JoinCode& code, Row call = 0, const Term* key = nullptr);
  void interpret_clauses(JoinCode& code);
  Row unless_failed(Row result_of_machine_code) {
    if (result_of_machine_code == failed_row) [[unlikely]]
      throw_failure();
    return result_of_machine_code;
  }
  [[noreturn]] void throw_failure();

  const gdl::Program& program_;
  Catalog catalog_;
  RunContext context_;
  HotJoins hot_joins_;
  JoinMachineCode machine_code_;
  Procedure& legal_ = procedure(gdl::keyword::legal, 1);
  std::optional<JoinCode> move_listing_;
  std::optional<JoinCode> keeps_;
  std::optional<JoinCode> drops_;

  std::size_t fixed_calls_ = 0;

  std::vector<Term> saved_frames_;  // of procedures that have called themselves
  std::size_t recursion_depth_ = 0;
  std::size_t stacks_ = 0;

  // Tarjan's algorithm, run over the calls, finds where each recursion begins.
  std::vector<std::pair<Procedure*, Row>> open_calls_;
  std::uint64_t visits_ = 0;
  std::uint64_t earliest_open_visit_ = 0;
};

}  // namespace ludex::relational
