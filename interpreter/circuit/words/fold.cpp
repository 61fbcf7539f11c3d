#include "interpreter/circuit/words/fold.h"

#include <functional>
#include <utility>

#include "interpreter/circuit/words/word_writer.h"

namespace ludex::circuit {
namespace {

// Gates are written as late as they can be, so that as many of one shape as possible are ready together.
struct DueRound {
  std::uint32_t height = 0;  // the most gates between it and an output, where a loop counts as one
  bool in_loop = false;
  std::uint32_t height_in_loop = 0;

  friend bool operator==(const DueRound&, const DueRound&) = default;
  [[nodiscard]] bool comes_before(const DueRound& other) const {
    return std::tuple(other.height, in_loop, other.height_in_loop) <
           std::tuple(height, other.in_loop, height_in_loop);
  }
};

void raise_fanins(const Circuit& circuit, const Cone& cone, Node node, std::vector<DueRound>& rounds) {
  DueRound& own = rounds[node];
  own.in_loop = cone.loop_of[node] != Cone::no_loop;
  if (own.in_loop && node == cone.loops[cone.loop_of[node]].back()) {
    for (const Node member : cone.loops[cone.loop_of[node]])
      own.height = std::max(own.height, rounds[member].height);
    for (const Node member : cone.loops[cone.loop_of[node]]) rounds[member].height = own.height;
  }
  for (const Signal fanin : circuit.fanins(node)) {
    DueRound& below = rounds[fanin.node()];
    if (!own.in_loop || cone.loop_of[fanin.node()] != cone.loop_of[node]) {
      below.height = std::max(below.height, own.height + 1);
    } else if (circuit.gate(node) != Gate::recall) {
      below.height_in_loop = std::max(below.height_in_loop, own.height_in_loop + 1);
    }
  }
}

std::vector<DueRound> due_rounds(const WordNetlist& netlist, const Cone& cone) {
  std::vector<DueRound> rounds(netlist.circuit.size());
  for (bool raised = true; std::exchange(raised, false);) {
    std::for_each(cone.nodes.rbegin(), cone.nodes.rend(),
                  [&](Node node) { raise_fanins(netlist.circuit, cone, node, rounds); });
    for (const WeightedSum& sum : netlist.sums) {
      std::uint32_t height = 0;
      for (const Signal bit : sum.bits) height = std::max(height, rounds[bit.node()].height);
      for (const auto& [term, weight] : sum.terms) {
        raised |= rounds[term.node()].height <= height;
        rounds[term.node()].height = std::max(rounds[term.node()].height, height + 1);
      }
    }
  }
  return rounds;
}

// For each node, the bits of the next state's words that it goes on to.
struct ResultBits {
  ResultBits(const WordNetlist& netlist, const Cone& cone)
      : first(netlist.circuit.size()), of_users(first.size()) {
    for (const Signals& result : netlist.outputs.results) {
      if (result.size() < 64) continue;  // a number
      for (std::size_t bit = 0; bit < result.size(); ++bit)
        first[result[bit].node()] = static_cast<std::uint8_t>(bit);
    }
    std::for_each(cone.nodes.rbegin(), cone.nodes.rend(), [&](Node node) {
      if (!first[node]) return;
      for (const Signal fanin : netlist.circuit.fanins(node)) {
        of_users[fanin.node()] |= Word{1} << *first[node];
        if (!first[fanin.node()]) first[fanin.node()] = first[node];
      }
    });
  }

  std::vector<std::optional<std::uint8_t>> first;
  std::vector<Word> of_users;  // each one's first
};

// A few gates with many fanins in each word, such as "some move is legal", are best tested one by one.
bool is_better_tested(const ShapeClass& kind) {
  const std::vector<GateShape::Fanin>& fanins = kind.shape->fanins;
  std::size_t words = 1;
  for (std::size_t index = 1; index < fanins.size(); ++index)
    words += fanins[index].word != fanins[index - 1].word ? 1 : 0;
  return kind.bundle.gates.size() * (6 * words + 12) < 5 * fanins.size();
}

// Puts the gate in the first of the bundles that has room at that bit, or else at any.
void add_to_one_of(std::vector<Bundle>& bundles, std::optional<std::uint8_t> bit, Node gate) {
  auto found = std::ranges::find_if(bundles, [&](const Bundle& bundle) {
    return bit ? (bundle.bits >> *bit) % 2 == 0 : bundle.gates.size() < 64;
  });
  if (found == bundles.end()) found = bundles.emplace(found);
  found->add(bit ? *bit : static_cast<unsigned>(std::countr_one(found->bits)), gate);
}

class GateFolder {
 public:
  GateFolder(const WordNetlist& netlist, const WordInputs& inputs, WorkMeter& meter)
      : netlist_(netlist),
        circuit_(netlist.circuit),
        cone_(circuit_, netlist.roots()),
        meter_(meter),
        writer_(circuit_, cone_, inputs, meter),
        result_bits_(netlist, cone_),
        users_(circuit_.size()),
        awaited_(circuit_.size()),
        class_of_(circuit_.size()) {
    meter.spend(2 * cone_.nodes.size() + 2 * cone_.operations);
    for (const Node node : cone_.nodes) {
      if (writer_.is_known(node)) spread_if_wanted_everywhere(node);
      if (!is_logic(node) || writer_.is_known(node)) continue;
      for (const Signal fanin : circuit_.fanins(node)) {
        if (writer_.is_known(fanin.node())) continue;
        users_[fanin.node()].push_back(node);
        ++awaited_[node];
      }
      if (awaited_[node] == 0) ready_.push_back(node);
    }
    for (const WeightedSum& sum : netlist.sums) {
      for (const Signal bit : sum.bits) sum_of_[bit.node()] = &sum;
    }
  }

  WordProgram run() {
    const std::vector<DueRound> rounds = due_rounds(netlist_, cone_);
    std::vector<Node> nodes = cone_.nodes;
    std::ranges::stable_sort(nodes, [&](Node a, Node b) { return rounds[a].comes_before(rounds[b]); });
    for (auto first = nodes.begin(); first != nodes.end();) {
      const DueRound round = rounds[*first];
      const auto last = std::find_if(first, nodes.end(), [&](Node node) {
        return rounds[node].height != round.height || rounds[node].in_loop != round.in_loop;
      });
      if (round.in_loop) {
        write_loops({first, last}, rounds);
      } else {
        write_round({first, last});
      }
      first = last;
    }
    return writer_.finish(netlist_.outputs);
  }

 private:
  using Classes = std::map<GateShape, std::vector<Bundle>>;

  [[nodiscard]] bool is_logic(Node node) const {
    return circuit_.gate(node) == Gate::conjunction || circuit_.gate(node) == Gate::parity;
  }

  // Such as "this group is merged", which each cell asks. In every bit, it gives all those gates one shape.
  void spread_if_wanted_everywhere(Node node) {
    constexpr int least_bits = 16;
    if (std::popcount(result_bits_.of_users[node]) >= least_bits && cone_.loop_of[node] == Cone::no_loop)
      writer_.make_uniform(node);
  }

  // For a gate that could take any. The many fanins of one gate had better share a word.
  [[nodiscard]] std::optional<std::uint8_t> bit_to_take(Node gate) const {
    constexpr std::size_t most_fanins = 4;
    const auto is_wide = [&](Node user) { return circuit_.fanins(user).size() > most_fanins; };
    return std::ranges::any_of(users_[gate], is_wide) ? std::nullopt : result_bits_.first[gate];
  }

  void note_written(Node node) {
    spread_if_wanted_everywhere(node);
    for (const Node user : users_[node]) {
      if (--awaited_[user] == 0) ready_.push_back(user);
    }
  }

  void note_written(const Bundle& bundle) {
    for (const auto& [bit, gate] : bundle.gates) note_written(gate);
  }

  void classify_ready_gates() {
    std::ranges::sort(ready_);
    for (const Node gate : std::exchange(ready_, {})) {
      auto [shape, bit] = writer_.shape_of(gate);
      class_of_[gate] = classes_.try_emplace(std::move(shape)).first;
      meter_.spend(4 + class_of_[gate]->second.size() / 16);
      add_to_one_of(class_of_[gate]->second, bit ? bit : bit_to_take(gate), gate);
    }
  }

  // The gates that are due, and with them all that are ready and have the same shapes.
  void write_round(std::span<const Node> due) {
    classify_ready_gates();
    std::vector<ShapeClass> classes;
    for (const Node node : due) {
      if (writer_.is_known(node) || node == never.node()) continue;
      if (circuit_.gate(node) == Gate::input) {
        write_sum(*sum_of_.at(node));
      } else {
        for (Bundle& bundle : std::exchange(class_of_[node]->second, {}))
          classes.push_back({&class_of_[node]->first, std::move(bundle)});
      }
    }
    const auto tested = std::ranges::stable_partition(classes, std::not_fn(is_better_tested));
    for (const ShapeClass& kind : tested) {
      for (const auto& [bit, gate] : kind.bundle.gates) writer_.write_alone(gate);
      note_written(kind.bundle);
    }
    classes.erase(tested.begin(), tested.end());
    for (const Bundle& bundle : join_classes(std::move(classes), meter_)) {
      writer_.write(bundle);
      note_written(bundle);
    }
  }

  void write_sum(const WeightedSum& sum) {
    writer_.write(sum);
    for (const Signal bit : sum.bits) note_written(bit.node());
  }

  // Where the nearest of what it reads from outside its loop lies, such as the stone on its own cell.
  std::optional<std::pair<std::uint32_t, std::uint8_t>> anchor_of(Node recall) {
    constexpr std::size_t most_gates = 32;
    std::vector<Node> nearest = {recall};
    for (std::size_t next = 0; next < std::min(nearest.size(), most_gates); ++next) {
      meter_.spend(circuit_.fanins(nearest[next]).size());
      for (const Signal fanin : circuit_.fanins(nearest[next])) {
        if (const auto bit = writer_.bit_of(fanin.node())) return bit;
        if (is_logic(fanin.node()) && !writer_.is_known(fanin.node())) nearest.push_back(fanin.node());
      }
    }
    return std::nullopt;
  }

  void write_loops(std::span<const Node> nodes, std::span<const DueRound> rounds) {
    std::map<std::optional<std::uint32_t>, std::vector<Bundle>> by_anchor;
    std::vector<Node> gates;
    for (const Node node : nodes) {
      if (is_logic(node)) {
        gates.push_back(node);
      } else if (const auto anchor = anchor_of(node)) {
        add_to_one_of(by_anchor[anchor->first], anchor->second, node);
      } else {
        add_to_one_of(by_anchor[std::nullopt], std::nullopt, node);
      }
    }
    std::vector<Bundle> recalls;
    for (const auto& [word, bundles] : by_anchor)
      recalls.insert(recalls.end(), bundles.begin(), bundles.end());
    writer_.begin_loop(recalls);
    for (const Bundle& bundle : recalls) note_written(bundle);
    for (auto first = gates.begin(); first != gates.end();) {
      const auto last =
          std::find_if(first, gates.end(), [&](Node gate) { return rounds[gate] != rounds[*first]; });
      write_round({first, last});
      first = last;
    }
    writer_.end_loop(recalls);
  }

  const WordNetlist& netlist_;
  const Circuit& circuit_;
  Cone cone_;
  WorkMeter& meter_;
  WordWriter writer_;
  ResultBits result_bits_;
  std::map<Node, const WeightedSum*> sum_of_;
  std::vector<std::vector<Node>> users_;
  std::vector<std::uint32_t> awaited_;  // of each gate's fanins
  std::vector<Node> ready_;             // and in no class yet
  Classes classes_;
  std::vector<Classes::iterator> class_of_;
};

}  // namespace

WordProgram fold_into_words(const WordNetlist& netlist, const WordInputs& inputs, WorkMeter& meter) {
  return GateFolder(netlist, inputs, meter).run();
}

}  // namespace ludex::circuit
