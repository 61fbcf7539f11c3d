#include "authoring/format/layout.h"

namespace ludex::formatting {
namespace {

std::size_t usual_gap(const Outline& outline, std::size_t index) {
  const Lexeme& left = outline.lexemes[index - 1];
  const Lexeme& right = outline.lexemes[index];
  if (right.is_comment()) return 2;
  if (outline.kif) return left.opens() || right.closes() ? 0 : 1;
  if (right.is(".")) return 0;
  if ((left.block && left.opens()) || right.block) return 1;
  if (outline.starts_sentence(index)) return 2;
  if (left.prefix || left.opens() || left.is("..")) return 0;
  return right.closes() || right.is(",") || right.is("..") ? 0 : 1;
}

}  // namespace

LexemeSpots spots_as_written(const Outline& outline) {
  LexemeSpots spots;
  for (const Lexeme& lexeme : outline.lexemes) {
    const bool first = spots.empty();
    spots.push_back({screen_width(lexeme.text), first ? 0 : usual_gap(outline, spots.size()),
                     first ? 1 : lexeme.breaks, lexeme.column});
  }
  return spots;
}

void find_column(LexemeSpots& spots, std::size_t index) {
  LexemeSpot& spot = spots[index];
  if (spot.breaks == 0) {
    spot.column = spots[index - 1].end() + spot.gap + spot.padding;
  } else {
    spot.column = (spot.under == no_lexeme ? 0 : spots[spot.under].column) + spot.indent;
  }
}

}  // namespace ludex::formatting
