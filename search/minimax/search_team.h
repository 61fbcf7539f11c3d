#pragma once

#include "search/minimax/minimax_agent.h"
#include "search/minimax/root_search.h"

namespace ludex::minimax {

// An agent's threads and the tables that they share. Each helper searches the same root in an order of its
// own, and the leader gains by what they leave in the tables, as in Stockfish's lazy SMP.
class SearchTeam {
 public:
  struct Member {
    Member(const Seat& seat, SearchTeam& team, const EvaluatorMaker& make_evaluator);

    std::unique_ptr<StateMachine> machine;
    std::unique_ptr<eval::Evaluator> evaluator;
    PlyStack tree;
    std::unique_ptr<Searcher> searcher;
    std::unique_ptr<RootProver> prover;  // null without proof numbers
  };

  SearchTeam(const Seat& seat, const MinimaxSettings& settings, const EvaluatorMaker& make_evaluator);

  [[nodiscard]] Member& leader() { return members_.front(); }
  [[nodiscard]] TranspositionTable& table() { return table_; }

  void start(const State& root, const Budget& budget);
  // The leader's, which tries our moves in this order at first.
  RootSearch search_of(std::vector<std::size_t> order) { return search_by(leader(), std::move(order)); }
  // Runs it on this thread. The helpers stay idle if it has a number of iterations, so that it can be
  // repeated.
  void run(RootSearch& search, const std::function<void()>& on_finished_depth);

  // In the last run.
  [[nodiscard]] std::uint64_t helpers_nodes() const { return helpers_nodes_; }
  // As for an Evaluator.
  [[nodiscard]] std::uint64_t playouts() const;
  bool resample();

 private:
  RootSearch search_by(Member& member, std::vector<std::size_t> order);
  void help(Member& helper, std::size_t moves, std::uint64_t seed);

  const MinimaxSettings& settings_;
  SearchAids aids_;
  TranspositionTable table_;
  std::optional<proof::ProofTable> proof_table_;
  std::deque<Member> members_;
  std::uint64_t helpers_nodes_ = 0;
  bool has_proof_ = false;  // from the last run
};

}  // namespace ludex::minimax
