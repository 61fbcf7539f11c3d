#include "learn/train/assessment.h"

#include "base/digest.h"
#include "learn/train/trainer.h"
#include "match/series.h"
#include "search/auto/network_search.h"
#include "search/net/network_file.h"

namespace ludex::train {
namespace {

class Assessor {
 public:
  Assessor(const Game& game, const GameSample& sample, net::Network network, const AssessmentPlan& plan,
           const Progress& progress)
      : game_(game), sample_(sample), network_(std::move(network)), plan_(plan), progress_(progress) {}

  Assessment run() {
    const std::vector<std::string> searches = automatic::network_searches(
        game_.traits(), !sample_.has_simultaneous_choices && !sample_.has_longer_turns);
    whole_ = static_cast<double>((searches.size() - 1) * trial_games + final_games);
    Assessment result{best_of(searches), control(), 0, {}};
    network_.provenance.search = result.search;
    const net::LentNetwork lent(network_);
    const AgentSpec without("auto:net=none");
    const statistics::Tally tally = play(without.with("net", lent.path().string()), without, final_games);
    result.games = static_cast<std::uint64_t>(tally.matches());
    result.score = statistics::estimate_mean(tally).scaled(100);
    return result;
  }

 private:
  // What the budget of a move is set to allow for. Under a clock, games go on until their share of it is up.
  static constexpr std::size_t trial_games = 16;
  static constexpr std::size_t final_games = 48;
  static constexpr double fewest_games = 20;
  static constexpr double fewest_nodes = 200;

  // With a good network they would all win every game against `auto`, so they meet the first of them instead.
  // Its playouts make the games differ.
  std::string best_of(const std::vector<std::string>& searches) {
    constexpr std::size_t memory_mib = 256;
    const net::LentNetwork lent(network_);
    const automatic::Recipes recipes(game_, memory_mib);
    const auto agent = [&](const std::string& search) {
      return automatic::search_named(search, lent.path(), recipes).value();
    };
    std::pair<double, std::string> best(0.5, searches.front());
    for (const std::string& search : std::span(searches).subspan(1)) {
      const double score =
          statistics::estimate_mean(play(agent(search), agent(searches.front()), trial_games)).value;
      // The later ones spend less on each state, so they gain more from a longer clock.
      if (score > 0.5 && score >= best.first) best = {score, search};
    }
    return best.second;
  }

  [[nodiscard]] TimeControl control() const {
    const double moves = whole_ * std::max(sample_.mean_choices, 1.0);
    TimeControl control;
    if (plan_.time) {
      const double milliseconds = 1000 * plan_.time->count() * static_cast<double>(plan_.threads) / moves;
      // In a slow game a search could not finish one turn in that, so there are fewer games instead.
      const double for_a_turn =
          std::min(1000 * fewest_nodes * plan_.per_node.count(), milliseconds * whole_ / fewest_games);
      control.per_move =
          Seconds(std::round(std::clamp(std::max(milliseconds, for_a_turn), 2.0, 200.0)) / 1000);
    } else {
      control.iterations =
          static_cast<std::uint64_t>(std::clamp(static_cast<double>(plan_.nodes) / moves, 200.0, 200'000.0));
    }
    return control;
  }

  statistics::Tally play(const AgentSpec& agent, const AgentSpec& others, std::size_t games) {
    constexpr std::size_t most_times_as_many = 4;
    const std::size_t per_round = sample_.is_one_team ? 2 : game_.traits().players().size();
    const double first = done_;
    done_ += static_cast<double>(games);
    const Clock::time_point end =
        plan_.time ? start_ + std::chrono::duration_cast<Clock::duration>(*plan_.time * done_ / whole_)
                   : Clock::time_point::max();
    const std::size_t rounds = (games * (plan_.time ? most_times_as_many : 1) + per_round - 1) / per_round;
    const std::uint64_t seed = ++stages_;
    std::vector<std::optional<double>> scores(rounds);
    on_threads(plan_.threads, [&](std::size_t thread) {
      for (std::size_t round = thread; round < rounds && (round == 0 || Clock::now() < end);
           round += plan_.threads) {
        scores[round] = play_round(agent, others, Digest().add(plan_.seed).add(seed).add(round).value());
        if (thread != 0) continue;
        progress_(plan_.time
                      ? (Clock::now() - start_) / *plan_.time
                      : std::lerp(first, done_, static_cast<double>(round) / static_cast<double>(rounds)) /
                            whole_);
      }
    });
    statistics::Tally tally;
    for (const std::optional<double>& score : scores) {
      if (score) tally.add_round(*score * static_cast<double>(per_round), static_cast<double>(per_round));
    }
    return tally;
  }

  // From 0 to 1. A team plays once as each agent.
  [[nodiscard]] std::optional<double> play_round(const AgentSpec& agent, const AgentSpec& others,
                                                 std::uint64_t seed) const try {
    const std::size_t players = game_.traits().players().size();
    SeriesPlan series{
        std::vector(players, others), sample_.is_one_team ? 1 : players, control(), 1, seed, {}};
    double lead = 0;
    if (sample_.is_one_team) {
      lead = -play_series(game_, series).front().mean_goal();
      series.agents.assign(players, agent);
      lead += play_series(game_, series).front().mean_goal();
    } else {
      series.agents.front() = agent;
      const std::vector<Standing> standings = play_series(game_, series);
      for (const Standing& other : standings)
        lead += (standings.front().mean_goal() - other.mean_goal()) / static_cast<double>(players - 1);
    }
    return 0.5 + lead / 200;
  } catch (const RuleFault&) {
    // Rules that are at fault somewhere can still be played, so the training must not be lost.
    return std::nullopt;
  }

  const Game& game_;
  const GameSample& sample_;
  net::Network network_;
  const AssessmentPlan& plan_;
  const Progress& progress_;
  Clock::time_point start_ = Clock::now();
  double whole_ = 0;  // in games
  double done_ = 0;
  std::uint64_t stages_ = 0;
};

}  // namespace

Assessment assess(const Game& game, const GameSample& sample, net::Network network,
                  const AssessmentPlan& plan, const Progress& progress) {
  return Assessor(game, sample, std::move(network), plan, progress).run();
}

}  // namespace ludex::train
