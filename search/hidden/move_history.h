#pragma once

#include <absl/container/flat_hash_map.h>

#include "search/mcts/node.h"

namespace ludex::hidden {

// How much better than the other choices each move, and each kind of move, has done in the match's searches.
// In a long game of chance one search can hardly tell a move from a pass, but many together can.
class MoveHistory {
 public:
  explicit MoveHistory(const TermStore& terms) : terms_(terms) {}

  void learn(const mcts::RoleArms& side);
  // Each arm's mean, drawn towards its history by as much as the node's differences may be mere noise.
  std::vector<double> steadied_means(const mcts::RoleArms& root);

 private:
  struct Record {
    double visits = 0;
    double lead_sum = 0;
  };

  double lead_of(Move move);

  const TermStore& terms_;
  absl::flat_hash_map<Move, Record> of_moves_;
  absl::flat_hash_map<Term, Record> of_kinds_;
  // The variance of true leads about their history, summed over the roots so far.
  double surprise_sum_ = 0;
  double roots_ = 0;
};

}  // namespace ludex::hidden
