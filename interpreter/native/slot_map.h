#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "gdl/term.h"
#include "interpreter/circuit/circuit.h"

namespace ludex::native {

// Finds a term's place in a list.
class SlotMap {
 public:
  static constexpr circuit::Slot absent = ~circuit::Slot{0};

  explicit SlotMap(const std::vector<Term>& terms);

  [[nodiscard]] circuit::Slot find(Term term) const {
    const std::size_t offset = bits_of(term) - lowest_;
    return offset < nearby_.size() ? nearby_[offset] : find_elsewhere(term);
  }
  // Throws std::invalid_argument for a term that play cannot reach.
  [[nodiscard]] circuit::Slot operator[](Term term) const {
    const circuit::Slot slot = find(term);
    if (slot == absent) refuse();
    return slot;
  }
  // Visits operator[] of each term. The copies stay in registers, whatever `visit` writes.
  template <class Visit>
  void for_each_slot(std::span<const Term> terms, const Visit& visit) const {
    const std::span<const circuit::Slot> nearby = nearby_;
    const std::uint32_t lowest = lowest_;
    for (const Term term : terms) {
      const std::size_t offset = bits_of(term) - lowest;
      visit(offset < nearby.size() && nearby[offset] != absent ? nearby[offset] : (*this)[term]);
    }
  }

 private:
  [[nodiscard]] circuit::Slot find_elsewhere(Term term) const;
  [[noreturn]] static void refuse();

  std::uint32_t lowest_ = 0;
  std::vector<circuit::Slot> nearby_;
  std::unordered_map<Term, circuit::Slot> elsewhere_;
};

}  // namespace ludex::native
