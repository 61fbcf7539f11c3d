#pragma once

#include <string>

namespace ludex::test {

// A random game of lines on a small board in gdl::Notation::core, made with pick(). Many are symmetric and
// have threats, and the rest have some twist that spoils one or the other. Two roles move in turn, and every
// match ends.
std::string generate_line_game();

}  // namespace ludex::test
