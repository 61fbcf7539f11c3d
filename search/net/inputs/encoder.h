#pragma once

#include <deque>
#include <unordered_map>

#include "search/net/inputs/encoding.h"

namespace ludex::net {

// Turns states and moves into rows of an Encoding, for one thread. A state stands for what its viewer knows,
// which is all of it unless the game has hidden information.
class Encoder {
 public:
  // Both must outlive it.
  Encoder(const Game& game, const Encoding& encoding);

  // The calls below are about these states, by their places.
  void read(States states);

  // If the inputs are listed, a bit for each.
  [[nodiscard]] std::span<const Word> bits(std::size_t state) const {
    return {bits_.data() + state * stride_, stride_};
  }
  [[nodiscard]] std::size_t words_per_state() const { return stride_; }
  // In an order that is the same in every run.
  void list_inputs(std::size_t state, std::size_t viewer, std::vector<ScaledRow>& rows);
  // Adds to `rows`.
  void list_move(Role role, Move move, std::vector<ScaledRow>& rows);

 private:
  // The features of the terms that were met lately.
  class Memo {
   public:
    template <class Find>
    ScaledRows get(std::uint64_t key, const Find& find);

   private:
    std::unordered_map<std::uint64_t, std::vector<ScaledRow>> known_;
  };

  void list_terms(std::size_t state);

  const Encoding& encoding_;
  const Vocabulary* vocabulary_;
  std::size_t fact_words_ = 0;
  std::size_t stride_ = 0;
  TupleCircuit::Runner run_tuples_;
  std::optional<TupleFinder> finder_;

  std::vector<const State*> states_;
  std::deque<State> converted_;
  std::vector<Word> bits_;
  std::vector<Term> terms_;
  Memo of_inputs_, of_moves_;
  std::vector<float> amounts_;  // for each feature; zero between calls
};

}  // namespace ludex::net
