#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/term.h"

namespace ludex::scene {

// The arguments of a term, with each compound one replaced by its own.
std::vector<Term> leaves_of(Term term, const TermStore& terms);

// Values that run in order, as coordinates do: 1 2 3, a b c, or r1 r2 r3.
class Axis {
 public:
  static constexpr int longest = 64;

  // From how often each value was met. Nothing unless nearly all of them make such a run.
  static std::optional<Axis> of(const std::map<Term, std::size_t>& values, const TermStore& terms);

  // From 0. Nothing for a value of another kind, or outside the run.
  [[nodiscard]] std::optional<int> index_of(Term value, const TermStore& terms) const;
  // Lengthens the run to the value, if it is of this kind and near enough.
  void reach(Term value, const TermStore& terms);
  [[nodiscard]] bool overlaps(const Axis& other) const;
  void join(const Axis& other);

  [[nodiscard]] int size() const { return highest_ - lowest_ + 1; }
  [[nodiscard]] std::string name(int index) const;

 private:
  std::string prefix_;
  int lowest_ = 0;
  int highest_ = 0;
};

}  // namespace ludex::scene
