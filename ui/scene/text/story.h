#pragma once

#include <map>
#include <string>
#include <vector>

#include "interpreter/state.h"

namespace ludex::scene {

// What the author says of the game, or of a phase. Either may be empty.
struct Caption {
  std::string name;
  std::string description;

  friend bool operator==(const Caption&, const Caption&) = default;
};

// One step in words.
struct Story {
  std::map<Role, std::string> sentences;  // for the moves that have one; an empty one says to tell nothing
  std::vector<std::string> events;        // the sentences that are about no one move
  std::vector<std::string> names;         // of the terms asked for, as they were before the step
};

}  // namespace ludex::scene
