#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interpreter/game.h"
#include "interpreter/symmetry/symmetries.h"
#include "search/minimax/bounds.h"

namespace ludex::minimax {

// Numbers the joint moves of one position. A row is one role's move, a column is a move of each other player,
// and the two make a cell. A cell has a child for each move of chance, which no player sees before choosing.
class StepShape {
 public:
  // With more cells than this, only some of the other players' moves are taken, evenly spread.
  static constexpr std::size_t most_cells = 1U << 15U;

  // The position must outlast its use here.
  void describe(const Game& game, Role us, const StateInfo& position);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t cells() const { return rows() * columns_; }
  [[nodiscard]] std::size_t outcomes() const { return outcomes_; }
  [[nodiscard]] std::size_t children() const { return cells() * outcomes_; }
  [[nodiscard]] bool is_simultaneous() const { return rows() > 1 && columns_ > 1; }
  // Of a step that is not simultaneous.
  [[nodiscard]] Side mover() const { return columns_ > 1 ? Side::theirs : Side::ours; }
  // One player has a choice, and chance has none. That is most steps, so it has quicker ways.
  [[nodiscard]] bool is_one_turn() const { return is_one_turn_; }
  [[nodiscard]] Role role_on_turn() const { return mover_; }
  [[nodiscard]] std::span<const Move> moves_on_turn() const { return position_->choices[mover_].moves; }
  [[nodiscard]] bool is_thinned() const { return thinned_; }

  [[nodiscard]] std::int64_t weight(std::size_t outcome) const {
    return weights_.empty() ? 1 : weights_[outcome];
  }
  [[nodiscard]] std::int64_t total_weight() const { return total_weight_; }
  [[nodiscard]] std::size_t likeliest_outcome() const;

  // The players that have a choice.
  [[nodiscard]] const std::vector<Role>& deciders() const { return deciders_; }
  [[nodiscard]] std::size_t option_count(Role role) const { return counts_[role]; }
  [[nodiscard]] std::size_t option_in(std::size_t cell, Role role) const {
    return deciders_.size() == 1 ? cell : cell / strides_[role] % counts_[role];
  }
  [[nodiscard]] Move move_in(std::size_t cell, Role decider) const {
    const std::vector<Move>& moves = position_->choices[decider].moves;
    const std::size_t option = option_in(cell, decider);
    return moves[thinned_ ? option * moves.size() / counts_[decider] : option];
  }
  // `moves` has room for each role.
  void write_moves(std::size_t child, std::span<Move> moves) const {
    const Choices* const choices = position_->choices.data();
    if (is_one_turn_) {
      for (Role role = 0; role < moves.size(); ++role)
        moves[role] = choices[role].moves[role == mover_ ? child : 0];
      return;
    }
    for (Role role = 0; role < moves.size(); ++role) moves[role] = choices[role].moves.front();
    std::size_t cell = child;
    if (outcomes_ > 1) {
      cell = child / outcomes_;
      moves[*chance_] = position_->choices[*chance_].moves[child % outcomes_];
    }
    for (const Role role : deciders_) moves[role] = move_in(cell, role);
  }

  // The number that a cell has in the step of the position's image, and the way back. A thinned step has
  // none, and keeps its own.
  [[nodiscard]] std::size_t cell_in_image(std::size_t cell, const Symmetry& symmetry) const;
  [[nodiscard]] std::size_t cell_from_image(std::size_t cell, const Symmetry& symmetry) const;

 private:
  [[nodiscard]] std::uint32_t number_in_image(Role role, std::size_t option, const Symmetry& symmetry) const;
  bool describe_one_turn(const StateInfo& position);
  void thin_out();

  const Vocabulary* vocabulary_ = nullptr;
  const StateInfo* position_ = nullptr;
  Role us_ = 0;
  std::optional<Role> chance_;
  std::vector<Role> deciders_;
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> strides_;
  std::size_t rows_ = 1;
  std::size_t columns_ = 1;
  std::size_t outcomes_ = 1;
  std::span<const std::uint32_t> weights_;
  std::int64_t total_weight_ = 1;
  bool thinned_ = false;
  bool is_one_turn_ = false;
  Role mover_ = 0;                                                     // if it is one turn
  mutable std::vector<std::pair<std::uint32_t, std::size_t>> images_;  // scratch
};

}  // namespace ludex::minimax
