#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interpreter/game.h"

namespace ludex::material {

// The facts that differ only in the arguments that say where, as (cell _ _ white rook) do. Those are the
// arguments in which alone two facts of one state can differ.
struct PieceKind {
  Term functor = no_term;
  std::vector<Term> arguments;  // no_term stands for any
  Role owner = 0;
  std::size_t captures = 0;
  double moves_lost = 0;  // by the owner, from its turn before a capture to its turn after, on average

  [[nodiscard]] bool covers(Term fact, const TermStore& terms) const;
};

struct Moment {
  State state;
  std::optional<Role> mover;  // if just one player acts
  std::size_t choices = 0;
};

// One game, in order.
using Line = std::vector<Moment>;

// The kinds whose number changes only now and then in these games, and falls by the moves of all players but
// one. Their order does not depend on how terms are numbered.
std::vector<PieceKind> find_piece_kinds(std::span<const Line> lines, const GameTraits& game);

}  // namespace ludex::material
