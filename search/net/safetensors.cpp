#include "search/net/safetensors.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/errors.h"

namespace ludex::net {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t length_bytes = sizeof(std::uint64_t);
constexpr std::string_view metadata_key = "__metadata__";

Safetensors::Item item_of(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  if (begin > end || end > data.size())
    throw InputError(fmt::format("it is cut short within the tensor '{}'", name));
  return {entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<std::size_t>>(),
          std::string(data.substr(begin, end - begin))};
}

}  // namespace

Safetensors Safetensors::parse(std::string_view file) {
  if (file.empty()) throw InputError("it is empty");
  if (file.size() <= length_bytes || file[length_bytes] != '{')
    throw InputError("it is not a safetensors file");
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), length_bytes);
  file.remove_prefix(length_bytes);
  if (length > file.size()) throw InputError("it is cut short within its header");
  try {
    const nlohmann::json header = nlohmann::json::parse(file.substr(0, length));
    Safetensors parsed;
    for (const auto& [name, entry] : header.items()) {
      if (name == metadata_key) {
        entry.get_to(parsed.metadata);
      } else {
        parsed.items[name] = item_of(name, entry, file.substr(length));
      }
    }
    return parsed;
  } catch (const nlohmann::json::exception&) {
    throw InputError("its header is damaged");
  }
}

std::string Safetensors::serialise() const {
  nlohmann::json header = {{metadata_key, metadata}};
  std::string data;
  // The widest numbers come first, so that all are aligned.
  for (const std::string_view type : {"F32", "F16", "U8"}) {
    for (const auto& [name, item] : items) {
      if (item.type != type) continue;
      header[name] = {{"dtype", item.type},
                      {"shape", item.shape},
                      {"data_offsets", {data.size(), data.size() + item.bytes.size()}}};
      data += item.bytes;
    }
  }
  std::string text = header.dump();
  text.resize((text.size() + length_bytes - 1) / length_bytes * length_bytes, ' ');
  const auto length = std::bit_cast<std::array<char, length_bytes>>(std::uint64_t{text.size()});
  return std::string(length.begin(), length.end()) + text + data;
}

}  // namespace ludex::net
