#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>

// Values as bytes, between processes of one build. A struct takes part by having
// `void serialize(auto& archive)`, which calls `archive` with its members.
namespace ludex::process {

template <class Value>
std::string pack(const Value& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <class Value>
Value unpack(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Value value{};
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace ludex::process
