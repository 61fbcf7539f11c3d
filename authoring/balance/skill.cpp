#include "authoring/balance/skill.h"

#include <fmt/format.h>

#include <numeric>

#include "base/statistics/samples.h"
#include "tournament/early_stop.h"

namespace ludex::balance {
namespace {

TimeControl with_less_thought(TimeControl control) {
  constexpr int times = SkillAndLuck::times_less_thought;
  if (control.per_move) *control.per_move /= times;
  if (control.per_game) *control.per_game /= times;
  if (control.iterations) *control.iterations = std::max<std::uint64_t>(*control.iterations / times, 1);
  return control;
}

}  // namespace

SkillTrials::SkillTrials(tournament::Assembly& assembly, const tournament::ReadyAgent& agent,
                         const GoalsByMatch& goals, bool is_contest)
    : goals_(goals), is_contest_(is_contest), seats_(goals.begin()->second.size()) {
  const tournament::ReadyGame& game = assembly.tournament().games.front();
  const std::uint64_t matches = (goals.size() + 1) / 2;
  const std::size_t own = assembly.add_agent("the agent", agent);
  const auto add_opposition = [&](const std::string& name, const tournament::ReadyAgent& weaker) {
    oppositions_.push_back({name});
    const std::size_t opponent = assembly.add_agent(name, weaker);
    is_contest ? assembly.add_challenge(0, own, opponent, (matches + seats_ - 1) / seats_)
               : assembly.add_self_play(0, opponent, matches);
  };
  add_opposition("random play", {AgentSpec("random"), {}, 1});
  add_opposition(fmt::format("1/{} of the thought", SkillAndLuck::times_less_thought),
                 {agent.spec, with_less_thought(game.control), agent.threads});
  if (game.game->traits().chance || !game.game->traits().setup_facts.empty())
    assembly.add_self_play(0, assembly.add_agent("random play alone", {AgentSpec("random"), {}, 1}),
                           goals.size());
}

void SkillTrials::add(const tournament::MatchResult& match) {
  const std::vector<int> goals = match.goals();
  if (match.id.pairing == oppositions_.size()) {
    random_goals_[match.id.number] = goals;
    return;
  }
  Round& round = oppositions_[match.id.pairing].rounds[match.id.number / (is_contest_ ? goals.size() : 1)];
  // The agent is the assembly's first, and the opponents follow.
  const double score =
      is_contest_
          ? statistics::score_against(placings_of(match, {0, match.id.pairing + 1}), 0, 1)
          : std::accumulate(goals.begin(), goals.end(), 0.0) / static_cast<double>(100 * goals.size());
  round.score += score;
  round.upsets += score < 0.5 ? 1 : 0;
  ++round.matches;
}

std::optional<Estimate> SkillTrials::luck() const {
  // The seats of one match go together, so each match gives just one.
  std::vector<statistics::SamplePairs> by_seat(seats_);
  for (const auto& [number, goals] : random_goals_) {
    const std::size_t seat = number % seats_;
    if (const auto own = goals_.find(number); own != goals_.end())
      by_seat[seat].emplace_back(own->second[seat], goals[seat]);
  }
  // A seat's own advantage is no luck.
  const std::optional<Estimate> alike = statistics::correlation_within(by_seat);
  if (!alike) return std::nullopt;
  return Estimate{std::max(alike->value, 0.0), std::max(alike->low, 0.0), std::max(alike->high, 0.0)};
}

SkillAndLuck SkillTrials::result() const {
  SkillAndLuck skill;
  for (const Opposition& opposition : oppositions_) {
    statistics::Tally scores;
    statistics::Tally upsets;
    for (const auto& [number, round] : opposition.rounds) {
      // Without its partners, a match would favour a seat.
      if (is_contest_ && round.matches < seats_) continue;
      scores.add_round(round.score, static_cast<double>(round.matches));
      upsets.add_round(round.upsets, static_cast<double>(round.matches));
    }
    Handicap& handicap =
        skill.handicaps.emplace_back(Handicap{opposition.name, static_cast<std::uint64_t>(scores.matches())});
    if (handicap.matches == 0) continue;
    if (is_contest_) {
      handicap.score = estimate_mean(scores);
      handicap.upsets = estimate_mean(upsets);
    } else {
      handicap.goal = estimate_mean(scores).scaled(100);
    }
  }
  skill.luck = luck();
  return skill;
}

}  // namespace ludex::balance
