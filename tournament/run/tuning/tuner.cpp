#include "tournament/run/tuning/tuner.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "base/digest.h"
#include "base/spelling.h"
#include "tournament/assembly.h"
#include "tournament/definitions.h"
#include "tournament/early_stop.h"
#include "tournament/run/tuning/ntbea.h"

namespace ludex::tournament {
namespace {

std::uint64_t divided_up(std::uint64_t count, std::uint64_t size) { return (count + size - 1) / size; }

// A round here is one of each game, so all the games count alike.
class Tuner {
 public:
  Tuner(const TuningPlan& plan, const RunOptions& options) : plan_(plan), options_(options) {
    for (const auto& [name, game] : plan.games) {
      round_size_ += game.seats.size();
      plays_untuned_ = plays_untuned_ || game.seats.size() == 1;
    }
    searching_rounds_ = divided_up(plan.searching_matches, round_size_);
    confirming_rounds_ = divided_up(plan.confirming_matches, round_size_);
  }

  Tuning run() && {
    confirm(search());
    return std::move(tuning_);
  }

 private:
  [[nodiscard]] ReadyAgent agent_at(const Ntbea::Point& point) const {
    ReadyAgent agent = plan_.agent;
    for (std::size_t option = 0; option < point.size(); ++option)
      agent.spec = agent.spec.with(plan_.space[option].name, plan_.space[option].values[point[option]]);
    return agent;
  }

  ReadyAgent search() {
    // How many play side by side depends on the budget alone, so that the number of jobs changes nothing.
    const std::uint64_t generation = std::clamp<std::uint64_t>(searching_rounds_ / 40, 4, 64);
    std::vector<std::size_t> sizes;
    for (const Variation& option : plan_.space) {
      sizes.push_back(option.values.size());
      tuning_.scores_by_value.emplace_back(option.values.size());
    }
    Ntbea ntbea(sizes, plan_.seed);
    for (std::uint64_t done = 0; done < searching_rounds_; done += generation) {
      std::vector<Ntbea::Point> points;
      std::vector<ReadyAgent> candidates;
      while (points.size() < std::min(generation, searching_rounds_ - done))
        candidates.push_back(agent_at(points.emplace_back(ntbea.propose())));
      const auto scores = play(candidates, 1, Digest().add(plan_.seed).add("search").add(done).value());
      for (std::size_t index = 0; index < points.size(); ++index) {
        ntbea.learn(points[index], scores[index].front());
        for (std::size_t option = 0; option < sizes.size(); ++option)
          tuning_.scores_by_value[option][points[index][option]].add_round(scores[index].front(), 1);
      }
    }
    const Ntbea::Point best = ntbea.best();
    for (std::size_t option = 0; option < best.size(); ++option)
      tuning_.options.emplace_back(plan_.space[option].name, plan_.space[option].values[best[option]]);
    tuning_.points_tried = ntbea.points_tried();
    tuning_.searching_matches = played_;
    return agent_at(best);
  }

  void confirm(const ReadyAgent& winner) {
    std::vector<ReadyAgent> agents = {winner};
    if (plays_untuned_) agents.push_back(plan_.agent);
    const auto scores = play(agents, confirming_rounds_, Digest().add(plan_.seed).add("confirm").value());
    statistics::Tally tuned;
    statistics::Tally untuned;
    statistics::Tally lead;
    for (std::size_t round = 0; round < confirming_rounds_; ++round) {
      tuned.add_round(scores.front()[round], 1);
      untuned.add_round(scores.back()[round], 1);
      lead.add_round((1 + scores.front()[round] - scores.back()[round]) / 2, 1);
    }
    tuning_.best = agent_text(winner.spec);
    tuning_.confirming_matches = confirming_rounds_ * round_size_;
    tuning_.score = estimate_mean(tuned);
    if (plays_untuned_) tuning_.untuned_score = estimate_mean(untuned);
    const statistics::Estimate above_half = plays_untuned_ ? estimate_mean(lead) : tuning_.score;
    tuning_.gain = above_half.shifted(-0.5).scaled(plays_untuned_ ? 2 : 1);
  }

  // The score of each agent in each round. All get the same deals.
  std::vector<std::vector<double>> play(const std::vector<ReadyAgent>& agents, std::uint64_t rounds,
                                        std::uint64_t seed) {
    Assembly assembly(seed);
    for (std::size_t agent = 0; agent < agents.size(); ++agent)
      assembly.add_agent(fmt::format("{} #{}", agent_text(agents[agent].spec), agent + 1), agents[agent]);
    const std::size_t opponent = assembly.add_agent("the opponent", plan_.opponent.value_or(plan_.agent));
    for (const auto& [name, ready] : plan_.games) {
      const std::size_t game = assembly.add_game(name, ready);
      for (std::size_t agent = 0; agent < agents.size(); ++agent)
        assembly.add_challenge(game, agent, opponent, rounds);
    }
    const Plan& plan = assembly.tournament().plan;
    // By pairing first, since the order in which the games' matches end must not change a sum's last bits.
    std::vector<std::vector<double>> by_pairing(plan.pairings.size(), std::vector<double>(rounds));
    const auto take = [&](const MatchResult& match) {
      by_pairing[match.id.pairing][match.id.number / match.seats.size()] += score_in(match, plan, opponent);
      options_.progress(static_cast<double>(++played_) /
                        static_cast<double>(round_size_ * (searching_rounds_ +
                                                           confirming_rounds_ * (plays_untuned_ ? 2 : 1))));
    };
    const auto say_once = [&](const std::string& text) {
      if (said_.insert(text).second) options_.notice(text);
    };
    tournament::run(assembly.tournament(), take, {options_.jobs, nullptr, say_once});
    std::vector<std::vector<double>> scores(agents.size(), std::vector<double>(rounds));
    for (std::size_t index = 0; index < plan.pairings.size(); ++index) {
      const Pairing& pairing = plan.pairings[index];
      for (std::size_t round = 0; round < rounds; ++round)
        scores[pairing.challenger][round] +=
            by_pairing[index][round] / static_cast<double>(pairing.round_size() * plan.games.size());
    }
    return scores;
  }

  // Options that make the agent crash or overrun lose their matches, but any other failure would mislead.
  static double score_in(const MatchResult& match, const Plan& plan, std::size_t opponent) {
    const Pairing& pairing = plan.pairings[match.id.pairing];
    if (match.is_void() || match.status == MatchStatus::error ||
        (match.forfeit && match.seats[*match.forfeit].agent == opponent)) {
      throw InputError(fmt::format("tuning stopped, since a match of {} broke off: {}",
                                   plan.games[pairing.game].name, match.detail));
    }
    if (match.seats.size() == 1) return match.seats.front().goal / 100.0;
    return statistics::score_against(placings_of(match, {pairing.challenger, opponent}), 0, 1);
  }

  const TuningPlan& plan_;
  const RunOptions& options_;
  std::uint64_t round_size_ = 0;
  std::uint64_t searching_rounds_ = 0;
  std::uint64_t confirming_rounds_ = 0;
  bool plays_untuned_ = plan_.opponent.has_value();
  std::uint64_t played_ = 0;
  std::set<std::string> said_;
  Tuning tuning_;
};

std::optional<std::string> objection_to(const AgentSpec& agent, const TuningPlan& plan) {
  for (const auto& [name, ready] : plan.games) {
    try {
      agent.check_suits(ready.game->traits());
    } catch (const InputError& error) {
      return fmt::format("in {}, {}", name, error.what());
    }
  }
  return std::nullopt;
}

// Nothing if the value suits the games, alone or with some value of another option.
std::optional<std::string> objection_to_value(const Variation& option, const std::string& value,
                                              const TuningPlan& plan) {
  const AgentSpec agent = plan.agent.spec.with(option.name, value);
  std::optional<std::string> reason = objection_to(agent, plan);
  for (const Variation& other : plan.space) {
    const auto helps = [&](const std::string& with) {
      return !objection_to(agent.with(other.name, with), plan);
    };
    if (reason && other.name != option.name && std::ranges::any_of(other.values, helps)) reason.reset();
  }
  return reason;
}

std::vector<std::string> suitable_values(const Variation& option, const TuningPlan& plan,
                                         const RunOptions& options) {
  std::vector<std::string> values;
  std::vector<std::string> left_out;
  for (const std::string& value : option.values) {
    if (const std::optional<std::string> reason = objection_to_value(option, value, plan)) {
      left_out.push_back(fmt::format("{}={} cannot be tried: {}", option.name, value, *reason));
    } else {
      values.push_back(value);
    }
  }
  if (!left_out.empty() && (!option.is_implicit || values.size() < 2)) throw InputError(left_out.front());
  for (const std::string& text : left_out) options.notice(text);
  return values;
}

// Values that suit a game one by one may still clash, as two shares of one whole do.
void check_pairs_of_values(const TuningPlan& plan) {
  AgentSpec first = plan.agent.spec;
  Properties settings;
  for (const Variation& option : plan.space) {
    first = first.with(option.name, option.values.front());
    for (const std::string& value : option.values) settings.emplace_back(option.name, value);
  }
  for (const auto& [name, value] : settings) {
    for (const auto& [other_name, other_value] : settings) {
      if (name >= other_name) continue;
      const AgentSpec agent = first.with(name, value).with(other_name, other_value);
      if (const std::optional<std::string> reason = objection_to(agent, plan))
        throw InputError(fmt::format("{} cannot be tried: {}", agent_text(agent), *reason));
    }
  }
}

}  // namespace

Variation variation_of(const AgentSpec& agent, const std::string& text) {
  const std::vector<AgentOption>& options = agent.kind().options;
  const std::string name = Variation::name_in(text);
  const auto option = std::ranges::find(options, plain_name(name), &AgentOption::name);
  // This throws, and lists the options that there are.
  if (option == options.end()) static_cast<void>(agent.with(name, ""));
  Variation variation = Variation::read(text, option->kind == AgentOption::Kind::whole);
  variation.name = option->name;
  variation.is_implicit = variation.values.empty();
  if (variation.is_implicit)
    variation.values =
        option->kind == AgentOption::Kind::flag ? std::vector<std::string>{"0", "1"} : option->choices;
  if (variation.values.size() < 2)
    throw UsageError(
        fmt::format("--vary needs at least two values, as in {0}=1,2,4 or {0}=1..4", option->name));
  for (std::string& value : variation.values) value = agent.with(name, value).options().text(option->name);
  return variation;
}

Tuning tune(const TuningPlan& plan, const RunOptions& options) {
  for (const Variation& option : plan.space) {
    if (std::ranges::count(plan.space, option.name, &Variation::name) > 1)
      throw UsageError(fmt::format("--vary names {} twice", option.name));
  }
  TuningPlan narrowed = plan;
  for (Variation& option : narrowed.space) option.values = suitable_values(option, plan, options);
  check_pairs_of_values(narrowed);
  Tuning tuning = Tuner(narrowed, options).run();
  // A value that was left out keeps its place, with no rounds.
  for (std::size_t option = 0; option < plan.space.size(); ++option) {
    std::vector<statistics::Tally>& scores = tuning.scores_by_value[option];
    for (std::ptrdiff_t place = 0; const std::string& value : plan.space[option].values) {
      if (std::ranges::count(narrowed.space[option].values, value) == 0)
        scores.emplace(scores.begin() + place);
      ++place;
    }
  }
  return tuning;
}

}  // namespace ludex::tournament
