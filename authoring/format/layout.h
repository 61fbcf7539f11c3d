#pragma once

#include <cstddef>
#include <vector>

#include "authoring/format/outline.h"

// The steps of laying out a file. Each reads where the author put the lexemes, and decides where they go.
namespace ludex::formatting {

inline constexpr std::size_t line_limit = 110;

// Where one lexeme stands.
struct LexemeSpot {
  std::size_t width = 0;
  std::size_t gap = 0;     // the usual spaces before it, if it does not start a line
  std::size_t breaks = 0;  // more than 0 if it starts a line, as the first one does
  std::size_t column = 0;
  // If it starts a line, it stands `indent` to the right of this lexeme, or else of the margin.
  std::size_t under = no_lexeme;
  std::size_t indent = 0;
  std::size_t padding = 0;  // beyond the gap, in a table

  [[nodiscard]] std::size_t end() const { return column + width; }
};
using LexemeSpots = std::vector<LexemeSpot>;

// Where the file has them.
LexemeSpots spots_as_written(const Outline& outline);

// Sets the column of one lexeme from those before it.
void find_column(LexemeSpots& spots, std::size_t index);

// Keeps the line breaks, adds those that blocks and long lines need, and indents.
LexemeSpots arrange_lines(const Outline& outline, const LexemeSpots& written);

// Pads what the author lined up with other lines, so that it lines up again.
void align_tables(const Outline& outline, const LexemeSpots& written, LexemeSpots& spots);

}  // namespace ludex::formatting
