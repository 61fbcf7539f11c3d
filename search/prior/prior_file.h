#pragma once

#include <filesystem>

#include "search/prior/prior.h"

namespace ludex::prior {

// What users may ask for: "mixture" or "covariance".
const std::vector<std::string>& model_names();

// Without a `model`, it is a mixture if the file has one. Throws InputError, with the line and the cause, if
// the file is damaged, is of a later version, is for another game, or lacks that model.
Prior read_prior(const std::filesystem::path& path, const GameTraits& game, const std::string& model = "");

// Throws InputError.
void save_prior(const Prior& prior, const GameTraits& game, const std::filesystem::path& path);

}  // namespace ludex::prior
