#pragma once

#include <filesystem>
#include <memory>

#include "search/net/network.h"

// The stored form of a network, which docs/agents/networks.md describes.
namespace ludex::net {

std::string bytes_of(const Network& network);
// Throws InputError, whose message is the cause alone.
Network parse_network(std::string_view bytes);

// Throws InputError, with the path and the cause. A file is read again only once it has changed.
std::shared_ptr<const Network> read_network(const std::filesystem::path& path);

// While it lasts, read_network gives this network for a path of its own, so agents can use one that is in no
// file.
class LentNetwork {
 public:
  explicit LentNetwork(Network network);
  LentNetwork(const LentNetwork&) = delete;
  LentNetwork& operator=(const LentNetwork&) = delete;
  ~LentNetwork();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ludex::net
