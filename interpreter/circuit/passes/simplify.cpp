#include <algorithm>
#include <map>
#include <optional>
#include <queue>

#include "interpreter/circuit/passes/optimiser.h"

namespace ludex::circuit {
namespace {

// A function of one group is a set of its members. Its one form is the disjunction of those members, or the
// negated disjunction of the others, whichever is shorter.
class MemberSets {
 public:
  MemberSets(Circuit& circuit, const std::vector<OneHotGroup>& groups, WorkMeter& meter)
      : circuit_(circuit), meter_(meter) {
    for (const OneHotGroup& group : groups) {
      Signals& members = members_.emplace_back();
      for (const Slot slot : group) {
        members.push_back(circuit.input(slot));
        note(members.back(), members_.size() - 1);
      }
    }
  }

  // Replaces the conjuncts that depend on just one group by a single one.
  void merge(Signals& conjuncts) {
    open_products_of_sets(conjuncts);
    std::map<std::size_t, Signals> by_group;
    std::erase_if(conjuncts, [&](Signal conjunct) {
      const bool of_group = is_set(conjunct);
      if (of_group) by_group[group_of_[conjunct.node()]].push_back(conjunct);
      return of_group;
    });
    for (const auto& [group, sets] : by_group) {
      conjuncts.push_back(sets.size() == 1 ? sets.front() : intersect(group, sets));
    }
  }

  [[nodiscard]] bool is_set(Signal signal) const {
    return signal.node() < group_of_.size() && group_of_[signal.node()] != no_group;
  }

 private:
  static constexpr std::size_t no_group = ~std::size_t{0};

  // "Neither role makes this move", said of every move, is better said of each role.
  void open_products_of_sets(Signals& conjuncts) const {
    const auto is_product = [&](Signal signal) {
      return !signal.inverted() && circuit_.gate(signal.node()) == Gate::conjunction && !is_set(signal) &&
             std::ranges::all_of(circuit_.fanins(signal.node()), [&](Signal fanin) { return is_set(fanin); });
    };
    if (members_.size() < 2) return;
    Signals products;
    std::ranges::copy_if(conjuncts, std::back_inserter(products), is_product);
    if (products.size() < 2) return;
    std::erase_if(conjuncts, is_product);
    for (const Signal product : products)
      std::ranges::copy(circuit_.fanins(product.node()), std::back_inserter(conjuncts));
  }

  void note(Signal set, std::size_t group) {
    if (set.is_constant()) return;
    group_of_.resize(std::max(group_of_.size(), circuit_.size()), no_group);
    group_of_[set.node()] = group;
  }

  static Signals without(const Signals& some, const Signals& others) {
    Signals rest;
    std::ranges::set_difference(some, others, std::back_inserter(rest));
    return rest;
  }

  Signal intersect(std::size_t group, const Signals& sets) {
    std::optional<Signals> allowed;
    Signals excluded;
    for (const Signal set : sets) {
      const bool single = circuit_.gate(set.node()) == Gate::input;
      Signals listed;
      if (single) listed.emplace_back(set.node(), false);
      for (const Signal fanin : circuit_.fanins(set.node())) listed.push_back(!fanin);
      meter_.spend(listed.size() / 4 + 1);
      if (single == set.inverted()) {
        excluded.insert(excluded.end(), listed.begin(), listed.end());
      } else {
        allowed = allowed ? without(listed, without(listed, *allowed)) : listed;
      }
    }
    std::sort(excluded.begin(), excluded.end());
    excluded.erase(std::unique(excluded.begin(), excluded.end()), excluded.end());

    Signals listed = allowed ? without(*allowed, excluded) : std::move(excluded);
    bool inverted = !allowed;
    if (listed.size() * 2 > members_[group].size()) {
      listed = without(members_[group], listed);
      inverted = !inverted;
    }
    const Signal set = circuit_.any(std::move(listed)).inverted_if(inverted);
    note(set, group);
    return set;
  }

  Circuit& circuit_;
  WorkMeter& meter_;
  std::vector<Signals> members_;
  std::vector<std::size_t> group_of_;
};

class Simplifier final : public Rewriter {
 public:
  Simplifier(const Circuit& from, Circuit& to, const std::vector<OneHotGroup>& groups, WorkMeter& meter)
      : Rewriter(from, to), sets_(to, groups, meter), meter_(meter) {}

 private:
  Signal copy_conjunction(Node node, const Cone& cone) override {
    if (merged_into_user_.empty()) merged_into_user_ = conjunctions_with_one_user(from(), cone);
    if (merged_into_user_[node]) return never;

    // The node is read as "none of these products holds".
    std::vector<Signals> products;
    for (const Signal conjunct : conjuncts_of(from(), node, merged_into_user_))
      products.push_back(factors_of(!copy_of(conjunct), cone.uses[conjunct.node()] == 1));
    meter_.spend(products.size());
    absorb(products);
    return !sum_of(std::move(products), 0);
  }

  // a + ab is a, and a + !ab is a + b.
  static void absorb(std::vector<Signals>& products) {
    Signals alone;
    for (const Signals& product : products) {
      if (product.size() == 1) alone.push_back(product.front());
    }
    if (alone.empty() || alone.size() == products.size()) return;
    std::sort(alone.begin(), alone.end());
    const auto stands_alone = [&](Signal factor) {
      return std::binary_search(alone.begin(), alone.end(), factor);
    };
    std::erase_if(products, [&](const Signals& product) {
      return product.size() > 1 && std::ranges::any_of(product, stands_alone);
    });
    for (Signals& product : products) {
      if (product.size() > 1) std::erase_if(product, [&](Signal factor) { return stands_alone(!factor); });
    }
  }

  // A product that has other uses stays whole, since it must be computed anyway.
  [[nodiscard]] Signals factors_of(Signal product, bool only_use) const {
    if (!only_use || product.inverted() || to().gate(product.node()) != Gate::conjunction ||
        sets_.is_set(product)) {
      return {product};
    }
    const std::span<const Signal> factors = to().fanins(product.node());
    return {factors.begin(), factors.end()};
  }

  Signal conjoin(Signals conjuncts) {
    sets_.merge(conjuncts);
    return to().all(std::move(conjuncts));
  }

  // Repeatedly takes out the factor that most of the products have.
  Signal sum_of(std::vector<Signals> products, std::size_t depth) {
    constexpr std::size_t deepest = 32;
    Signals negated_terms;
    std::vector<bool> taken(products.size());
    const bool any_factors =
        std::ranges::any_of(products, [](const Signals& product) { return product.size() > 1; });
    if (any_factors && products.size() > 1 && depth < deepest) {
      std::map<Signal, std::vector<std::size_t>> holders;
      for (std::size_t index = 0; index < products.size(); ++index) {
        meter_.spend(products[index].size());
        for (const Signal factor : products[index]) holders[factor].push_back(index);
      }
      std::priority_queue<std::pair<std::size_t, Signal>> by_count;
      for (const auto& [factor, indices] : holders) {
        if (indices.size() > 1) by_count.emplace(indices.size(), factor);
      }
      while (!by_count.empty()) {
        const auto [count, factor] = by_count.top();
        by_count.pop();
        std::vector<std::size_t>& indices = holders[factor];
        std::erase_if(indices, [&](std::size_t index) { return taken[index]; });
        if (indices.size() < count) {
          if (indices.size() > 1) by_count.emplace(indices.size(), factor);
          continue;
        }
        std::vector<Signals> quotients;
        for (const std::size_t index : indices) {
          taken[index] = true;
          std::erase(quotients.emplace_back(std::move(products[index])), factor);
        }
        negated_terms.push_back(!conjoin({factor, sum_of(std::move(quotients), depth + 1)}));
      }
    }
    for (std::size_t index = 0; index < products.size(); ++index) {
      if (taken[index]) continue;
      negated_terms.push_back(products[index].size() == 1 ? !products[index][0]
                                                          : !conjoin(std::move(products[index])));
    }
    return !conjoin(std::move(negated_terms));
  }

  MemberSets sets_;
  WorkMeter& meter_;
  std::vector<bool> merged_into_user_;
};

}  // namespace

std::vector<bool> conjunctions_with_one_user(const Circuit& circuit, const Cone& cone) {
  std::vector<bool> merged(circuit.size());
  for (const Node node : cone.nodes) {
    if (circuit.gate(node) != Gate::conjunction) continue;
    for (const Signal fanin : circuit.fanins(node)) {
      merged[fanin.node()] = !fanin.inverted() && cone.uses[fanin.node()] == 1 &&
                             circuit.gate(fanin.node()) == Gate::conjunction;
    }
  }
  return merged;
}

Signals conjuncts_of(const Circuit& circuit, Node node, const std::vector<bool>& merged) {
  Signals conjuncts;
  for (std::vector<Node> waiting = {node}; !waiting.empty();) {
    const Node next = waiting.back();
    waiting.pop_back();
    for (const Signal fanin : circuit.fanins(next)) {
      if (merged[fanin.node()]) {
        waiting.push_back(fanin.node());
      } else {
        conjuncts.push_back(fanin);
      }
    }
  }
  return conjuncts;
}

Netlist simplify(const Netlist& netlist, const std::vector<OneHotGroup>& groups, WorkMeter& meter) {
  return rewrite<Simplifier>(netlist, groups, meter);
}

}  // namespace ludex::circuit
