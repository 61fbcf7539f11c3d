#pragma once

#include <memory>
#include <span>
#include <vector>

#include "interpreter/game.h"

namespace ludex {

// A renaming of a game's facts, roles and moves that is proved to keep legal moves, chance's odds,
// next states, endings, goals and scores. It need not keep the initial state, percepts, faults or advice.
class Symmetry {
 public:
  // The identity, which suits any game.
  Symmetry() = default;
  // `images` has the new place in this list of each fact's bit, of each role's moves, and of each role.
  Symmetry(std::shared_ptr<const Vocabulary> vocabulary, std::size_t roles,
           std::span<const std::uint32_t> images);

  [[nodiscard]] State apply(const State& state) const;
  [[nodiscard]] Role apply(Role role) const { return vocabulary_ ? roles_[role] : role; }
  // It is a move of the role's image. One that is never made keeps its name, even if that role lacks it.
  [[nodiscard]] Move apply(Role role, Move move) const {
    const std::uint32_t number = vocabulary_ ? vocabulary_->moves(role).find(move) : Numbering::absent;
    if (number == Numbering::absent || moves_[role][number] == Numbering::absent) return move;
    return vocabulary_->moves(roles_[role]).terms()[moves_[role][number]];
  }
  // The same, by the vocabulary's numbers.
  [[nodiscard]] std::uint32_t fact_number(std::uint32_t fact) const {
    return vocabulary_ ? facts_[fact] : fact;
  }
  [[nodiscard]] std::uint32_t move_number(Role role, std::uint32_t move) const {
    return vocabulary_ ? moves_[role][move] : move;
  }

 private:
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<std::uint32_t> facts_;
  std::vector<std::vector<std::uint32_t>> moves_;
  std::vector<Role> roles_;
};

// The identity, and then the rest of a group in which players may swap places too. It looks for longer than
// `Symmetries` does. `unmade` has, for each role, moves that are taken never to be made.
std::vector<Symmetry> symmetries_among_players(const Game& game,
                                               const std::vector<std::vector<Move>>& unmade);

// A group of a game's symmetries that keep each role in its place, the same in every run. Threads may share
// it, and `symmetries_of` in search/game_knowledge.h keeps one for each game.
class Symmetries {
 public:
  static constexpr std::size_t most = 48;

  struct Canonical {
    std::uint64_t hash = 0;
    std::size_t symmetry = 0;  // that takes the state to the one that stands for all its images
  };

  // The identity alone.
  Symmetries() = default;
  // Finds them in the game's circuit, within a fixed allowance of work. Of a larger group it keeps a
  // subgroup.
  explicit Symmetries(const Game& game);

  // The identity comes first.
  [[nodiscard]] std::span<const Symmetry> all() const { return all_; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] const Symmetry& operator[](std::size_t index) const { return all_[index]; }
  [[nodiscard]] const Symmetry& inverse_of(std::size_t index) const { return all_[inverses_[index]]; }

  // A state and all its images have one hash. With the identity alone it is the state's own.
  [[nodiscard]] Canonical canonical(StateView state) const {
    return size() == 1 ? Canonical{state.hash(), 0} : least_image(state);
  }

 private:
  void make_keys();
  [[nodiscard]] Canonical least_image(StateView state) const;
  template <std::size_t Count>
  [[nodiscard]] Canonical least_of(std::span<const Word> words) const;

  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<Symmetry> all_{1};
  std::vector<std::size_t> inverses_ = {0};

  // Zobrist keys: for each chunk of a state that has facts, for each value of that, for each symmetry.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> chunk_starts_;
  std::size_t chunk_bits_ = 0;
};

}  // namespace ludex
