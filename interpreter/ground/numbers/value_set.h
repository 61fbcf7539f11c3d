#pragma once

#include <cstdint>
#include <vector>

#include "base/deadline.h"
#include "gdl/program.h"

namespace ludex::relational {

// A set of whole numbers, kept as runs, since most sums take every value in their range.
class ValueSet {
 public:
  struct Run {
    std::int64_t first;
    std::int64_t last;

    friend bool operator==(Run, Run) = default;
  };

  ValueSet() = default;
  // They may overlap, and be in any order.
  explicit ValueSet(std::vector<Run> runs);
  static ValueSet only(std::int64_t value) { return ValueSet({{value, value}}); }

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t lowest() const { return runs_.front().first; }
  [[nodiscard]] std::int64_t highest() const { return runs_.back().last; }
  [[nodiscard]] bool contains(std::int64_t value) const;
  [[nodiscard]] ValueSet with(const ValueSet& other) const;
  [[nodiscard]] ValueSet without(const ValueSet& other) const;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Run run : runs_) {
      for (std::int64_t value = run.first; value <= run.last; ++value) visit(value);
    }
  }

 private:
  std::vector<Run> runs_;
  std::int64_t size_ = 0;
};

// Every result of the operation on a value from each set. For large sets it fills gaps, and so gives more.
ValueSet results_of(gdl::Literal::Kind operation, const ValueSet& a, const ValueSet& b, WorkMeter& meter);

}  // namespace ludex::relational
