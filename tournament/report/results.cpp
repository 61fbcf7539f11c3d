#include "tournament/report/results.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

namespace ludex::report {
namespace {

using Strata = std::vector<statistics::Tally>;

std::optional<Estimate> mean_of(Strata strata) {
  std::erase_if(strata, [](const statistics::Tally& tally) { return tally.rounds() == 0; });
  if (strata.empty()) return std::nullopt;
  return statistics::estimate_mean(strata);
}

std::vector<std::optional<statistics::Rating>> ratings_from(const Evidence& evidence, std::size_t agents,
                                                            std::optional<std::size_t> anchor) {
  std::vector<const statistics::Comparisons*> groups;
  for (const Meetings* meetings : evidence.meetings) groups.push_back(&meetings->comparisons);
  return statistics::fit_ratings(agents, groups, anchor);
}

std::vector<HeadToHead> pairs_from(const Evidence& evidence) {
  std::map<std::pair<std::size_t, std::size_t>, std::pair<Counts, Strata>> cells;
  for (const Meetings* meetings : evidence.meetings) {
    const statistics::Comparisons& group = meetings->comparisons;
    for (std::size_t agent = 0; agent < group.size(); ++agent) {
      for (std::size_t opponent = 0; opponent < group.size(); ++opponent) {
        if (agent == opponent) continue;
        auto& [counts, strata] = cells[{group.agents()[agent], group.agents()[opponent]}];
        counts += meetings->counts[agent * group.size() + opponent];
        strata.push_back(group.score(agent, opponent));
      }
    }
  }
  std::vector<HeadToHead> pairs;
  for (const auto& [agents, cell] : cells) {
    if (const std::optional<Estimate> score = mean_of(cell.second))
      pairs.push_back({agents.first, agents.second, cell.first, *score});
  }
  return pairs;
}

std::optional<Skill> skill_from(const Evidence& evidence, const Results& results, std::size_t agents) {
  std::vector<const AgentResults*> rated = results.best_first();
  std::erase_if(
      rated, [](const AgentResults* standing) { return !standing->rating || standing->rating->pool != 0; });
  if (rated.size() < 2) return std::nullopt;
  const std::size_t best = rated.front()->agent;
  const std::size_t worst = rated.back()->agent;
  return Skill{best, worst, elo_between(evidence, agents, best, worst)};
}

}  // namespace

Counts& Counts::operator+=(const Counts& more) {
  return *this = {wins + more.wins, draws + more.draws, losses + more.losses};
}

std::vector<const AgentResults*> Results::best_first() const {
  std::vector<const AgentResults*> order;
  for (const AgentResults& standing : standings) order.push_back(&standing);
  std::ranges::sort(order, {}, [](const AgentResults* standing) {
    const statistics::Rating rating = standing->rating.value_or(statistics::Rating{});
    return std::tuple(!standing->rating, rating.pool, -rating.elo.value,
                      -standing->goal.value_or(Estimate{}).value, standing->agent);
  });
  return order;
}

const AgentResults* Results::standing_of(std::size_t agent) const {
  const auto found = std::ranges::lower_bound(standings, agent, {}, &AgentResults::agent);
  return found != standings.end() && found->agent == agent ? &*found : nullptr;
}

const HeadToHead* Results::find(std::size_t agent, std::size_t opponent) const {
  const auto found =
      std::ranges::lower_bound(pairs, std::pair(agent, opponent), {},
                               [](const HeadToHead& pair) { return std::pair(pair.agent, pair.opponent); });
  return found != pairs.end() && found->agent == agent && found->opponent == opponent ? &*found : nullptr;
}

bool Results::has_several_pools() const {
  return std::ranges::any_of(
      standings, [](const AgentResults& standing) { return standing.rating && standing.rating->pool > 0; });
}

Results results_from(const Evidence& evidence, std::size_t agents, std::optional<std::size_t> anchor) {
  struct Gathered {
    AgentResults standing;
    Strata goals;
    Strata scores;
  };
  Results results;
  std::map<std::size_t, Gathered> by_agent;
  for (const PairingSums* pairing : evidence.pairings) {
    results.matches += pairing->matches;
    for (std::size_t index = 0; index < pairing->agents().size(); ++index) {
      const PairingSums::OfAgent& sums = pairing->of_agent[index];
      Gathered& all = by_agent[pairing->agents()[index]];
      all.standing.outcomes += sums.outcomes;
      all.standing.costs += sums.costs;
      all.goals.push_back(sums.goal);
    }
  }
  for (const Meetings* meetings : evidence.meetings) {
    const statistics::Comparisons& group = meetings->comparisons;
    for (std::size_t index = 0; index < group.size(); ++index)
      by_agent[group.agents()[index]].scores.push_back(group.score(index));
  }
  const auto ratings = ratings_from(evidence, agents, anchor);
  for (auto& [agent, all] : by_agent) {
    AgentResults& standing = results.standings.emplace_back(all.standing);
    standing.agent = agent;
    standing.goal = mean_of(all.goals);
    standing.score = mean_of(all.scores);
    standing.rating = ratings[agent];
  }
  results.pairs = pairs_from(evidence);
  return results;
}

Estimate elo_between(const Evidence& evidence, std::size_t agents, std::size_t agent, std::size_t baseline) {
  return ratings_from(evidence, agents, baseline)[agent]->elo;
}

std::optional<Design> design_from(const Evidence& evidence, const Results& results, std::size_t agents) {
  const auto mean = [&](const auto& tally_of) {
    Strata strata;
    for (const PairingSums* pairing : evidence.pairings) strata.push_back(std::invoke(tally_of, *pairing));
    return mean_of(strata);
  };
  if (std::ranges::none_of(evidence.pairings, &PairingSums::ended)) return std::nullopt;

  Design design;
  for (const PairingSums* pairing : evidence.pairings) design.measures += pairing->measures;
  design.skill = skill_from(evidence, results, agents);
  const std::size_t seats = evidence.pairings.front()->seat_shares.size();
  if (seats < 2) return design;
  for (std::size_t seat = 0; seat < seats; ++seat)
    design.seats.push_back(*mean([&](const PairingSums& pairing) { return pairing.seat_shares[seat]; }));
  design.first_mover = mean(&PairingSums::first_mover_share);
  design.draws = mean(&PairingSums::draws);
  return design;
}

}  // namespace ludex::report
