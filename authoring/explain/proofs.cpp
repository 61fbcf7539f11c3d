#include "authoring/explain/proofs.h"

#include <fmt/format.h>

#include <deque>
#include <set>

namespace ludex::explain {

// Works back from the goal, breadth first, through every instance that could give it. An instance is chosen
// only once its premises within the recursion have theirs, which is what rules out circles.
class Proofs::RecursiveSearch {
 public:
  RecursiveSearch(GoalSolver& solver, std::map<Goal, Instance>& chosen)
      : solver_(solver), program_(solver.program()), chosen_(chosen) {}

  void prove(const Goal& goal) {
    visit(goal);
    for (; !chosen_.contains(goal) && !to_expand_.empty(); to_expand_.pop_front()) expand(to_expand_.front());
  }

 private:
  struct Candidate {
    Goal conclusion;
    Instance instance;
    std::size_t premises_left;
  };

  void visit(const Goal& goal) {
    if (visited_.insert(goal).second) to_expand_.push_back(goal);
  }

  void expand(const Goal& goal) {
    const Atom atom = Atom::of(goal.first, goal.second);
    for (const std::size_t index : program_.relations[goal.first].rules) {
      const gdl::Rule& rule = program_.rules[index];
      const std::optional<Bindings> given = match_head(rule, atom, solver_.terms());
      if (!given || chosen_.contains(goal)) continue;
      solver_.for_each_solution(rule, *given, [&](const Bindings& bindings) {
        consider(goal, {&rule, bindings});
      });
    }
  }

  void consider(const Goal& goal, Instance instance) {
    if (chosen_.contains(goal)) return;
    constexpr std::size_t most_candidates = 1'000'000;
    if (candidates_.size() == most_candidates) {
      throw LimitError(fmt::format("the search for a derivation of {} passed the limit of {} rule instances",
                                   program_.relations[goal.first].name, most_candidates));
    }
    std::size_t unproved = 0;
    for (const gdl::Literal& literal : instance.rule->body) {
      if (literal.kind != gdl::Literal::Kind::holds ||
          program_.relations[literal.relation].stratum != program_.relations[goal.first].stratum) {
        continue;
      }
      const Goal premise(literal.relation, tuple_of(literal.arguments, instance.bindings, solver_.terms()));
      if (chosen_.contains(premise)) continue;
      ++unproved;
      waiting_for_[premise].push_back(candidates_.size());
      visit(premise);
    }
    candidates_.push_back({goal, std::move(instance), unproved});
    if (unproved == 0) choose(candidates_.size() - 1);
  }

  void choose(std::size_t first) {
    for (std::deque ready{first}; !ready.empty(); ready.pop_front()) {
      const Candidate& candidate = candidates_[ready.front()];
      if (!chosen_.emplace(candidate.conclusion, candidate.instance).second) continue;
      for (const std::size_t waiting : waiting_for_[candidate.conclusion]) {
        if (--candidates_[waiting].premises_left == 0) ready.push_back(waiting);
      }
    }
  }

  GoalSolver& solver_;
  const gdl::Program& program_;
  std::map<Goal, Instance>& chosen_;
  std::set<Goal> visited_;
  std::deque<Goal> to_expand_;
  std::vector<Candidate> candidates_;
  std::map<Goal, std::vector<std::size_t>> waiting_for_;
};

const Instance& Proofs::of(gdl::RelationId relation, const Tuple& tuple) {
  const Goal goal(relation, tuple);
  if (chosen_.contains(goal)) return chosen_.at(goal);
  if (solver_.program().relations[relation].recursive) {
    RecursiveSearch(solver_, chosen_).prove(goal);
  } else {
    chosen_.emplace(goal, solver_.instance_that_gives(relation, tuple));
  }
  return chosen_.at(goal);
}

}  // namespace ludex::explain
