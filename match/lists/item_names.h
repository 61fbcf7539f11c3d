#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/term.h"

namespace ludex::lists {

// In lower case and without accents, with plain spaces, dashes and quotes.
std::string folded(std::string_view text);
// The same, without spaces and punctuation.
std::string letters_of(std::string_view text);

// Finds items by their names, whatever the letter case, accents, spaces and punctuation.
class ItemNames {
 public:
  ItemNames(const std::vector<Term>& items, const TermStore& terms);

  [[nodiscard]] std::optional<Term> find(std::string_view text) const;
  [[nodiscard]] std::string example() const { return terms_.text(by_letters_.begin()->second); }
  // The name that is a slip or two away.
  [[nodiscard]] std::optional<std::string> nearest(std::string_view text) const;
  // "WHAT names nothing that the game has", and the likely cause.
  [[nodiscard]] std::string complaint(std::string_view what, std::string_view text) const;

 private:
  const TermStore& terms_;
  std::vector<std::string> letters_;
  std::multimap<std::string, Term> by_letters_;
};

}  // namespace ludex::lists
