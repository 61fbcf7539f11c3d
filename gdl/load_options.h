#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace ludex::gdl {

enum class Notation : std::uint8_t {
  automatic,  // KIF or infix, by how the text starts
  kif,
  infix,
  // KIF in which names such as $add and $count spell what the rule program has beyond GDL.
  core,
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
};

}  // namespace ludex::gdl
