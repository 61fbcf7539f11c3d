#pragma once

#include <map>

#include "interpreter/circuit/words/bundles.h"
#include "interpreter/circuit/words/move_columns.h"

namespace ludex::circuit {

// Writes a WordProgram, and knows which bit of which word holds each node. A gate's fanins must be written
// before it is.
class WordWriter {
 public:
  WordWriter(const Circuit& circuit, const Cone& cone, const WordInputs& inputs, WorkMeter& meter);

  [[nodiscard]] bool is_known(Node node) const {
    return homes_[node].word != nowhere || columns_.role_of(node);
  }
  // With the bit of its first fanin, unless all of them float.
  [[nodiscard]] std::pair<GateShape, std::optional<std::uint8_t>> shape_of(Node gate) const;
  // The word and bit of a known node, unless it floats.
  [[nodiscard]] std::optional<std::pair<std::uint32_t, std::uint8_t>> bit_of(Node node) const;

  void write(const Bundle& bundle);
  // A word to itself, with its value in every bit.
  void write_alone(Node gate);
  void write(const WeightedSum& sum);
  // From now on a known node is read from a word with its value in every bit.
  void make_uniform(Node node);
  void begin_loop(const std::vector<Bundle>& recalls);
  void end_loop(const std::vector<Bundle>& recalls);

  WordProgram finish(const WordOutputs& outputs);

 private:
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};
  using Kind = WordOperation::Kind;
  using Wires = std::vector<std::pair<std::uint8_t, Signal>>;  // each into a bit of one word

  struct Home {
    std::uint32_t word = nowhere;
    std::uint8_t bit = 0;
  };
  struct KnownWord {
    WordPlace place;
    bool is_uniform = false;
  };

  std::uint32_t number_of(WordPlace place);
  std::uint32_t add(WordOperation operation, bool is_uniform);
  Home home_of(Node node);
  std::uint32_t spread(Node node);
  [[nodiscard]] Wires wires_into(const Bundle& bundle) const;
  std::vector<WordOperand> operands_for(const Wires& wires, Kind kind);
  void write_result(const Signals& bits, std::uint32_t index);
  ScatteredList scatter(const Signals& list);

  const Circuit& circuit_;
  MoveColumns columns_;
  WordProgram program_;
  std::vector<Home> homes_;  // for each node
  std::vector<KnownWord> words_;
  std::map<std::tuple<WordPlace::Area, std::uint32_t, std::uint32_t>, std::uint32_t> given_words_;
  std::map<Node, std::uint32_t> spread_;
};

}  // namespace ludex::circuit
