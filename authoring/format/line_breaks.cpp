#include "authoring/format/line_breaks.h"

#include <algorithm>
#include <array>

namespace ludex::formatting {

LineBreaker::LineBreaker(const Outline& outline, LexemeSpots& spots)
    : outline_(outline),
      lexemes_(outline.lexemes),
      spots_(spots),
      is_fact_(spots.size(), true),
      depths_(spots.size()),
      places_(spots.size()) {
  std::vector<std::size_t> items(spots.size());
  for (std::size_t index = 0; index < spots.size(); ++index) {
    const Lexeme& lexeme = lexemes_[index];
    spots[index].breaks = std::min<std::size_t>(spots[index].breaks, 2);
    if (lexeme.is_comment()) continue;
    const bool makes_rule = outline.kif ? lexeme.text == "<=" : lexeme.is(":-") || lexeme.is("::");
    if (makes_rule || lexeme.block || (lexeme.keyword && outline.starts_sentence(index)))
      is_fact_[lexeme.sentence] = false;
    if (lexeme.parent == no_lexeme) continue;
    depths_[index] = depths_[lexeme.parent] + 1;
    places_[index] = items[lexeme.parent]++;
  }
  open_up_blocks();
}

void LineBreaker::open_up_blocks() {
  std::size_t opener = no_lexeme;
  bool several_lines = false;
  for (std::size_t index = 0; index < spots_.size(); ++index) {
    several_lines |= spots_[index].breaks > 0;
    if (!lexemes_[index].block) continue;
    if (lexemes_[index].opens()) {
      opener = index;
      several_lines = false;
    } else if (several_lines && opener != no_lexeme) {
      const bool has_remark = lexemes_[opener + 1].is_comment() && spots_[opener + 1].breaks == 0;
      spots_[opener + (has_remark ? 2 : 1)].breaks = 1;
      spots_[index].breaks = 1;
      const std::size_t next = outline_.code_after(index);
      if (next != no_lexeme && outline_.starts_sentence(next) && spots_[next].breaks == 0)
        spots_[next].breaks = 1;
    }
  }
}

void LineBreaker::fit_line(std::size_t first) {
  while (true) {
    std::size_t overflow = first + 1;
    for (; overflow < spots_.size() && spots_[overflow].breaks == 0; ++overflow) {
      find_column(spots_, overflow);
      if (spots_[overflow].end() > line_limit && !lexemes_[overflow].is_comment()) break;
    }
    if (overflow == spots_.size() || spots_[overflow].breaks > 0) return;

    if (first >= plain_until_) {
      std::size_t end = overflow;
      while (end < spots_.size() && spots_[end].breaks == 0) ++end;
      if (break_wherever(first, end, [&](std::size_t index) { return parts_unlike_sentences(index); }))
        continue;
      if (break_wherever(first, end, [&](std::size_t index) { return starts_kif_condition(index); }))
        continue;
      plain_until_ = end;
    }
    if (const std::size_t best = best_break(first, overflow); best != no_lexeme) spots_[best].breaks = 1;
    for (; overflow < spots_.size() && spots_[overflow].breaks == 0; ++overflow)
      find_column(spots_, overflow);
    return;
  }
}

template <class Test>
bool LineBreaker::break_wherever(std::size_t first, std::size_t end, const Test& test) {
  bool broke = false;
  for (std::size_t index = first + 1; index < end; ++index) {
    if (!test(index)) continue;
    spots_[index].breaks = 1;
    broke = true;
  }
  return broke;
}

std::string_view LineBreaker::subject_of(std::size_t sentence) const {
  return lexemes_[lexemes_[sentence].opens() ? sentence + 1 : sentence].text;
}

bool LineBreaker::parts_unlike_sentences(std::size_t index) const {
  if (!outline_.starts_sentence(index)) return false;
  const std::size_t before = lexemes_[index - 1].sentence;
  return !is_fact_[index] || !is_fact_[before] || subject_of(index) != subject_of(before);
}

bool LineBreaker::starts_kif_condition(std::size_t index) const {
  const Lexeme& lexeme = lexemes_[index];
  return outline_.kif && depths_[index] == 1 && places_[index] >= 2 && !lexeme.closes() &&
         !is_fact_[lexeme.sentence];
}

// Not at any word, since one such as `mod` counts only on its own line.
std::optional<std::size_t> LineBreaker::cost_of_break(std::size_t index) const {
  static constexpr std::array<std::pair<std::string_view, std::size_t>, 7> signs = {
      {{":-", 1}, {"==>", 1}, {"::", 2}, {":", 2}, {"|", 3}, {"&", 4}, {",", 4}}};
  constexpr std::size_t per_bracket = 5;
  const Lexeme& lexeme = lexemes_[index];
  if (outline_.starts_sentence(index)) return 0;
  if (lexeme.is_comment() || lexeme.closes()) return std::nullopt;
  if (outline_.kif) return places_[index] >= 2 ? std::optional(depths_[index]) : std::nullopt;
  if (lexeme.keyword && lexeme.text == "then") return depths_[index] * per_bracket + 1;
  if (lexeme.kind == Lexeme::Kind::string && lexemes_[index - 1].kind == Lexeme::Kind::string)
    return depths_[index] * per_bracket + 2;
  for (const auto& [sign, cost] : signs) {
    if (lexemes_[index - 1].is(sign)) return depths_[index] * per_bracket + cost;
  }
  return std::nullopt;
}

std::size_t LineBreaker::best_break(std::size_t first, std::size_t overflow) const {
  std::size_t best = no_lexeme;
  std::size_t lowest = SIZE_MAX;
  // Brackets that close within the limit stay whole.
  std::size_t depth = depths_[overflow];
  for (std::size_t index = overflow; index > first; --index) {
    depth = std::min(depth, depths_[index]);
    const std::optional<std::size_t> cost = cost_of_break(index);
    if (!cost || *cost >= lowest || depths_[index] > depth) continue;
    best = index;
    lowest = *cost;
  }
  for (std::size_t index = overflow + 1;
       best == no_lexeme && index < spots_.size() && spots_[index].breaks == 0; ++index) {
    if (cost_of_break(index)) best = index;
  }
  return best;
}

}  // namespace ludex::formatting
