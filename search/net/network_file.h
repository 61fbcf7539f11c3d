#pragma once

#include <filesystem>
#include <memory>

#include "search/net/network.h"

// The stored form of a network, which docs/agents/networks.md describes.
namespace ludex::net {

std::string bytes_of(const Network& network);

// Throws InputError, with the path and the cause. A file is read again only once it has changed.
std::shared_ptr<const Network> read_network(const std::filesystem::path& path);

}  // namespace ludex::net
