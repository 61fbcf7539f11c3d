#pragma once

#include <array>
#include <string>
#include <vector>

#include "search/net/kernels.h"

// A network for a value and a policy, in the shape of an NNUE (Nasu, 2018): the rows of a state's features
// are added up into a wide first layer. The policy reads that, and the values come through a narrow second.
namespace ludex::net {

struct FeatureList {
  std::vector<std::string> names;  // see inputs/features.h
  // What each counts for, so that a large number or a common pattern does not swamp the rest.
  std::vector<float> units;
};

// A symmetry by which the states in which some facts hold are turned before a network reads them, so that it
// learns the game from one side only.
struct Orientation {
  std::size_t viewer = 0;  // whose states it is for
  std::vector<std::string> facts;
  // Each fact, (role R) or (does R M) that changes is followed by its image.
  std::vector<std::string> renaming;
};

// What a network reads and gives. All is named by its text, so that it outlives any numbering.
struct Interface {
  std::size_t players = 0;
  // Moving every player on by a seat changes no rule. Then a viewer sees its own name as ?me, and all share a
  // head. Otherwise the facts are read as they are, and each viewer has a head of its own.
  bool seats_are_alike = false;
  // For each player, the facts of which any says that it is next to choose; or none. That player views the
  // state.
  std::vector<std::string> turn_facts;
  // The derived relations that are read beside the facts, as "name/arity".
  std::vector<std::string> relations;
  FeatureList inputs;
  FeatureList moves;
  std::vector<Orientation> orientations;
  // With hidden information the values read the whole state, and the policy only what its viewer knows. So
  // viewers never share a feature that names them, and each input is secret or not.
  bool has_secrets = false;
  std::vector<std::uint8_t> secret_inputs = {};
  // In a connection game, the sentences of the board whose chains are read; see chains/board.h.
  std::vector<std::string> board = {};

  [[nodiscard]] std::size_t heads() const { return seats_are_alike ? 1 : players; }
  [[nodiscard]] std::size_t head_of(std::size_t viewer) const { return seats_are_alike ? 0 : viewer; }
  // Which of the ways of naming features is a viewer's. If the seats are alike, it is how many seats back
  // every player's name moves.
  [[nodiscard]] std::size_t shift_of(std::size_t viewer) const { return shifts() > 1 ? viewer : 0; }
  [[nodiscard]] std::size_t shifts() const { return seats_are_alike || has_secrets ? players : 1; }
};

struct Tensor {
  Tensor() = default;
  Tensor(std::size_t row_count, std::size_t columns)
      : rows(row_count), width(columns), values((rows * width + row_block - 1) / row_block * row_block) {}

  [[nodiscard]] float* row(std::size_t index) { return values.data() + index * width; }
  [[nodiscard]] const float* row(std::size_t index) const { return values.data() + index * width; }

  std::size_t rows = 0;
  std::size_t width = 0;
  Floats values;  // padded to whole blocks
};

struct Weights {
  static constexpr std::size_t second_width = 32;
  static constexpr std::size_t widest = 1024;

  Weights() = default;
  // All zero.
  Weights(const Interface& interface, std::size_t first_width);

  [[nodiscard]] std::size_t width() const { return input.width; }
  // All the tensors' values, end to end.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<float> flat() const;
  void assign(std::span<const float> flat);
  // Secrets reach only the odd units of the first layer, and the policy reads only the even ones. These zero
  // the weights of a row that would break that.
  void confine_secret(std::size_t input_row);
  void confine_policy(std::size_t policy_row);

  Tensor input;        // a row for each feature
  Tensor input_bias;   // one row
  Tensor hidden;       // for each head, a row for each unit of the first layer
  Tensor hidden_bias;  // a row for each head
  Tensor value;        // for each head, a row for each player, from the viewer on
  Tensor value_bias;   // a row for each head
  Tensor policy;       // a row for each feature of moves

  static constexpr std::array tensors = {&Weights::input,       &Weights::input_bias, &Weights::hidden,
                                         &Weights::hidden_bias, &Weights::value,      &Weights::value_bias,
                                         &Weights::policy};
};

// How a network came to be.
struct Provenance {
  std::string game;               // the name of the rule file, for messages
  std::uint64_t fingerprint = 0;  // with the advice, which may be among the inputs
  std::uint64_t games = 0;
  // The usual gap between a good move and a fair one, where values run from -1 to 1.
  float temperature = 0.05F;
  // In a checkpoint, the share of its run that is done.
  double progress = 1;
  // The search with which `auto` did best; see search/auto/network_search.h. Empty if it did best without.
  std::string search;
};

struct Network {
  Interface interface;
  Weights weights;
  Provenance provenance;
};

// One state's way through the layers.
class Activations {
 public:
  explicit Activations(const Weights& weights);

  // Once `first` has its sums.
  void rectify(const Kernels& kernels) {
    active_count_ = kernels.rectify(first.data(), first.size(), active_.data());
  }
  // After that.
  void run_head(const Kernels& kernels, const Weights& weights, std::size_t head);

  [[nodiscard]] ScaledRows active() const { return {active_.data(), active_count_}; }

  Floats first;
  Floats second;
  // For each player from the viewer on. Its value is the tanh of this.
  std::vector<float> outputs;

 private:
  std::vector<ScaledRow> active_;
  std::size_t active_count_ = 0;
  std::vector<ScaledRow> players_;
};

}  // namespace ludex::net
