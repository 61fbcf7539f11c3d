#include "interpreter/circuit/words/multiplexers.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace ludex::circuit {
namespace {

// For some moves of one role, by their slots, the signal of the state that each passes on.
using Sources = std::map<Slot, Signal>;

// Some products of one sum.
struct Multiplexer {
  Signals fanins;  // of the sum, that it stands for
  std::map<Role, Sources> by_role;
};

struct SharedMultiplexer {
  Sources sources;
  std::set<Signal> inputs;
  std::size_t members = 0;
  std::size_t inputs_of_members = 0;
  std::optional<Signal> result;

  [[nodiscard]] bool agrees_with(const Sources& others) const {
    return std::ranges::all_of(others, [&](const auto& other) {
      const auto own = sources.find(other.first);
      return own == sources.end() || own->second == other.second;
    });
  }
  [[nodiscard]] bool pays() const { return inputs_of_members >= 2 * (inputs.size() + members); }
};

class MultiplexerSharer {
 public:
  MultiplexerSharer(GroundGame& game, WorkMeter& meter)
      : game_(game),
        circuit_(game.circuit),
        meter_(meter),
        cone_(circuit_, game.next),
        reads_moves_(circuit_.size()) {
    meter.spend(cone_.operations / 8);
    for (const Node node : cone_.nodes) {
      reads_moves_[node] = is_move({node, false}) || cone_.loop_of[node] != Cone::no_loop ||
                           std::ranges::any_of(circuit_.fanins(node),
                                               [&](Signal fanin) { return reads_moves_[fanin.node()]; });
    }
  }

  void run() {
    std::map<Node, std::pair<Multiplexer, std::vector<std::size_t>>> found;
    for (const Node node : cone_.nodes) {
      if (!is_plain_gate(node)) continue;
      Multiplexer multiplexer = multiplexer_at(node);
      if (multiplexer.fanins.size() < 2) continue;
      std::vector<std::size_t> homes;
      for (const auto& [role, sources] : multiplexer.by_role) homes.push_back(join(role, sources));
      found[node] = {std::move(multiplexer), std::move(homes)};
    }
    std::erase_if(found, [&](const auto& entry) {
      return std::ranges::none_of(entry.second.second,
                                  [&](std::size_t home) { return shared_[home].pays(); });
    });
    if (found.empty()) return;

    Signals rewritten;
    for (Node node = 0; node < reads_moves_.size(); ++node) rewritten.emplace_back(node, false);
    const auto rewrite = [&](Signal& signal) {
      signal = rewritten[signal.node()].inverted_if(signal.inverted());
    };
    for (const Node node : cone_.nodes) {
      if (!is_plain_gate(node)) continue;
      Signals fanins(circuit_.fanins(node).begin(), circuit_.fanins(node).end());
      Signals added;
      if (const auto entry = found.find(node); entry != found.end()) {
        const auto& [multiplexer, homes] = entry->second;
        std::erase_if(fanins, [&own = multiplexer.fanins](Signal fanin) {
          return std::binary_search(own.begin(), own.end(), fanin);
        });
        for (const auto& [role, sources] : multiplexer.by_role)
          added.push_back(!result_for(sources, shared_[homes[added.size()]]));
      }
      std::ranges::for_each(fanins, rewrite);
      fanins.insert(fanins.end(), added.begin(), added.end());
      rewritten[node] = circuit_.all(std::move(fanins));
    }
    std::ranges::for_each(game_.next, rewrite);
  }

 private:
  [[nodiscard]] bool is_move(Signal signal) const {
    return !signal.inverted() && circuit_.gate(signal.node()) == Gate::input &&
           circuit_.slot(signal.node()) >= game_.fluents.size();
  }
  [[nodiscard]] bool is_plain_gate(Node node) const {
    return reads_moves_[node] && circuit_.gate(node) == Gate::conjunction &&
           cone_.loop_of[node] == Cone::no_loop;
  }

  [[nodiscard]] Role role_of(Slot move) const {
    Role role = 0;
    while (role + 1 < game_.roles.size() && game_.roles[role + 1].first_move_slot <= move) ++role;
    return role;
  }

  // If the signal says that one of a few moves is made.
  [[nodiscard]] std::vector<Slot> moves_in(Signal signal) const {
    constexpr std::size_t most_moves = 8;
    if (is_move(signal)) return {circuit_.slot(signal.node())};
    const std::span<const Signal> fanins = circuit_.fanins(signal.node());
    if (!signal.inverted() || !is_plain_gate(signal.node()) || fanins.size() > most_moves) return {};
    std::vector<Slot> moves;
    for (const Signal fanin : fanins) {
      if (!is_move(!fanin)) return {};
      moves.push_back(circuit_.slot(fanin.node()));
    }
    return moves;
  }

  Multiplexer multiplexer_at(Node sum) {
    Multiplexer multiplexer;
    for (const Signal fanin : Signals(circuit_.fanins(sum).begin(), circuit_.fanins(sum).end())) {
      Signals of_state;
      Signal of_moves = !fanin;
      while (!of_moves.inverted() && is_plain_gate(of_moves.node())) {
        const std::span<const Signal> factors = circuit_.fanins(of_moves.node());
        if (std::ranges::count_if(factors, [&](Signal factor) { return reads_moves_[factor.node()]; }) > 1)
          break;
        for (const Signal factor : factors)
          (reads_moves_[factor.node()] ? of_moves : of_state.emplace_back()) = factor;
      }
      const std::vector<Slot> moves = of_state.empty() ? std::vector<Slot>() : moves_in(of_moves);
      if (moves.empty()) continue;
      meter_.spend(moves.size());
      multiplexer.fanins.push_back(fanin);
      const Signal input = circuit_.all(std::move(of_state));
      for (const Slot move : moves) {
        Signal& source = multiplexer.by_role[role_of(move)][move];
        source = circuit_.either(source, input);
      }
    }
    return multiplexer;
  }

  // Adds it to the one with most inputs in common that can take it, and says which that is.
  std::size_t join(Role role, const Sources& sources) {
    constexpr std::size_t most_holders = 8;
    std::set<Signal> inputs;
    for (const auto& [move, input] : sources) inputs.insert(input);
    std::map<std::size_t, std::size_t> in_common;
    for (const Signal input : inputs) {
      for (const std::size_t holder : holders_[{role, input}]) ++in_common[holder];
    }
    std::pair<std::size_t, std::size_t> best(shared_.size(), 0);
    for (const auto& candidate : in_common) {
      if (candidate.second > best.second && shared_[candidate.first].agrees_with(sources)) best = candidate;
    }
    shared_.resize(std::max(shared_.size(), best.first + 1));
    SharedMultiplexer& home = shared_[best.first];
    home.sources.insert(sources.begin(), sources.end());
    ++home.members;
    home.inputs_of_members += inputs.size();
    for (const Signal input : inputs) {
      std::vector<std::size_t>& holders = holders_[{role, input}];
      if (home.inputs.insert(input).second && holders.size() < most_holders) holders.push_back(best.first);
    }
    return best.first;
  }

  Signal build(const Sources& sources) {
    std::map<Signal, Signals> moves_by_input;
    for (const auto& [move, input] : sources) moves_by_input[input].push_back(circuit_.input(move));
    Signals products;
    for (auto& [input, moves] : moves_by_input)
      products.push_back(circuit_.both(input, circuit_.any(std::move(moves))));
    return circuit_.any(std::move(products));
  }

  Signal result_for(const Sources& sources, SharedMultiplexer& home) {
    if (!home.pays()) return build(sources);
    if (!home.result) home.result = build(home.sources);
    Signals moves;
    for (const auto& [move, input] : sources) moves.push_back(circuit_.input(move));
    return circuit_.both(*home.result, circuit_.any(std::move(moves)));
  }

  GroundGame& game_;
  Circuit& circuit_;
  WorkMeter& meter_;
  Cone cone_;
  std::vector<bool> reads_moves_;  // or lies on a loop
  std::vector<SharedMultiplexer> shared_;
  std::map<std::pair<Role, Signal>, std::vector<std::size_t>> holders_;  // of each input
};

}  // namespace

GroundGame with_shared_multiplexers(GroundGame game, WorkMeter& meter) {
  MultiplexerSharer(game, meter).run();
  return game;
}

}  // namespace ludex::circuit
