#pragma once

#include <span>
#include <vector>

#include "interpreter/state.h"

namespace ludex::net {

// A game tree with a network's values at its leaves, which it backs up by max-n and by expectation. Values
// are leads, from -1 to 1. Within a turn, lines that lead to one state share its node.
class TurnTree {
 public:
  using Id = std::uint32_t;
  static constexpr Id root = 0;

  enum class Step : std::uint8_t {
    forced,  // nobody has a choice
    drawn,   // only chance has one
    choice,  // only one player has
    mixed,   // several roles have
  };

  struct Option {
    Move move = no_move;
    float odds = 1;  // unused in a choice
  };

  struct Node {
    std::uint32_t first_word = 0;
    std::uint32_t words = 0;
    // A cell is an option for each role. A leaf has none.
    std::uint32_t cells = 0;
    std::uint32_t first_child = 0;
    std::uint32_t first_bound = 0;
    std::uint32_t best = 0;  // the cell, in a choice
    std::uint32_t visits = 0;
    std::uint32_t winners = 0;  // a bit for each of the first roles that is sure of its highest goal
    std::uint16_t mover = 0;    // in a choice
    Step step = Step::forced;
    bool is_ending = false;
    bool is_settled = false;  // no more search can change it
    bool is_mid_turn = false;
    bool is_open = false;  // its value comes from a leaf in mid-turn, and so is a rougher guess
  };

  void reset(StateView state, std::size_t roles, std::optional<Role> chance);
  Id add_leaf(StateView state);
  // Gives a leaf its options, which are listed role by role, and room for a child for each cell.
  void open_up(Id id, Step step, Role mover, std::span<const Option> options,
               std::span<const std::size_t> counts);
  // From its children, each of whose values counts for `discount` of itself.
  void back_up(Id id, float discount);
  // The path from the root to the leaf that most deserves a search. The root must not be settled.
  void select(float exploration, std::vector<Id>& path);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t roles() const { return roles_; }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Node& operator[](Id id) { return nodes_[id]; }
  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] StateView state(Id id) const {
    return {vocabulary_, {words_.data() + nodes_[id].first_word, nodes_[id].words}};
  }
  [[nodiscard]] std::span<float> values(Id id) { return {values_.data() + id * roles_, roles_}; }
  [[nodiscard]] std::span<const float> values(Id id) const { return {values_.data() + id * roles_, roles_}; }
  [[nodiscard]] Id& child(Id id, std::size_t cell) { return children_[nodes_[id].first_child + cell]; }
  [[nodiscard]] Id child(Id id, std::size_t cell) const { return children_[nodes_[id].first_child + cell]; }
  [[nodiscard]] std::span<const Option> options(Id id, Role role) const {
    const std::uint32_t* const bounds = &bounds_[nodes_[id].first_bound + role];
    return {options_.data() + bounds[0], options_.data() + bounds[1]};
  }
  // The first role's option changes from each cell to the next.
  void moves_of(Id id, std::size_t cell, std::span<Move> moves) const;
  // Of a step that is not a choice.
  [[nodiscard]] float odds_of(Id id, std::size_t cell) const;

 private:
  void back_up_choice(Id id);
  void back_up_odds(Id id);
  void find_mixes(Id id);
  [[nodiscard]] Id most_urgent_child(Id id, float exploration) const;

  const Vocabulary* vocabulary_ = nullptr;
  std::size_t roles_ = 0;
  std::optional<Role> chance_;
  std::vector<Node> nodes_;
  std::vector<Word> words_;
  std::vector<float> values_;
  std::vector<Id> children_;
  std::vector<Option> options_;
  std::vector<std::uint32_t> bounds_;  // of each role's options
};

}  // namespace ludex::net
