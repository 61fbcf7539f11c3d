#pragma once

#include <string>

namespace ludex::test {

enum class GameSize : bool { enumerable, larger };

// Random rules in gdl::Notation::core, made with pick(). Every match ends, with moves and goals for all,
// unless it meets a $fault.
std::string generate_game(GameSize size);

// Random rules in the infix syntax, full of arithmetic, comparisons and totals over vars. A step may be a
// fault.
std::string generate_number_game();

}  // namespace ludex::test
