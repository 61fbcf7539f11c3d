#pragma once

#include "learn/train/design/design.h"
#include "learn/train/trainer.h"
#include "tests/support/agents.h"

namespace ludex::test {

// A network with random weights throughout, and what it was designed from.
struct Untrained {
  explicit Untrained(const Player& player, std::size_t width = 128)
      : game(*player.game),
        sample(*player.machine),
        encoding(train::design_encoding(*player.machine, sample, width)),
        network(train::untrained_network(game.traits(), encoding->interface(), width, 1)) {}

  // Its values and its policy start at nothing, which would hide any fault.
  void add_noise() {
    Random random(2);
    for (const auto tensor : net::Weights::tensors) {
      for (float& weight : (network.weights.*tensor).values)
        weight += static_cast<float>(0.2 * random.fraction() - 0.1);
    }
  }

  [[nodiscard]] std::shared_ptr<const net::Model> model() const {
    return std::make_shared<const net::Model>(encoding, network.weights, network.provenance);
  }

  [[nodiscard]] net::Network trained(std::uint64_t games) const {
    train::Trainer trainer(game, sample, encoding, network, train::Recipe(), {1, 1, games});
    while (trainer.games() < games)
      trainer.run_round(static_cast<double>(trainer.games()) / static_cast<double>(games), {});
    return trainer.network();
  }

  [[nodiscard]] std::shared_ptr<const net::Model> after(std::uint64_t games) const {
    const net::Network learned = trained(games);
    return std::make_shared<const net::Model>(encoding, learned.weights, learned.provenance);
  }

  const Game& game;
  train::GameSample sample;
  std::shared_ptr<const net::Encoding> encoding;
  net::Network network;
};

}  // namespace ludex::test
