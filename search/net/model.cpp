#include "search/net/model.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "search/net/network_file.h"
#include "search/per_game.h"

namespace ludex::net {
namespace {

FixedPoints in_fixed_point(const Tensor& tensor) {
  FixedPoints fixed(tensor.values.size());
  for (std::size_t index = 0; index < fixed.size(); ++index) {
    const float scaled = std::clamp(tensor.values[index] * fixed_one, -32'000.0F, 32'000.0F);
    fixed[index] = static_cast<std::int16_t>(scaled + std::copysign(0.5F, scaled));
  }
  return fixed;
}

}  // namespace

Model::Model(std::shared_ptr<const Encoding> fitted, const Weights& trained, Provenance made)
    : encoding(std::move(fitted)), provenance(std::move(made)) {
  for (const auto tensor : Weights::tensors) {
    weights.*tensor = tensor == &Weights::input    ? encoding->inputs().fold(trained.input)
                      : tensor == &Weights::policy ? encoding->moves().fold(trained.policy)
                                                   : trained.*tensor;
  }
  if (!encoding->inputs().is_listed()) return;
  fixed_input = in_fixed_point(std::exchange(weights.input, Tensor(0, trained.width())));
  fixed_bias = in_fixed_point(weights.input_bias);
}

std::shared_ptr<const Network> network_for(const GameTraits& game, const std::filesystem::path& path) {
  std::shared_ptr<const Network> network = read_network(path);
  if (network->provenance.fingerprint != game.fingerprint) {
    throw InputError(fmt::format(
        "{0} was trained on other rules, parameters or advice, those of {1}. If they differ only a "
        "little, `ludex train --from {0}` starts from it",
        path.string(), network->provenance.game));
  }
  return network;
}

std::shared_ptr<const Model> model_for(const Game& game, const std::filesystem::path& path) {
  // It holds what its key has the addresses of, so that no others can have them.
  struct Fitted {
    std::shared_ptr<const Network> network;
    std::shared_ptr<const Vocabulary> vocabulary;
    std::shared_ptr<const Model> model;
  };
  static PerGame<Fitted> known;
  const std::shared_ptr<const Network> network = network_for(game.traits(), path);
  const std::shared_ptr<const Vocabulary>& vocabulary = game.traits().vocabulary;
  const auto fit = [&] {
    const auto encoding = std::make_shared<const Encoding>(game, network->interface);
    return Fitted{network, vocabulary,
                  std::make_shared<const Model>(encoding, network->weights, network->provenance)};
  };
  return known.get(game, fmt::format("{} {}", fmt::ptr(network.get()), fmt::ptr(vocabulary.get())), fit)
      .model;
}

}  // namespace ludex::net
