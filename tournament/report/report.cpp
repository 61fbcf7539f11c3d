#include "tournament/report/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

#include "tournament/early_stop.h"
#include "tournament/report/topics/budgets.h"

namespace ludex::report {
namespace {

using tournament::MatchResult;

class ResultsReader {
 public:
  ResultsReader(const tournament::Store& store, Report& report)
      : store_(store), plan_(store.plan()), report_(report) {}

  // Valid while this lasts.
  std::vector<Evidence> read_games() {
    std::vector<Evidence> games(plan_.games.size());
    std::vector<std::vector<std::size_t>> lone_pairings(plan_.games.size());
    for (std::size_t pairing = 0; pairing < plan_.pairings.size(); ++pairing) {
      const std::size_t game = plan_.pairings[pairing].game;
      const PairingSums& sums = read_pairing(pairing);
      games[game].pairings.push_back(&sums);
      games[game].meetings.push_back(&sums.meetings);
      if (plan_.pairings[pairing].round_size() == 1) lone_pairings[game].push_back(pairing);
    }
    for (std::size_t game = 0; game < games.size(); ++game) {
      if (lone_pairings[game].size() > 1)
        games[game].meetings.push_back(&compare_on_deals(lone_pairings[game]));
    }
    for (auto& [key, failure] : failures_) report_.failures.push_back(std::move(failure));
    return games;
  }

 private:
  const PairingSums& read_pairing(std::size_t index) {
    const tournament::Pairing& pairing = plan_.pairings[index];
    PairingSums& sums = sums_.emplace_back(pairing);
    std::optional<tournament::EarlyStop> stop;
    if (plan_.sprt) stop.emplace(pairing, *plan_.sprt);
    std::uint64_t missing = pairing.matches;
    // Matches that were under way when a test ended are left out, since which they are depends on timing.
    store_.read(index, [&](const MatchResult& match) {
      sums.add(match);
      note_what_played(match);
      if (match.id.number < pairing.matches) --missing;
      if (match.status != tournament::MatchStatus::played) note_failure(pairing.game, match);
      if (stop) stop->add(match);
      return !stop || !stop->decided();
    });
    sums.end_round();
    if (stop) report_.tests.push_back({index, stop->state()});
    if (!stop || !stop->decided()) report_.missing += missing;
    if (sums.only_repeats() && pairing.round_size() > 1) {
      report_.notes.push_back(
          fmt::format("In {}, every round of {} had the same moves. A longer opening would vary them.",
                      plan_.games[pairing.game].name, plan_.lineup_text(pairing)));
    }
    return sums;
  }

  void note_what_played(const MatchResult& match) {
    ++report_.builds[match.build];
    MachineUse& use = report_.machines[{match.build, match.machine}];
    if (use.matches++ == 0 || match.started < use.first) use.first = match.started;
    use.last = std::max(use.last, match.started);
    use.seconds += match.seconds;
  }

  void note_failure(std::size_t game, const MatchResult& match) {
    const auto agent = match.forfeit ? std::optional(match.seats[*match.forfeit].agent) : std::nullopt;
    ++failures_.try_emplace({game, agent, match.status}, Failure{game, agent, match.status, 0, match.detail})
          .first->second.matches;
  }

  // Agents that play alone are compared by their goals on the deals that all of them have played.
  const Meetings& compare_on_deals(const std::vector<std::size_t>& pairings) {
    std::vector<std::size_t> agents;
    for (const std::size_t pairing : pairings) agents.push_back(plan_.pairings[pairing].lineup.front());
    Meetings& meetings = lone_meetings_.emplace_back(agents);
    constexpr std::uint64_t deals_at_a_time = 1024;
    for (std::uint64_t first = 0;; first += deals_at_a_time) {
      std::map<std::uint64_t, std::vector<statistics::Placing>> deals;
      for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        const auto add = [&](const MatchResult& match) {
          std::vector<statistics::Placing>& placings = deals[match.id.number];
          if (!match.is_void()) placings.push_back({agent, match.seats.front().goal});
          return true;
        };
        store_.read(pairings[agent], add, {first, first + deals_at_a_time});
      }
      if (deals.empty()) return meetings;
      for (const auto& [number, placings] : deals) {
        if (placings.size() == agents.size()) meetings.add_round({placings});
      }
    }
  }

  const tournament::Store& store_;
  const tournament::Plan& plan_;
  Report& report_;
  std::deque<PairingSums> sums_;
  std::deque<Meetings> lone_meetings_;
  std::map<std::tuple<std::size_t, std::optional<std::size_t>, tournament::MatchStatus>, Failure> failures_;
};

void note_what_counts(std::uint64_t outdated, Report& report) {
  std::vector<std::string>& notes = report.notes;
  if (report.builds.size() > 1) {
    std::vector<std::string> shares;
    for (const auto& [build, matches] : report.builds)
      shares.push_back(fmt::format("{} by {}", matches, build));
    notes.push_back(fmt::format("These matches were played by {} different builds of Ludex: {}.",
                                shares.size(), fmt::join(shares, ", ")));
  }
  for (const auto& [build, matches] : report.other_builds) {
    notes.push_back(fmt::format(
        "Stored matches of another build of Ludex, left out here: {}. `ludex report --build {}` shows them.",
        matches, build));
  }
  if (outdated > 0)
    notes.push_back(
        fmt::format("Stored matches of other rules, agents or pairings, left out here: {}.", outdated));
}

void add_notes(const tournament::Store& store, Report& report) {
  std::vector<std::string>& notes = report.notes;
  if (report.missing > 0)
    notes.push_back(fmt::format("Unfinished: matches still to be played: {}.", report.missing));
  note_what_counts(store.outdated(), report);
  if (report.overall.has_several_pools() ||
      std::ranges::any_of(report.games, &Results::has_several_pools, &GameReport::results))
    notes.emplace_back(
        "No chain of matches links agents of different pools, so their ratings cannot be compared.");
  if (std::ranges::any_of(report.failures, [](const Failure& failure) { return !failure.agent; }))
    notes.emplace_back(
        "A match that broke off through no agent's fault is left out, with the rest of its round.");
  if (!report.tests.empty())
    notes.emplace_back("Intervals do not allow for stopping early; the sequential test's verdict does.");
}

}  // namespace

Report make_report(const tournament::Store& store, std::optional<std::size_t> anchor) {
  Report report;
  report.plan = store.plan();
  report.other_builds = store.other_builds();
  report.set_aside = store.outdated();
  for (const auto& [build, matches] : report.other_builds) report.set_aside += matches;
  const std::size_t agents = report.plan.agents.size();
  ResultsReader reader(store, report);
  Evidence all;
  for (const Evidence& game : reader.read_games()) {
    Results results = results_from(game, agents, anchor);
    results.scalings = scalings_from(report.plan, report.games.size(), results, game);
    std::optional<Design> design = design_from(game, results, agents);
    report.games.push_back({std::move(results), std::move(design)});
    all.pairings.insert(all.pairings.end(), game.pairings.begin(), game.pairings.end());
    all.meetings.insert(all.meetings.end(), game.meetings.begin(), game.meetings.end());
  }
  report.overall = results_from(all, agents, anchor);
  report.overall.scalings = scalings_from(report.plan, std::nullopt, report.overall, all);
  add_notes(store, report);
  return report;
}

}  // namespace ludex::report
