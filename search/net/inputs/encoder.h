#pragma once

#include <unordered_map>

#include "search/net/inputs/encoding.h"
#include "search/net/inputs/policy_rows.h"

namespace ludex::net {

// Turns states and moves into rows of an Encoding, for one thread.
class Encoder {
 public:
  // Both must outlive it.
  Encoder(const Game& game, const Encoding& encoding);

  // The calls below are about these states, by their places, each as its orientation turns it.
  void read(States states);

  [[nodiscard]] std::size_t orientation(std::size_t state) const { return orientations_[state]; }
  // The place among the players that a role has once the state is turned.
  [[nodiscard]] std::size_t viewer_of(std::size_t state, Role role) const {
    return encoding_.viewer_of(encoding_.orienter().turned(orientations_[state], role));
  }
  // Of the player who is next to choose.
  [[nodiscard]] std::size_t viewer_of(std::size_t state) const {
    return encoding_.viewer_of(states_[state]->view());
  }
  // Which of a viewer's values is a role's.
  [[nodiscard]] std::size_t output_of(std::size_t state, std::size_t viewer, Role role) const {
    const std::size_t player = viewer_of(state, role);
    return player >= viewer ? player - viewer : player + encoding_.players().size() - viewer;
  }

  // If the inputs are listed, a bit for each.
  [[nodiscard]] std::span<const Word> bits(std::size_t state) const {
    return {bits_.data() + state * stride_, stride_};
  }
  [[nodiscard]] std::size_t words_per_state() const { return stride_; }
  // In an order that is the same in every run.
  void list_inputs(std::size_t state, std::size_t viewer, std::vector<ScaledRow>& rows);
  void list_moves(std::size_t state, Role role, std::span<const Move> moves, PolicyRows& rows);

 private:
  // The features of the terms that were met lately.
  class Memo {
   public:
    template <class Find>
    ScaledRows get(std::uint64_t key, const Find& find);

   private:
    std::unordered_map<std::uint64_t, std::vector<ScaledRow>> known_;
  };

  // The last state that an orientation turned, and its image. The next often differs little.
  struct LastTurned {
    std::vector<Word> state, image;
  };

  const State& prepared(const State& state, std::size_t orientation, State& room);
  bool may_have_features(Term fact);
  void list_terms(std::size_t state);
  // Of a turned role.
  void list_move(Role role, Move move, PolicyRows& rows);

  const Encoding& encoding_;
  const TermStore& store_;
  const Vocabulary* vocabulary_;
  std::size_t fact_words_ = 0;
  std::size_t stride_ = 0;
  TupleCircuit::Runner run_tuples_;
  std::optional<TupleFinder> finder_;
  std::unique_ptr<Chains::Reader> chains_;

  std::vector<const State*> states_;
  std::vector<std::size_t> orientations_;
  std::vector<State> converted_;  // for each state, if it needs one
  std::vector<LastTurned> last_turned_;
  std::vector<Word> bits_;
  std::vector<Term> terms_;
  std::vector<std::pair<Term, bool>>
      kinds_;  // the functors that it has met, and whether the network reads them
  Memo of_inputs_, of_moves_;
  std::vector<float> amounts_;  // for each feature; zero between calls
};

}  // namespace ludex::net
