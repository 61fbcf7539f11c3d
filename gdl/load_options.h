#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "gdl/source.h"

namespace ludex::gdl {

enum class Notation : std::uint8_t {
  automatic,  // KIF or infix, by how the text starts
  kif,
  infix,
  // KIF in which names such as $add and $count spell what the rule program has beyond GDL.
  core,
};

// What the role named random means in standard GDL.
enum class RandomRole : std::uint8_t {
  hidden,  // chance, as in GDL-II: a role sees only what `sees` shows it, which may be nothing
  open,    // chance, and every role is told every move, whatever `sees` says
  player,  // an ordinary role, as in plain GDL
};

struct LoadOptions {
  Notation notation = Notation::automatic;
  std::map<std::string, std::string> parameters;
  std::filesystem::path library;  // the folder of the standard library
  bool may_include_files = false;
  // If set, it is shown each such file before that is read, and throws InputError to refuse it.
  std::function<void(const std::filesystem::path&)> vet_include = {};
  // Those of a saved match, by names in lower case. They give way to `parameters`, and the rules may lack
  // some.
  std::map<std::string, std::string> recorded_parameters = {};
  // Users choose by the parameter `random`, which overrides this.
  RandomRole random_role = RandomRole::hidden;
  // Reads an included file, which an editor may hold unsaved. Throws InputError.
  std::function<Source(const std::filesystem::path&)> read_include = [](const std::filesystem::path& path) {
    return Source::read(path);
  };
};

}  // namespace ludex::gdl
