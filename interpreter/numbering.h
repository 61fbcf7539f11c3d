#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "gdl/term.h"

namespace ludex {

// A list of terms, each numbered by its place in it.
class Numbering {
 public:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  explicit Numbering(std::vector<Term> terms);

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] std::uint32_t find(Term term) const {
    const std::size_t offset = bits_of(term) - lowest_;
    if (offset < nearby_.size()) return nearby_[offset];
    return term == no_term ? of_no_term_ : find_elsewhere(term);
  }
  // Throws std::invalid_argument for a term that play cannot reach.
  [[nodiscard]] std::uint32_t operator[](Term term) const {
    const std::uint32_t number = find(term);
    if (number == absent) refuse();
    return number;
  }

 private:
  [[nodiscard]] std::uint32_t find_elsewhere(Term term) const;
  [[noreturn]] static void refuse();

  std::vector<Term> terms_;
  std::uint32_t lowest_ = 0;
  std::vector<std::uint32_t> nearby_;
  std::uint32_t of_no_term_ = absent;
  std::unordered_map<Term, std::uint32_t> elsewhere_;
};

}  // namespace ludex
