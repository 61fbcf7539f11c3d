#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "gdl/load_options.h"
#include "gdl/source.h"

namespace ludex {

// The folder of the bundled games, which holds the standard library too.
class Rulesets {
 public:
  explicit Rulesets(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // The files, by the names of their games.
  [[nodiscard]] std::map<std::string, std::filesystem::path> all() const;
  // `game` is a path, or the name of a bundled game. Throws InputError if it is neither.
  // A relative path starts at `start`.
  [[nodiscard]] gdl::Source read(const std::string& game, const std::filesystem::path& start = {}) const;
  // With the standard library, and leave to include files.
  [[nodiscard]] gdl::LoadOptions load_options(std::map<std::string, std::string> parameters) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ludex
