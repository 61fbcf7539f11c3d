#pragma once

#include <span>

#include "interpreter/state.h"

namespace ludex {

// As chance and uniformly random players would make it.
inline JointMove draw_joint_move(std::span<const Choices> roles, Random& random) {
  JointMove moves;
  moves.reserve(roles.size());
  for (const Choices& choices : roles) moves.push_back(choices.moves[choices.draw(random)]);
  return moves;
}

}  // namespace ludex
