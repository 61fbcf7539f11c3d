#include "search/net/network_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Core>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <ranges>
#include <sstream>

#include "base/digest.h"
#include "base/errors.h"
#include "base/limits.h"
#include "search/net/safetensors.h"

namespace ludex::net {
namespace {

constexpr std::string_view format_name = "ludex-network";
constexpr int format_version = 1;
// In the order of Weights::tensors.
constexpr std::array tensor_names = {"input.weight", "input.bias", "hidden.weight", "hidden.bias",
                                     "value.weight", "value.bias", "policy.weight"};

std::string orientation_name(std::size_t index) { return fmt::format("orientation.{}", index); }

std::string checksum_of(const Safetensors& file) {
  Digest digest;
  for (const auto& [key, value] : file.metadata) {
    if (key != "checksum") digest.add(key).add(value);
  }
  for (const auto& [name, item] : file.items) {
    digest.add(name).add(item.type).add(item.bytes);
    for (const std::size_t size : item.shape) digest.add(size);
  }
  return in_hex(digest.value());
}

// Names may be in any encoding, which JSON could not hold.
Safetensors::Item item_of_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return {"U8", {text.size()}, text};
}

template <class Stored>
Safetensors::Item item_of_numbers(std::string type, std::vector<std::size_t> shape,
                                  std::span<const float> numbers) {
  std::string bytes(numbers.size() * sizeof(Stored), '\0');
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const Stored number(numbers[index]);
    std::memcpy(&bytes[index * sizeof number], &number, sizeof number);
  }
  return {std::move(type), std::move(shape), std::move(bytes)};
}

// Its functions throw InputError, whose message is the cause alone.
class NetworkReader {
 public:
  explicit NetworkReader(std::string_view bytes) : file_(Safetensors::parse(bytes)) {}

  Network read() {
    if (file_.metadata["format"] != format_name) throw InputError("it holds no network of Ludex's");
    if (const int version = number<int>("version"); version != format_version) {
      throw InputError(
          fmt::format("it has format version {}, and this Ludex reads {}", version, format_version));
    }
    if (text("checksum") != checksum_of(file_)) throw InputError("it is damaged: its checksum is wrong");
    Network network{interface(), {}, provenance()};
    const std::vector<std::size_t>& shape = item("input.bias").shape;
    const std::size_t width = shape.empty() ? 0 : shape.back();
    if (width == 0 || width % row_block != 0 || width > Weights::widest) throw malformed("input.bias");
    network.weights = Weights(network.interface, width);
    for (std::size_t index = 0; index < tensor_names.size(); ++index) {
      Tensor& tensor = network.weights.*Weights::tensors[index];
      read_numbers<Eigen::half>(tensor_names[index], "F16", {tensor.rows, tensor.width},
                                {tensor.values.data(), tensor.rows * tensor.width});
    }
    return network;
  }

 private:
  static InputError malformed(const std::string& name) {
    return InputError{fmt::format("it is damaged: {} is missing or malformed", name)};
  }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!file_.metadata.contains(key)) throw malformed(key);
    return file_.metadata.at(key);
  }

  template <class Number>
  [[nodiscard]] Number number(const std::string& key, auto... base) const {
    const std::string& written = text(key);
    Number value{};
    const auto [end, error] =
        std::from_chars(written.data(), written.data() + written.size(), value, base...);
    if (error != std::errc() || end != written.data() + written.size()) throw malformed(key);
    return value;
  }

  [[nodiscard]] const Safetensors::Item& item(const std::string& name) const {
    if (!file_.items.contains(name)) throw malformed(name);
    return file_.items.at(name);
  }

  [[nodiscard]] std::vector<std::string> lines(const std::string& name) const {
    std::vector<std::string> found;
    std::istringstream stream(item(name).bytes);
    for (std::string line; std::getline(stream, line);) found.push_back(line);
    return found;
  }

  template <class Stored>
  void read_numbers(const std::string& name, std::string_view type, const std::vector<std::size_t>& shape,
                    std::span<float> numbers) const {
    const Safetensors::Item& stored = item(name);
    if (stored.type != type || stored.shape != shape ||
        stored.bytes.size() != numbers.size() * sizeof(Stored))
      throw malformed(name);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      std::array<char, sizeof(Stored)> bytes{};
      stored.bytes.copy(bytes.data(), bytes.size(), index * bytes.size());
      numbers[index] = static_cast<float>(std::bit_cast<Stored>(bytes));
      if (!std::isfinite(numbers[index])) throw malformed(name);
    }
  }

  [[nodiscard]] FeatureList features(const std::string& prefix) const {
    FeatureList list{lines(prefix + ".names"), {}};
    list.units.resize(list.names.size());
    read_numbers<float>(prefix + ".units", "F32", {list.units.size()}, list.units);
    return list;
  }

  [[nodiscard]] Interface interface() const {
    Interface read{number<std::size_t>("players"),
                   number<int>("seats_are_alike") != 0,
                   lines("turn_facts"),
                   lines("relations"),
                   features("input"),
                   features("policy"),
                   {}};
    for (std::string name;
         file_.items.contains((name = orientation_name(read.orientations.size())) + ".facts");) {
      read.orientations.push_back(
          {number<std::size_t>(name + ".viewer"), lines(name + ".facts"), lines(name + ".renaming")});
      if (read.orientations.back().renaming.size() % 2 != 0) throw malformed(name + ".renaming");
    }
    if (file_.items.contains("input.secret")) {
      const std::string& flags = item("input.secret").bytes;
      if (flags.size() != read.inputs.names.size()) throw malformed("input.secret");
      read.has_secrets = true;
      read.secret_inputs.assign(flags.begin(), flags.end());
    }
    if (file_.items.contains("board")) read.board = lines("board");
    if (read.players == 0 || read.players > limits::roles) throw malformed("players");
    if (!read.turn_facts.empty() && read.turn_facts.size() != read.players) throw malformed("turn_facts");
    return read;
  }

  [[nodiscard]] Provenance provenance() const {
    Provenance read{item("game").bytes,
                    number<std::uint64_t>("fingerprint", 16),
                    number<std::uint64_t>("games"),
                    number<float>("temperature"),
                    number<double>("progress"),
                    text("search")};
    if (!std::isfinite(read.temperature) || read.temperature <= 0) throw malformed("temperature");
    if (std::isnan(read.progress) || read.progress < 0 || read.progress > 1) throw malformed("progress");
    return read;
  }

  Safetensors file_;
};

std::string contents_of(const std::filesystem::path& path, std::uintmax_t size) {
  constexpr std::uintmax_t largest = std::uintmax_t{256} << 20U;
  if (size > largest) throw InputError("it is too large to be one");
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size)))
    throw InputError(std::generic_category().message(errno));
  return bytes;
}

// Agents are made anew for each match, so networks are kept.
struct KnownNetworks {
  struct Read {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;
    std::shared_ptr<const Network> network;
  };

  std::mutex mutex;
  std::map<std::filesystem::path, Read> read;
  std::map<std::filesystem::path, std::shared_ptr<const Network>> lent;
};

KnownNetworks& known_networks() {
  static KnownNetworks known;
  return known;
}

}  // namespace

std::string bytes_of(const Network& network) {
  const auto& [interface, weights, provenance] = network;
  Safetensors file;
  file.metadata = {{"format", std::string(format_name)},
                   {"version", fmt::to_string(format_version)},
                   {"players", fmt::to_string(interface.players)},
                   {"seats_are_alike", interface.seats_are_alike ? "1" : "0"},
                   {"fingerprint", in_hex(provenance.fingerprint)},
                   {"games", fmt::to_string(provenance.games)},
                   {"temperature", fmt::to_string(provenance.temperature)},
                   {"progress", fmt::to_string(provenance.progress)},
                   {"search", provenance.search}};
  file.items["game"] = {"U8", {provenance.game.size()}, provenance.game};
  file.items["turn_facts"] = item_of_lines(interface.turn_facts);
  file.items["relations"] = item_of_lines(interface.relations);
  if (!interface.board.empty()) file.items["board"] = item_of_lines(interface.board);
  const auto add_features = [&](const std::string& prefix, const FeatureList& list) {
    file.items[prefix + ".names"] = item_of_lines(list.names);
    file.items[prefix + ".units"] = item_of_numbers<float>("F32", {list.units.size()}, list.units);
  };
  add_features("input", interface.inputs);
  add_features("policy", interface.moves);
  if (const std::vector<std::uint8_t>& flags = interface.secret_inputs; interface.has_secrets)
    file.items["input.secret"] = {"U8", {flags.size()}, {flags.begin(), flags.end()}};
  for (std::size_t index = 0; index < interface.orientations.size(); ++index) {
    file.metadata[orientation_name(index) + ".viewer"] = fmt::to_string(interface.orientations[index].viewer);
    file.items[orientation_name(index) + ".facts"] = item_of_lines(interface.orientations[index].facts);
    file.items[orientation_name(index) + ".renaming"] = item_of_lines(interface.orientations[index].renaming);
  }
  for (std::size_t index = 0; index < tensor_names.size(); ++index) {
    const Tensor& tensor = weights.*Weights::tensors[index];
    file.items[tensor_names[index]] = item_of_numbers<Eigen::half>(
        "F16", {tensor.rows, tensor.width}, {tensor.values.data(), tensor.rows * tensor.width});
  }
  file.metadata["checksum"] = checksum_of(file);
  return file.serialise();
}

Network parse_network(std::string_view bytes) { return NetworkReader(bytes).read(); }

std::shared_ptr<const Network> read_network(const std::filesystem::path& path) try {
  KnownNetworks& known = known_networks();
  const std::scoped_lock lock(known.mutex);
  if (const auto lent = known.lent.find(path); lent != known.lent.end()) return lent->second;
  const std::uintmax_t size = std::filesystem::file_size(path);
  const std::filesystem::file_time_type time = std::filesystem::last_write_time(path);
  KnownNetworks::Read& entry = known.read[std::filesystem::absolute(path)];
  if (!entry.network || entry.time != time || entry.size != size)
    entry = {time, size, std::make_shared<const Network>(parse_network(contents_of(path, size)))};
  return entry.network;
} catch (const InputError& cause) {
  throw InputError(fmt::format("cannot use {} as a network: {}", path.string(), cause.what()));
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
}

LentNetwork::LentNetwork(Network network) : path_(fmt::format("the network at {}", fmt::ptr(this))) {
  const std::scoped_lock lock(known_networks().mutex);
  known_networks().lent[path_] = std::make_shared<const Network>(std::move(network));
}

LentNetwork::~LentNetwork() {
  const std::scoped_lock lock(known_networks().mutex);
  known_networks().lent.erase(path_);
}

}  // namespace ludex::net
