#pragma once

#include <filesystem>

#include "tournament/tournament.h"

// `auto` and `policy` find a network beside the rule file by themselves, so it counts like an agent's files.
namespace ludex::tournament {

// Whether it, or an agent within it, would look for such a network.
bool looks_for_a_network(const AgentSpec& spec);

// The hash of the network that they would find, or nothing.
std::string own_network_hash(const GameTraits& game);

// Agents read a network again once its file has changed, as when training ends meanwhile.
class NetworkGuard {
 public:
  explicit NetworkGuard(const Tournament& tournament);

  // Throws InputError if a network is no longer the one that the plan names.
  void check();

 private:
  struct File {
    std::filesystem::path path;
    const GameTraits* game = nullptr;  // if it is that game's own
    std::string hash;
    std::optional<std::filesystem::file_time_type> checked = {};
  };

  std::vector<File> files_;
};

}  // namespace ludex::tournament
