#pragma once

#include "interpreter/symmetry/symmetries.h"
#include "interpreter/tactics/scout.h"

namespace ludex {

// What a depth-first search uses beyond the state machine. Its threads share it.
class SearchAids {
 public:
  struct Wanted {
    bool symmetries = false;
    bool tactics = false;
  };

  SearchAids(const Game& game, Wanted wanted);

  [[nodiscard]] const Tactics& tactics() const { return tactics_; }
  [[nodiscard]] const Symmetry& symmetry(std::size_t index) const { return symmetries_[index]; }
  [[nodiscard]] bool merges_images() const { return merges_images_; }

  // A state's key in the tables, which is the same in every run.
  [[nodiscard]] Symmetries::Canonical key_of(const State& state) const {
    return merges_images_ ? symmetries_.canonical(state.view())
                          : Symmetries::Canonical{state.repeatable_hash(terms_), 0};
  }
  // Far from any image of the root, a search would seldom meet a state's image, so it saves the cost of
  // looking. What the tables hold under the other keys is then not found.
  void suit_keys_to(const State& root);

 private:
  const TermStore& terms_;
  const Symmetries& symmetries_;
  const Tactics& tactics_;
  bool merges_images_ = symmetries_.size() > 1;
};

}  // namespace ludex
