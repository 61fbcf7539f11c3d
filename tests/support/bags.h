#pragma once

#include <string_view>

namespace ludex::test {

// Each side brings a bag of 6 tokens. Chance shows three of east's, and then west guesses the next.
inline constexpr std::string_view bags = R"(role(west)  role(east)
colour({red, green, blue})
setup bag(role, colour) : 0..6
require sum{bag(owner, C) : colour(C)} = 6
pool(even, {red, green, blue}, 2)
var shown : 0..3 = 0
var guess : colour
var last : colour
phase showing by random {
  legal(show(C)) weight bag(east, C)
  show(C) :: bag(east, C) -= 1 & shown += 1
  show(_) :: shown = 2 ==> goto(guessing)
}
phase guessing by west {
  legal(say(C)) :- colour(C)
  say(C) :: guess := C & goto(checking)
}
phase checking by random {
  legal(show(C)) weight bag(east, C)
  show(C) :: bag(east, C) -= 1 & last := C
}
terminal :- last
goal(west, 100) :- guess = last
goal(west, 0) :- guess != last
goal(east, 0) :- last
)";

}  // namespace ludex::test
