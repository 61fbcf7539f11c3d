#include "interpreter/circuit/words/flatten.h"

#include <algorithm>

#include "interpreter/circuit/passes/optimiser.h"

namespace ludex::circuit {
namespace {

class Flattener final : public Rewriter {
 public:
  Flattener(const Circuit& from, Circuit& to, WorkMeter& meter) : Rewriter(from, to), meter_(meter) {}

 private:
  Signal copy_conjunction(Node node, const Cone& cone) override {
    if (is_merged_.empty()) is_merged_ = conjunctions_with_one_user(from(), cone);
    if (is_merged_[node]) return never;
    Signals conjuncts;
    for (const Signal conjunct : conjuncts_of(from(), node, is_merged_))
      conjuncts.push_back(copy_of(conjunct));
    meter_.spend(conjuncts.size());
    std::sort(conjuncts.begin(), conjuncts.end());
    Signals reduced;
    for (const Signal conjunct : conjuncts) reduced.push_back(given(conjuncts, conjunct));
    return to().all(std::move(reduced));
  }

  [[nodiscard]] Signal given(const Signals& known, Signal conjunct) const {
    const std::span<const Signal> pair = to().fanins(conjunct.node());
    if (!conjunct.inverted() || to().gate(conjunct.node()) != Gate::conjunction || pair.size() != 2)
      return conjunct;
    if (std::binary_search(known.begin(), known.end(), pair[0])) return !pair[1];
    return std::binary_search(known.begin(), known.end(), pair[1]) ? !pair[0] : conjunct;
  }

  WorkMeter& meter_;
  std::vector<bool> is_merged_;
};

}  // namespace

Netlist flatten(const Netlist& netlist, WorkMeter& meter) { return rewrite<Flattener>(netlist, meter); }

}  // namespace ludex::circuit
