#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "authoring/format/layout.h"

namespace ludex::formatting {

// Decides where lines end. It never joins two.
class LineBreaker {
 public:
  // Drops spare empty lines, and gives the braces of a block of several lines their own.
  LineBreaker(const Outline& outline, LexemeSpots& spots);

  // Shortens the line that starts at `first`, if it is too long and there is a good place. Its columns are
  // found on the way.
  void fit_line(std::size_t first);

 private:
  void open_up_blocks();
  template <class Test>
  bool break_wherever(std::size_t first, std::size_t end, const Test& test);
  [[nodiscard]] bool parts_unlike_sentences(std::size_t index) const;
  [[nodiscard]] bool starts_kif_condition(std::size_t index) const;
  [[nodiscard]] std::optional<std::size_t> cost_of_break(std::size_t index) const;
  [[nodiscard]] std::size_t best_break(std::size_t first, std::size_t overflow) const;
  [[nodiscard]] std::string_view subject_of(std::size_t sentence) const;

  const Outline& outline_;
  const std::vector<Lexeme>& lexemes_;
  LexemeSpots& spots_;
  std::vector<bool> is_fact_;        // by the sentence's first lexeme
  std::vector<std::size_t> depths_;  // in brackets
  std::vector<std::size_t> places_;  // among the items of a list in KIF, from 0
  std::size_t plain_until_ = 0;      // before this, lines are only filled
};

}  // namespace ludex::formatting
