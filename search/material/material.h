#pragma once

#include <vector>

#include "interpreter/game.h"
#include "search/material/piece_kinds.h"

// Random playouts know that a piece is worth having, but far too weakly, since they soon give it away again.
// So a search can count the pieces too.
namespace ludex::material {

struct ValuedPiece {
  PieceKind kind;
  // For each role, in thousandths of a usual capture. Whole numbers add up alike in any order.
  std::vector<int> worths;
};

struct Material {
  std::vector<ValuedPiece> pieces;  // none, unless pieces get taken and that tells who wins
  double explained = 0;             // the share of the variance of playouts' results that they account for
  bool is_a_burden = false;         // in random games, whoever has fewer does better
};

// It is learned once, from random games in the lanes, and is the same every time.
const Material& material_of(const Game& game);

// One thread's means to count them, in a game with a vocabulary.
class MaterialCounter {
 public:
  MaterialCounter(const Game& game, const std::vector<ValuedPiece>& pieces);

  // For each role, how many usual captures it has gained since the initial state.
  std::span<const float> leads_in(const State& state);

 private:
  // The bits of one word that are pieces of one kind.
  struct Mask {
    const ValuedPiece* piece;
    std::size_t word;
    Word bits;
  };

  void add_up(const State& state);

  std::vector<Mask> masks_;
  std::vector<int> sums_;
  std::vector<int> sums_at_the_start_;
  std::vector<float> leads_;
};

}  // namespace ludex::material
