#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ludex::net {

// A file in the safetensors format: a header in JSON, and then the bytes of the tensors.
struct Safetensors {
  struct Item {
    std::string type;  // F32, F16 or U8
    std::vector<std::size_t> shape;
    std::string bytes;
  };

  // Throws InputError, whose message is the cause alone.
  static Safetensors parse(std::string_view file);
  [[nodiscard]] std::string serialise() const;

  std::map<std::string, std::string> metadata;
  std::map<std::string, Item> items;
};

}  // namespace ludex::net
