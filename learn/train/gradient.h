#pragma once

#include "learn/train/example.h"
#include "search/net/inputs/encoder.h"

namespace ludex::train {

// The gradient of a network's loss, by back-propagation. The loss is the cross-entropy of each player's value
// and of the policy, or with secrets the policy's reverse divergence. Its inputs and its first layer are
// sparse, so it goes an example at a time.
class Gradient {
 public:
  // The game and the encoding must outlive it.
  Gradient(const Game& game, const net::Encoding& encoding, const net::Weights& shape);

  // Adds these examples' gradient to `slopes`, and returns their loss.
  double add(const net::Weights& weights, std::span<const Example* const> examples, float policy_weight);

  net::Weights slopes;
  // The rows of `input` and of `policy` that the latest call added to, each with its feature's sum over that.
  std::vector<net::ScaledRow> touched_inputs, touched_moves;

 private:
  // Folds just the rows that a batch needs, and gives their slopes back to their features.
  class Folding {
   public:
    Folding(const net::RowTable& table, const net::Tensor& features);
    void prepare(net::ScaledRows needed, const net::Tensor& features);
    void unfold(net::Tensor& of_features, std::vector<net::ScaledRow>& touched);

    net::Tensor rows, slopes;

   private:
    const net::RowTable& table_;
    std::vector<std::uint8_t> is_ready_, is_touched_;
    std::vector<std::uint32_t> ready_;
    std::vector<float> row_sums_, feature_sums_;
  };

  double add_values(const net::Weights& weights, const Example& example, std::size_t state,
                    std::size_t viewer);
  double add_policy(const net::Weights& weights, const Example& example, std::size_t state, float weight);

  const net::Kernels& kernels_ = net::fastest_kernels();
  const net::Encoding& encoding_;
  net::Encoder encoder_;
  net::Activations activations_;
  Folding inputs_, moves_;

  std::vector<const State*> states_;
  std::vector<net::ScaledRow> input_rows_, rows_;
  net::PolicyRows policy_rows_{encoding_.moves().size()};
  std::vector<float> dots_, logits_, odds_;
  net::Floats first_slopes_, second_slopes_, policy_slopes_;
};

}  // namespace ludex::train
