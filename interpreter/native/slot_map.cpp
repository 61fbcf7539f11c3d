#include "interpreter/native/slot_map.h"

#include <algorithm>
#include <stdexcept>

namespace ludex::native {

SlotMap::SlotMap(const std::vector<Term>& terms) {
  if (terms.empty()) return;
  // Terms that were made together have neighbouring numbers, so an array serves nearly all.
  const std::size_t reach = 16 * terms.size() + 4096;
  lowest_ = bits_of(std::ranges::min(terms));
  circuit::Slot slot = 0;
  for (const Term term : terms) {
    const std::size_t offset = bits_of(term) - lowest_;
    if (offset < reach) nearby_.resize(std::max(nearby_.size(), offset + 1), absent);
    (offset < reach ? nearby_[offset] : elsewhere_[term]) = slot++;
  }
}

circuit::Slot SlotMap::find_elsewhere(Term term) const {
  const auto found = elsewhere_.find(term);
  return found == elsewhere_.end() ? absent : found->second;
}

void SlotMap::refuse() { throw std::invalid_argument("a fact or move that this game can never reach"); }

}  // namespace ludex::native
