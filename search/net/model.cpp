#include "search/net/model.h"

#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "search/net/network_file.h"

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
  // Agents are made anew for each match, so a model is kept for as long as its network and its rules are.
  struct Fitted {
    std::weak_ptr<const Network> network;
    std::weak_ptr<const gdl::Program> program;
    std::shared_ptr<const Vocabulary> vocabulary;
    std::string instruction_set;
    std::shared_ptr<const Model> model;
  };
  static std::mutex fitting;
  static std::vector<Fitted> known;
  const GameTraits& traits = game.traits();
  const std::shared_ptr<const Network> network = network_for(traits, path);
  const std::scoped_lock lock(fitting);
  std::erase_if(known, [](const Fitted& old) { return old.network.expired() || old.program.expired(); });
  for (const Fitted& old : known) {
    if (old.network.lock() == network && old.program.lock() == traits.program &&
        old.vocabulary == traits.vocabulary && old.instruction_set == game.instruction_set())
      return old.model;
  }
  const auto encoding = std::make_shared<const Encoding>(game, network->interface);
  known.push_back({network, traits.program, traits.vocabulary, std::string(game.instruction_set()),
                   std::make_shared<const Model>(encoding, network->weights, network->provenance)});
  return known.back().model;
}

}  // namespace ludex::net
