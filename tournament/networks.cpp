#include "tournament/networks.h"

#include <fmt/format.h>

#include "base/digest.h"
#include "search/net/net_option.h"
#include "tournament/definitions.h"

namespace ludex::tournament {

bool looks_for_a_network(const AgentSpec& spec) {
  const OptionValues& options = spec.options();
  if (const std::string inner(inner_agent_option); options.has(inner))
    return looks_for_a_network(AgentSpec(options.text(inner)));
  return (spec.kind().name == "auto" || spec.kind().name == "policy") && !options.has("net");
}

std::string own_network_hash(const GameTraits& game) {
  const std::optional<std::filesystem::path> file = net::named_or_own_network(game, {});
  return file ? in_hex(Digest().add_file(*file).value()) : "";
}

NetworkGuard::NetworkGuard(const Tournament& tournament) {
  for (const Pairing& pairing : tournament.plan.pairings) {
    const GameTraits& game = tournament.games[pairing.game].game->traits();
    if (tournament.seeks_network(pairing) && std::ranges::count(files_, &game, &File::game) == 0)
      files_.push_back({net::own_network_path(game), &game, pairing.network});
  }
  for (const PlannedAgent& agent : tournament.plan.agents) {
    for (const auto& [key, hash] : agent.definition) {
      const std::string path = value_of(agent.details, fmt::format("{}{}", PlannedAgent::path_prefix, key));
      if (!path.empty() && (key == "net" || key.ends_with(".net"))) files_.push_back({path, nullptr, hash});
    }
  }
}

void NetworkGuard::check() {
  for (File& file : files_) {
    std::error_code absent;
    const auto written = last_write_time(file.path, absent);
    if (written == file.checked) continue;
    const std::string hash =
        file.game != nullptr ? own_network_hash(*file.game) : in_hex(Digest().add_file(file.path).value());
    if (hash != file.hash) {
      throw InputError(fmt::format(
          "the network {} changed while agents were playing with it. No match since then was kept; run the "
          "same command again",
          file.path.string()));
    }
    file.checked = written;
  }
}

}  // namespace ludex::tournament
