#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/state.h"
#include "ui/scene/advised/advice.h"

namespace ludex::scene {

// The pieces of the text between blanks, brackets and commas, so that both syntaxes give the same.
std::vector<std::string> tokens_of(std::string_view text);

// The inverse of DisplayAdvice::words for moves, legal or not: "play swamp" may be play(lb), and "6/1"
// move(6, 5). Letter case, brackets and commas don't matter. Nothing if the words name no one move.
std::optional<Move> read_move_label(std::string_view text, const DisplayAdvice& advice);

}  // namespace ludex::scene
