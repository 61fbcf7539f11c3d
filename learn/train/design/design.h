#pragma once

#include "learn/train/design/game_sample.h"
#include "search/net/inputs/encoding.h"

namespace ludex::train {

inline constexpr std::size_t most_file_bytes = 2'000'000;

// What a network of this width should read and give, so that its file stays within that size.
std::shared_ptr<const net::Encoding> design_encoding(StateMachine& machine, const GameSample& sample,
                                                     std::size_t width);

net::Network untrained_network(const GameTraits& game, const net::Interface& interface, std::size_t width,
                               std::uint64_t seed);

// Takes over all that the earlier network knows, by the names of the features. That must not be the wider.
// Returns how many features the two have in common.
std::size_t inherit(net::Weights& weights, const net::Interface& interface, const net::Network& earlier);

}  // namespace ludex::train
