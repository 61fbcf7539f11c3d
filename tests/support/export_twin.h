#pragma once

#include <map>
#include <memory>
#include <vector>

#include "interpreter/export/export.h"
#include "interpreter/queries/declarations.h"
#include "tests/support/games.h"

namespace ludex::test {

// A game, and its export read back as KIF, played in step. In each state they must agree on the facts, the
// end, the goals, the moves, the exact odds and the percepts, and base and input must cover what occurs. Any
// difference, and any diagnostic on reading back, throws std::runtime_error.
class ExportTwin {
 public:
  explicit ExportTwin(const std::shared_ptr<const gdl::Program>& program, const ExportLimits& limits = {});
  explicit ExportTwin(std::string_view rules) : ExportTwin(load(rules)) {}

  // Tries every joint move in every reachable state. Both return how many states they compared.
  std::size_t compare_everywhere();
  std::size_t compare_random_matches(int matches, Random& random);

  Exported exported;
  Player original;

 private:
  std::shared_ptr<const gdl::Program> read_back_;

 public:
  Player twin;

 private:
  Term translate(Term term);
  std::vector<Term> translate(const std::vector<Term>& terms);
  State translate(const State& state) { return State(translate(state.facts())); }

  // For each role, its moves in the export with the original move that each stands for. Empty at the end.
  using Options = std::vector<std::vector<std::pair<Move, Move>>>;
  Options compare_state(const State& state);
  std::vector<std::pair<Move, Move>> compare_choices(Role role, const Choices& wanted, const Choices& found);
  // Nothing if the original reports a fault, which the export does not.
  std::optional<State> compare_step(const State& state, const Options& options,
                                    const std::vector<std::size_t>& picks);

  Declarations declarations_;
  std::map<Term, Term> translations_;
};

}  // namespace ludex::test
