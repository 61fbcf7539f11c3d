#include "interpreter/numbering.h"

#include <algorithm>
#include <stdexcept>

namespace ludex {

Numbering::Numbering(std::vector<Term> terms) : terms_(std::move(terms)) {
  if (terms_.empty()) return;
  // Terms that were made together have neighbouring values, so an array serves nearly all.
  const std::size_t reach = 16 * terms_.size() + 4096;
  lowest_ = bits_of(std::ranges::min(terms_));
  std::uint32_t number = 0;
  for (const Term term : terms_) {
    const std::size_t offset = bits_of(term) - lowest_;
    if (offset < reach) nearby_.resize(std::max(nearby_.size(), offset + 1), absent);
    (offset < reach ? nearby_[offset] : term == no_term ? of_no_term_ : elsewhere_[term]) = number++;
  }
}

std::uint32_t Numbering::find_elsewhere(Term term) const {
  const auto found = elsewhere_.find(term);
  return found == elsewhere_.end() ? absent : found->second;
}

void Numbering::refuse() { throw std::invalid_argument("a fact or move that this game can never reach"); }

}  // namespace ludex
