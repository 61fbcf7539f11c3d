#include "interpreter/circuit/linear_form.h"

#include <algorithm>

namespace ludex::circuit {

LinearForm LinearForm::of(std::int64_t constant, Weights weights) {
  for (auto& [signal, weight] : weights) {
    if (!signal.inverted()) continue;
    constant += weight;
    signal = !signal;
    weight = -weight;
  }
  std::sort(weights.begin(), weights.end());
  LinearForm form = of(constant);
  for (auto next = weights.begin(); next != weights.end();) {
    const Signal signal = next->first;
    std::int64_t weight = 0;
    for (; next != weights.end() && next->first == signal; ++next) weight += next->second;
    if (weight == 0 || signal == never) continue;
    form.weights.emplace_back(signal, weight);
    (weight < 0 ? form.lowest : form.highest) += weight;
  }
  return form;
}

LinearForm LinearForm::of_bits(const Signals& bits, std::int64_t offset) {
  Weights weights;
  for (const Signal bit : bits) weights.emplace_back(bit, std::int64_t{1} << weights.size());
  return of(offset, std::move(weights));
}

LinearForm LinearForm::total(const std::vector<LinearForm>& parts) {
  LinearForm all;
  for (const LinearForm& part : parts) {
    all.weights.insert(all.weights.end(), part.weights.begin(), part.weights.end());
    all.constant += part.constant;
    all.lowest += part.lowest;
    all.highest += part.highest;
  }
  return of(all.constant, std::move(all.weights)).within(all.lowest, all.highest);
}

LinearForm LinearForm::within(std::int64_t low, std::int64_t high) const {
  low = std::max(low, lowest);
  high = std::min(high, highest);
  return low >= high ? of(low) : LinearForm{weights, constant, low, high};
}

LinearForm operator*(LinearForm form, std::int64_t factor) {
  if (factor == 0) return {};
  for (auto& [signal, weight] : form.weights) weight *= factor;
  form.constant *= factor;
  form.lowest *= factor;
  form.highest *= factor;
  if (factor < 0) std::swap(form.lowest, form.highest);
  return form;
}

}  // namespace ludex::circuit
