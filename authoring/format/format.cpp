#include "authoring/format/format.h"

#include <algorithm>
#include <optional>

#include "authoring/format/layout.h"

namespace ludex::formatting {
namespace {

// One round can line up what was not, and the next would take that for the author's wish.
LexemeSpots settled_spots(const Outline& outline) {
  constexpr int most_rounds = 20;
  const auto place_of = [](const LexemeSpot& spot) { return std::pair(spot.breaks, spot.column); };
  LexemeSpots written = spots_as_written(outline);
  for (int round = 0; round < most_rounds; ++round) {
    LexemeSpots spots = arrange_lines(outline, written);
    align_tables(outline, written, spots);
    if (std::ranges::equal(spots, written, {}, place_of, place_of)) break;
    written = std::move(spots);
  }
  return written;
}

std::string text_of(const Outline& outline, const LexemeSpots& spots) {
  std::string text;
  for (std::size_t index = 0; index < spots.size(); ++index) {
    const LexemeSpot& spot = spots[index];
    text.append(index == 0 ? 0 : spot.breaks, '\n');
    text.append(spot.column - (spot.breaks > 0 ? 0 : spots[index - 1].end()), ' ');
    text += outline.lexemes[index].text;
  }
  return text.empty() ? text : text + '\n';
}

bool same_syntax(const gdl::infix::Syntax& a, const gdl::infix::Syntax& b) {
  return a.kind == b.kind && a.text == b.text && std::ranges::equal(a.items, b.items, same_syntax);
}

// Where the two first differ in more than blanks.
std::optional<gdl::Span> change_of_meaning(const Outline& before, const Outline& after) {
  const auto [sentence, other_sentence] = std::ranges::mismatch(before.tree, after.tree, same_syntax);
  if (sentence != before.tree.end()) return sentence->span;
  const auto [lexeme, other_lexeme] =
      std::ranges::mismatch(before.lexemes, after.lexemes, {}, &Lexeme::text, &Lexeme::text);
  if (lexeme != before.lexemes.end()) return lexeme->span();
  const bool same = other_sentence == after.tree.end() && other_lexeme == after.lexemes.end() &&
                    before.kif == after.kif && !after.syntax_errors.has_errors();
  return same ? std::nullopt : std::optional(gdl::Span{});
}

}  // namespace

std::string format_rules(const gdl::Source& source) {
  const Outline outline = outline_of(source);
  if (outline.syntax_errors.has_errors()) throw gdl::SourceError(outline.syntax_errors, source);
  std::string text = text_of(outline, settled_spots(outline));
  if (text == source.text()) return text;
  if (const std::optional<gdl::Span> place = change_of_meaning(outline, outline_of({source.name(), text}))) {
    throw gdl::SourceError(
        *place, "this would mean something else with the usual spaces, so it is not laid out", source);
  }
  return text;
}

}  // namespace ludex::formatting
