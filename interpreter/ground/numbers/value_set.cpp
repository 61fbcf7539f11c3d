#include "interpreter/ground/numbers/value_set.h"

#include <algorithm>

#include "gdl/arithmetic.h"

namespace ludex::relational {
namespace {

using Runs = std::vector<ValueSet::Run>;

// A run that holds every result. A divisor's run does not have 0.
ValueSet::Run bounds_of_results(gdl::Literal::Kind operation, ValueSet::Run a, ValueSet::Run b) {
  if (operation == gdl::Literal::Kind::modulo && (a.first < a.last || b.first < b.last))
    return b.first > 0 ? ValueSet::Run{0, b.last - 1} : ValueSet::Run{b.first + 1, 0};
  const auto corner = [&](std::int64_t x, std::int64_t y) { return *gdl::calculate(operation, x, y); };
  const auto [lowest, highest] = std::minmax(
      {corner(a.first, b.first), corner(a.first, b.last), corner(a.last, b.first), corner(a.last, b.last)});
  return {lowest, highest};
}

Runs single_values(const ValueSet& set) {
  Runs runs;
  set.for_each([&](std::int64_t value) { runs.push_back({value, value}); });
  return runs;
}

}  // namespace

ValueSet::ValueSet(std::vector<Run> runs) {
  // They are often two sorted lists.
  const auto second = std::ranges::is_sorted_until(runs, {}, &Run::first);
  if (!std::ranges::is_sorted(second, runs.end(), {}, &Run::first))
    std::ranges::sort(second, runs.end(), {}, &Run::first);
  std::ranges::inplace_merge(runs, second, {}, &Run::first);
  for (const Run run : runs) {
    if (runs_.empty() || run.first > runs_.back().last + 1) runs_.push_back(run);
    runs_.back().last = std::max(runs_.back().last, run.last);
  }
  for (const Run run : runs_) size_ += run.last - run.first + 1;
}

bool ValueSet::contains(std::int64_t value) const {
  const auto run = std::ranges::lower_bound(runs_, value, {}, &Run::last);
  return run != runs_.end() && run->first <= value;
}

ValueSet ValueSet::with(const ValueSet& other) const {
  Runs both = runs_;
  both.insert(both.end(), other.runs_.begin(), other.runs_.end());
  return ValueSet(std::move(both));
}

ValueSet ValueSet::without(const ValueSet& other) const {
  Runs left;
  for (Run run : runs_) {
    auto cut = std::ranges::lower_bound(other.runs_, run.first, {}, &Run::last);
    for (; cut != other.runs_.end() && cut->first <= run.last; ++cut) {
      if (cut->first > run.first) left.push_back({run.first, cut->first - 1});
      run.first = cut->last + 1;
    }
    if (run.first <= run.last) left.push_back(run);
  }
  return ValueSet(std::move(left));
}

ValueSet results_of(gdl::Literal::Kind operation, const ValueSet& a, const ValueSet& b, WorkMeter& meter) {
  using Kind = gdl::Literal::Kind;
  constexpr std::int64_t most_pairs = 1 << 16;
  if (a.empty() || b.empty()) return {};
  const bool divides = operation == Kind::divide || operation == Kind::modulo;
  const bool leaves_gaps = divides || operation == Kind::multiply;
  const bool one_by_one = leaves_gaps && a.size() <= most_pairs / b.size();
  Runs left = one_by_one ? single_values(a) : a.runs();
  Runs right = one_by_one ? single_values(b) : b.runs();
  while (std::ssize(left) * std::ssize(right) > most_pairs) {
    Runs& longer = left.size() > right.size() ? left : right;
    longer = {{longer.front().first, longer.back().last}};
  }
  if (divides && !one_by_one) right = ValueSet(right).without(ValueSet::only(0)).runs();

  meter.spend(1 + left.size() * right.size() / 4);
  Runs results;
  for (const ValueSet::Run y : right) {
    if (divides && y.first == 0) continue;
    for (const ValueSet::Run x : left) results.push_back(bounds_of_results(operation, x, y));
  }
  return ValueSet(std::move(results));
}

}  // namespace ludex::relational
