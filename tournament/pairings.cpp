#include "tournament/pairings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

#include "base/spelling.h"

namespace ludex::tournament {
namespace {

using Agents = std::vector<std::size_t>;

constexpr std::size_t most_pairings = 100'000;

// In the order of the file.
Agents agents_named(const Spec& spec, const std::vector<Mention>& mentions, gdl::Diagnostics& diagnostics) {
  std::set<std::size_t> chosen;
  for (const Mention& mention : mentions) {
    std::vector<std::string> names;
    bool found = false;
    for (std::size_t index = 0; index < spec.agents.size(); ++index) {
      const AgentEntry& agent = spec.agents[index];
      const std::string& group = agent.family.empty() ? agent.name : agent.family;
      if (std::ranges::count(names, group) == 0) names.push_back(group);
      if (lower_case(mention.name) != lower_case(agent.name) && lower_case(mention.name) != lower_case(group))
        continue;
      chosen.insert(index);
      found = true;
    }
    if (!found) {
      diagnostics.error(mention.span, "no agent of this tournament is named '{}'; they are {}", mention.name,
                        fmt::to_string(fmt::join(names, ", ")));
    }
  }
  return {chosen.begin(), chosen.end()};
}

// With more seats than agents each agent has several, and they take turns to have one more than the others.
std::vector<Pairing> round_robin(const Agents& agents, std::size_t seats) {
  std::vector<Pairing> pairings;
  std::vector<char> one_more(agents.size());
  std::fill_n(one_more.begin(), seats % agents.size(), 1);
  do {
    Agents lineup;
    for (std::size_t index = 0; index < agents.size(); ++index)
      lineup.insert(lineup.end(), seats / agents.size() + one_more[index], agents[index]);
    pairings.push_back({0, lineup, lineup.front()});
  } while (std::ranges::prev_permutation(one_more).found && pairings.size() <= most_pairings);
  return pairings;
}

// The opponent has all the other seats.
Pairing challenge(std::size_t challenger, std::size_t opponent, std::size_t seats) {
  Agents lineup(seats, opponent);
  lineup.front() = challenger;
  return {0, lineup, challenger};
}

std::vector<Pairing> gauntlet(const Spec& spec, const Agents& agents, std::size_t seats,
                              gdl::Diagnostics& diagnostics) {
  const AgentEntry& first = spec.agents.front();
  const Agents challengers = agents_named(
      spec,
      spec.challengers.empty() ? std::vector<Mention>{{first.family.empty() ? first.name : first.family, {}}}
                               : spec.challengers,
      diagnostics);
  std::vector<Pairing> pairings;
  for (const std::size_t challenger : agents) {
    for (const std::size_t opponent : agents) {
      if (std::ranges::binary_search(challengers, challenger) &&
          !std::ranges::binary_search(challengers, opponent))
        pairings.push_back(challenge(challenger, opponent, seats));
    }
  }
  return pairings;
}

}  // namespace

std::vector<Pairing> pairings_for(const Spec& spec, std::size_t game, std::size_t seats,
                                  gdl::Diagnostics& diagnostics) {
  const GameEntry& entry = spec.games[game];
  const std::size_t errors_before = diagnostics.count(gdl::Severity::error);
  Agents agents(spec.agents.size());
  std::iota(agents.begin(), agents.end(), 0);
  if (!entry.agents.empty()) agents = agents_named(spec, entry.agents, diagnostics);
  if (agents.empty()) return {};

  std::vector<Pairing> pairings;
  if (spec.scheme == Scheme::round_robin || seats == 1) {
    pairings = round_robin(agents, seats);
  } else if (spec.scheme == Scheme::gauntlet) {
    pairings = gauntlet(spec, agents, seats, diagnostics);
  } else {
    for (std::size_t rung = 1; rung < agents.size(); ++rung)
      pairings.push_back(challenge(agents[rung], agents[rung - 1], seats));
  }
  if (pairings.empty() && diagnostics.count(gdl::Severity::error) == errors_before)
    diagnostics.error(entry.span, "nobody would play {}: it needs a challenger and an opponent", entry.name);
  if (pairings.size() > most_pairings) {
    diagnostics.error(entry.span, "{} would have more than {} pairings; try a gauntlet", entry.name,
                      most_pairings);
    return {};
  }
  for (Pairing& pairing : pairings) {
    pairing.game = game;
    pairing.matches = entry.matches;
    std::ranges::sort(pairing.lineup, {},
                      [&](std::size_t agent) -> const std::string& { return spec.agents[agent].name; });
    if (spec.sprt && pairing.agents().size() != 2) {
      diagnostics.error(spec.sprt_span, "a sequential test needs two agents in each match, but {} has {}",
                        entry.name, pairing.agents().size());
    }
  }
  return pairings;
}

}  // namespace ludex::tournament
