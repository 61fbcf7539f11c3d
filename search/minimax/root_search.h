#pragma once

#include <functional>

#include "search/minimax/root_proof.h"

namespace ludex::minimax {

// Drives one search of a tree's root: iterative deepening, and the windows of aspiration search and
// MTD(f) (Plaat, Schaeffer, Pijls and de Bruin, 1996). Unlike the paper's, this MTD(f) bisects once its
// bounds have crept for a while.
class RootSearch {
 public:
  // `order` lists our moves, in the order to try them at first.
  RootSearch(const MinimaxSettings& settings, PlyStack& tree, Searcher& searcher, RootProver* prover,
             std::vector<std::size_t> order)
      : settings_(settings), tree_(tree), searcher_(searcher), prover_(prover), order_(std::move(order)) {}

  // Returns when the value is proved, the depth is reached or the budget is spent.
  void run(const std::function<void()>& on_finished_depth);

  [[nodiscard]] std::size_t move_count() const { return order_.size(); }
  // Of the deepest search that finished, or 0.
  [[nodiscard]] std::size_t depth() const { return depth_; }
  [[nodiscard]] const RootResult& finding() const { return finding_; }
  // Without any spent on shortening a proved win.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_.value_or(tree_.visits()); }
  // `fraction` is the random draw, from 0 up to 1, that picks from a mixed strategy.
  [[nodiscard]] std::size_t best_move(double fraction) const;

 private:
  void deepen(const std::function<void()>& on_finished_depth);
  bool is_solved_by_the_prover();
  void shorten_win();
  void search_to(std::size_t depth);
  void search_in(std::size_t depth, Window window);
  void search_by_null_windows(std::size_t depth);
  void search_by_aspiration(std::size_t depth);
  void accept(std::size_t depth);
  void salvage();
  [[nodiscard]] std::size_t best_in(const RootResult& finding) const;
  [[nodiscard]] Value guess() const { return depth_ > 0 ? finding_.value.lower : top / 2; }

  const MinimaxSettings& settings_;
  PlyStack& tree_;
  Searcher& searcher_;
  RootProver* prover_;  // null if there is none, or it has had its turn
  std::vector<std::size_t> order_;

  std::size_t depth_ = 0;
  RootResult finding_;
  RootResult attempt_;  // at the depth being searched
  std::size_t best_ = order_.front();
  std::optional<std::uint64_t> nodes_;
};

}  // namespace ludex::minimax
