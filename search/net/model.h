#pragma once

#include <filesystem>
#include <memory>

#include "search/net/inputs/encoding.h"

namespace ludex::net {

// A network, made ready to play one compiled game. Threads may share it.
struct Model {
  Model(std::shared_ptr<const Encoding> fitted, const Weights& trained, Provenance made);

  std::shared_ptr<const Encoding> encoding;
  Provenance provenance;
  // `input` and `policy` have the encoding's rows. If the inputs are listed, these two stand for theirs.
  Weights weights;
  FixedPoints fixed_input, fixed_bias;
};

// These throw InputError if the file cannot be read, is damaged or is for other rules.
std::shared_ptr<const Network> network_for(const GameTraits& game, const std::filesystem::path& path);
std::shared_ptr<const Model> model_for(const Game& game, const std::filesystem::path& path);

}  // namespace ludex::net
