#pragma once

#include <map>
#include <vector>

#include "ui/scene/samples.h"

namespace ludex::scene {

// Names such as e4, which hold both of a square's coordinates.
class SquareNames {
 public:
  SquareNames() = default;
  // Takes those of the facts, if they have several letters and several numbers.
  SquareNames(const std::vector<Sample>& samples, TermStore& terms);

  // With each such name replaced by a term of its two parts.
  [[nodiscard]] Term spread(Term term, TermStore& terms) const;
  void spread(Sample& sample, TermStore& terms) const;

 private:
  std::map<Term, Term> parts_;
};

}  // namespace ludex::scene
