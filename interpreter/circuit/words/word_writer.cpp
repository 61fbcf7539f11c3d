#include "interpreter/circuit/words/word_writer.h"

#include "base/assert.h"

namespace ludex::circuit {
namespace {

constexpr Word every_bit = ~Word{0};

Word only_bit(unsigned bit) { return Word{1} << bit; }

// A count for each distinct weight, or for each binary digit of the weights, whichever are fewer.
std::map<std::uint64_t, Word> masks_by_weight(const std::map<std::uint8_t, std::uint64_t>& weights) {
  std::map<std::uint64_t, Word> by_weight;
  std::map<std::uint64_t, Word> by_digit;
  for (const auto& [bit, weight] : weights) {
    by_weight[weight] |= only_bit(bit);
    for (std::uint64_t rest = weight; rest != 0; rest &= rest - 1) by_digit[rest & -rest] |= only_bit(bit);
  }
  return by_digit.size() < by_weight.size() ? by_digit : by_weight;
}

}  // namespace

WordWriter::WordWriter(const Circuit& circuit, const Cone& cone, const WordInputs& inputs, WorkMeter& meter)
    : circuit_(circuit), columns_(circuit, cone, inputs, meter), homes_(circuit.size()) {
  for (const Node node : cone.nodes) {
    if (circuit.gate(node) != Gate::input || circuit.slot(node) >= inputs.fluent_bits.size()) continue;
    const std::uint32_t bit = inputs.fluent_bits[circuit.slot(node)];
    homes_[node] = {number_of({WordPlace::Area::state, bit / 64}), static_cast<std::uint8_t>(bit % 64)};
  }
}

std::uint32_t WordWriter::number_of(WordPlace place) {
  const auto [entry, is_new] = given_words_.try_emplace({place.area, place.role, place.index},
                                                        static_cast<std::uint32_t>(words_.size()));
  if (is_new) words_.push_back({place});
  return entry->second;
}

std::uint32_t WordWriter::add(WordOperation operation, bool is_uniform) {
  operation.target = {WordPlace::Area::frame, program_.frame_words++};
  words_.push_back({operation.target, is_uniform});
  program_.operations.push_back(std::move(operation));
  return static_cast<std::uint32_t>(words_.size() - 1);
}

WordWriter::Home WordWriter::home_of(Node node) {
  if (homes_[node].word != nowhere) return homes_[node];
  if (node == never.node()) return homes_[node] = {add({.kept = 0}, true)};
  LUDEX_ASSERT(is_known(node));
  const auto [place, bit] = columns_.add(node);
  return homes_[node] = {number_of(place), bit};
}

std::optional<std::pair<std::uint32_t, std::uint8_t>> WordWriter::bit_of(Node node) const {
  const Home home = homes_[node];
  if (home.word == nowhere || columns_.role_of(node) || words_[home.word].is_uniform) return std::nullopt;
  return std::pair(home.word, home.bit);
}

std::pair<GateShape, std::optional<std::uint8_t>> WordWriter::shape_of(Node gate) const {
  GateShape shape{circuit_.gate(gate), {}};
  for (const Signal fanin : circuit_.fanins(gate)) {
    const Home home = homes_[fanin.node()];
    const std::optional<Role> role = columns_.role_of(fanin.node());
    shape.fanins.push_back(
        role ? GateShape::Fanin{true, nowhere - static_cast<std::uint32_t>(*role)}
             : GateShape::Fanin{words_[home.word].is_uniform, home.word, fanin.inverted(), home.bit});
  }
  std::sort(shape.fanins.begin(), shape.fanins.end());
  shape.fanins.erase(std::unique(shape.fanins.begin(), shape.fanins.end()), shape.fanins.end());
  if (shape.fanins.front().floats) return {shape, std::nullopt};
  const std::uint8_t first = shape.fanins.front().offset;
  for (GateShape::Fanin& fanin : shape.fanins) {
    if (!fanin.floats) fanin.offset = static_cast<std::uint8_t>((fanin.offset + 64 - first) % 64);
  }
  std::sort(shape.fanins.begin(), shape.fanins.end());
  return {shape, first};
}

// Returns a uniform word with the node's value.
std::uint32_t WordWriter::spread(Node node) {
  if (!spread_.contains(node)) {
    const Home home = home_of(node);
    spread_[node] =
        add({Kind::none_set, {}, {{words_[home.word].place, 0, every_bit, only_bit(home.bit)}}}, true);
  }
  return spread_[node];
}

void WordWriter::make_uniform(Node node) {
  if (bit_of(node)) homes_[node] = {spread(node), 0};
}

WordWriter::Wires WordWriter::wires_into(const Bundle& bundle) const {
  Wires wires;
  for (const auto& [bit, gate] : bundle.gates) {
    for (const Signal fanin : circuit_.fanins(gate)) wires.emplace_back(bit, fanin);
  }
  return wires;
}

std::vector<WordOperand> WordWriter::operands_for(const Wires& wires, Kind kind) {
  using Operand = std::tuple<bool, std::uint32_t, std::uint8_t>;  // inverted, word, rotation
  std::map<Operand, Wires> served;
  std::map<Role, MoveColumns::Column> columns;
  Word used = 0;
  for (const auto& [bit, signal] : wires) {
    used |= only_bit(bit);
    if (const std::optional<Role> role = columns_.role_of(signal.node())) {
      columns[*role].emplace_back(bit, signal);
      continue;
    }
    const Home home = home_of(signal.node());
    const int rotation = words_[home.word].is_uniform ? 0 : (bit + 64 - home.bit) % 64;
    served[{signal.inverted(), home.word, rotation}].emplace_back(bit, signal);
  }
  // A signal that would take several rotations of its own is spread over a word instead.
  constexpr std::size_t rotations_worth_a_spread = 3;
  std::map<Signal, std::size_t> lone_uses;
  for (const auto& [operand, own] : served) lone_uses[own.front().second] += own.size() == 1 ? 1 : 0;
  std::map<Operand, Word> masks;
  for (const auto& [operand, own] : served) {
    const Signal first = own.front().second;
    const bool spreads = own.size() == 1 && lone_uses[first] >= rotations_worth_a_spread;
    Word& mask = masks[spreads ? Operand{first.inverted(), spread(first.node()), 0} : operand];
    for (const auto& wire : own) mask |= only_bit(wire.first);
  }
  for (const auto& [role, column] : columns) {
    Word& mask = masks[{false, number_of(columns_.add(role, column)), 0}];
    for (const auto& wire : column) mask |= kind == Kind::parity ? only_bit(wire.first) : used;
  }
  std::vector<WordOperand> operands;
  for (const auto& [operand, mask] : masks) {
    const auto [inverted, word, rotation] = operand;
    operands.push_back(
        {words_[word].place, rotation, inverted ? every_bit : 0, mask == used ? every_bit : mask});
  }
  return operands;
}

void WordWriter::write(const Bundle& bundle) {
  const Node first = bundle.gates.front().second;
  const Kind kind = circuit_.gate(first) == Gate::parity ? Kind::parity : Kind::conjunction;
  const bool is_uniform =
      bundle.gates.size() == 1 && std::ranges::all_of(circuit_.fanins(first), [&](Signal fanin) {
        return !columns_.role_of(fanin.node()) && !bit_of(fanin.node());
      });
  if (bundle.gates.size() == 1 && kind == Kind::conjunction && !is_uniform) return write_alone(first);
  const std::uint32_t word = add({kind, {}, operands_for(wires_into(bundle), kind)}, is_uniform);
  for (const auto& [bit, gate] : bundle.gates) homes_[gate] = {word, is_uniform ? std::uint8_t{0} : bit};
}

void WordWriter::write_alone(Node gate) {
  std::map<std::uint32_t, WordOperand> by_word;
  for (const Signal fanin : circuit_.fanins(gate)) {
    const Home home = home_of(fanin.node());
    WordOperand& operand =
        by_word.try_emplace(home.word, WordOperand{words_[home.word].place, 0, 0, 0}).first->second;
    const Word bits = words_[home.word].is_uniform ? every_bit : only_bit(home.bit);
    operand.mask |= bits;
    if (!fanin.inverted()) operand.flip |= bits;
  }
  WordOperation test{Kind::none_set};
  for (const auto& [word, operand] : by_word) test.operands.push_back(operand);
  homes_[gate] = {add(std::move(test), true)};
}

void WordWriter::write(const WeightedSum& sum) {
  std::map<std::pair<std::uint32_t, bool>, std::map<std::uint8_t, std::uint64_t>> weights;
  for (const auto& [signal, weight] : sum.terms) {
    if (signal == never) continue;
    const Home home = home_of(signal.node());
    weights[{home.word, signal.inverted()}][home.bit] += weight;
  }
  WordOperation count{Kind::count};
  for (const auto& [source, of_bit] : weights) {
    for (const auto& [weight, mask] : masks_by_weight(of_bit))
      count.operands.push_back({words_[source.first].place, 0, source.second ? every_bit : 0, mask, weight});
  }
  const std::uint32_t word = add(std::move(count), false);
  for (std::size_t bit = 0; bit < sum.bits.size(); ++bit)
    homes_[sum.bits[bit].node()] = {word, static_cast<std::uint8_t>(bit)};
}

void WordWriter::begin_loop(const std::vector<Bundle>& recalls) {
  for (const Bundle& bundle : recalls) {
    const std::uint32_t word = add({.kept = 0}, false);
    for (const auto& [bit, recall] : bundle.gates) homes_[recall] = {word, bit};
  }
  program_.operations.push_back({Kind::loop_start});
}

void WordWriter::end_loop(const std::vector<Bundle>& recalls) {
  for (const Bundle& bundle : recalls) {
    const WordPlace place = words_[homes_[bundle.gates.front().second].word].place;
    WordOperation update{Kind::recall, place, operands_for(wires_into(bundle), Kind::recall), bundle.bits};
    program_.operations.push_back(std::move(update));
  }
  program_.operations.push_back({Kind::loop_end});
}

void WordWriter::write_result(const Signals& bits, std::uint32_t index) {
  Wires wires;
  Word kept = 0;
  for (std::size_t bit = 0; bit < bits.size(); ++bit) {
    if (bits[bit] != never) kept |= only_bit(static_cast<unsigned>(bit));
    if (!bits[bit].is_constant()) wires.emplace_back(bit, bits[bit]);
  }
  WordOperation result{
      Kind::conjunction, {WordPlace::Area::result, index}, operands_for(wires, Kind::conjunction), kept};
  // An operand that serves every wire has no mask, but must leave the bits that are always set.
  Word wired = 0;
  for (const auto& wire : wires) wired |= only_bit(wire.first);
  for (WordOperand& operand : result.operands) operand.mask &= wired == kept ? every_bit : wired;
  program_.operations.push_back(std::move(result));
}

ScatteredList WordWriter::scatter(const Signals& list) {
  // One node may stand at several places, and then its word is read once for each.
  std::map<Node, std::size_t> repeats;
  std::map<std::pair<std::size_t, std::uint32_t>, std::map<std::uint8_t, std::uint32_t>> places;
  for (std::uint32_t place = 0; place < list.size(); ++place) {
    if (list[place] == never) continue;
    const Home home = home_of(list[place].node());
    places[{repeats[list[place].node()]++, home.word}][home.bit] = place;
  }
  ScatteredList scattered;
  std::vector<std::uint32_t> order;
  for (const auto& [source, of_bit] : places) {
    WordPlace word = words_[source.second].place;
    if (word.area != WordPlace::Area::frame)
      word = words_[add({Kind::conjunction, {}, {{word}}}, false)].place;
    ScatteredList::Part part{word.index, static_cast<std::uint32_t>(scattered.places.size())};
    scattered.places.resize(part.first_place + of_bit.rbegin()->first + 1);
    for (const auto& [bit, place] : of_bit) {
      part.mask |= only_bit(bit);
      if (list[place].inverted()) part.flip |= only_bit(bit);
      scattered.places[part.first_place + bit] = place;
      order.push_back(place);
    }
    scattered.parts.push_back(part);
  }
  scattered.is_in_order = std::ranges::is_sorted(order);
  return scattered;
}

WordProgram WordWriter::finish(const WordOutputs& outputs) {
  for (std::uint32_t index = 0; index < outputs.results.size(); ++index)
    write_result(outputs.results[index], index);
  for (const Signals& list : outputs.lists) program_.lists.push_back(scatter(list));
  program_.rows = columns_.rows();
  return std::move(program_);
}

}  // namespace ludex::circuit
