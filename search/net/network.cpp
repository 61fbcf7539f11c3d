#include "search/net/network.h"

#include <algorithm>

#include "base/assert.h"

namespace ludex::net {

Weights::Weights(const Interface& interface, std::size_t first_width)
    : input(interface.inputs.names.size(), first_width),
      input_bias(1, first_width),
      hidden(interface.heads() * first_width, second_width),
      hidden_bias(interface.heads(), second_width),
      value(interface.heads() * interface.players, second_width),
      value_bias(interface.heads(), interface.players),
      policy(interface.moves.names.size(), first_width) {}

std::size_t Weights::size() const {
  std::size_t size = 0;
  for (const auto tensor : tensors) size += (this->*tensor).values.size();
  return size;
}

std::vector<float> Weights::flat() const {
  std::vector<float> all;
  for (const auto tensor : tensors)
    all.insert(all.end(), (this->*tensor).values.begin(), (this->*tensor).values.end());
  return all;
}

void Weights::assign(std::span<const float> flat) {
  LUDEX_ASSERT(flat.size() == size());
  for (const auto tensor : tensors) {
    Floats& values = (this->*tensor).values;
    std::ranges::copy(flat.first(values.size()), values.begin());
    flat = flat.subspan(values.size());
  }
}

void Weights::confine_secret(std::size_t input_row) {
  for (std::size_t unit = 0; unit < width(); unit += 2) input.row(input_row)[unit] = 0;
}

void Weights::confine_policy(std::size_t policy_row) {
  for (std::size_t unit = 1; unit < width(); unit += 2) policy.row(policy_row)[unit] = 0;
}

Activations::Activations(const Weights& weights)
    : first(weights.width()),
      second(Weights::second_width),
      outputs(weights.value_bias.width),
      active_(weights.width()) {
  for (std::uint32_t player = 0; player < outputs.size(); ++player) players_.push_back({player});
}

void Activations::run_head(const Kernels& kernels, const Weights& weights, std::size_t head) {
  kernels.sum_rows(weights.hidden.row(head * first.size()), Weights::second_width, active(),
                   weights.hidden_bias.row(head), second.data());
  for (std::size_t unit = 0; unit < Weights::second_width; ++unit)
    second[unit] = std::max(second[unit], 0.0F);
  kernels.dot_rows(weights.value.row(head * outputs.size()), Weights::second_width, players_, second.data(),
                   outputs.data());
  for (std::size_t player = 0; player < outputs.size(); ++player)
    outputs[player] += weights.value_bias.row(head)[player];
}

}  // namespace ludex::net
