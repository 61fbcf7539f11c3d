#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "authoring/explain/atom.h"
#include "interpreter/relational/evaluator.h"

namespace ludex::explain {

// A rule, with values that meet all its conditions.
struct Instance {
  const gdl::Rule* rule = nullptr;
  Bindings bindings;
};

// Asks of single rules and atoms what the engines ask only of whole relations.
// Every question may throw LimitError, or Cancelled once the deadline has passed.
class GoalSolver {
 public:
  // A rule's body, compiled to be tried in many states.
  using Probe = relational::JoinPlan;

  explicit GoalSolver(const relational::Database& database, const Deadline& deadline = {});

  [[nodiscard]] const gdl::Program& program() const { return program_; }
  [[nodiscard]] TermStore& terms() const { return *program_.terms; }

  // Forgets the moves, and allows the work of one state afresh.
  void set_state(const State& state);
  void set_moves(const JointMove& moves);
  void allow(std::uint64_t work);
  [[nodiscard]] std::uint64_t work_done() const { return earlier_work_ + meter_.spent(); }

  // In the order of TermStore::compare.
  std::vector<Tuple> tuples(const Atom& atom);
  bool holds(const Atom& atom) { return !tuples(atom).empty(); }

  // A solution extends `given` with a value for each variable that the rule's body binds.
  std::optional<Bindings> first_solution(const gdl::Rule& rule, const Bindings& given);
  void for_each_solution(const gdl::Rule& rule, const Bindings& given,
                         const std::function<void(const Bindings&)>& visit);
  // The first that gives the tuple, which must hold.
  Instance instance_that_gives(gdl::RelationId relation, const Tuple& tuple);

  Probe make_probe(const gdl::Rule& rule);
  bool has_solution(const Probe& probe);

 private:
  enum class Solutions : bool { first, all };
  void solve(const gdl::Rule& rule, const Bindings& given, Solutions wanted,
             const std::function<void(const Bindings&)>& visit);
  std::vector<Tuple> candidates(const Atom& atom);

  const gdl::Program& program_;
  WorkMeter meter_ = relational::meter_for_one_state();
  std::uint64_t earlier_work_ = 0;
  relational::QueryEvaluator evaluator_;
  State state_;
  JointMove moves_;
  std::vector<Term> registers_;
};

}  // namespace ludex::explain
