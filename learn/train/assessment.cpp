#include "learn/train/assessment.h"

#include "base/digest.h"
#include "learn/train/trainer.h"
#include "search/auto/network_search.h"
#include "search/auto/trial.h"
#include "search/net/network_file.h"

namespace ludex::train {
namespace {

class Assessor {
 public:
  Assessor(const Game& game, const GameSample& sample, net::Network network, const AssessmentPlan& plan,
           const Progress& progress)
      : game_(game),
        sample_(sample),
        searches_(automatic::network_searches(game.traits(), network.interface,
                                              !sample.has_simultaneous_choices && !sample.has_longer_turns)),
        lent_(std::move(network)),
        plan_(plan),
        progress_(progress) {}

  Assessment run() {
    const std::size_t final_games = sample_.has_secrets ? 160 : 64;
    const std::size_t rivals = searches_.size() - 1;
    whole_ = static_cast<double>(rivals * trial_games + final_games + (rivals > 0 ? trial_games : 0));
    Assessment result{rivals > 0 ? best_search() : searches_.front(), {}, 0, {}};
    result.control = control();
    const auto games_left = static_cast<std::size_t>(whole_ - done_);
    std::tie(result.games, result.score) = play(with(result.search), without_, games_left, false);
    return result;
  }

 private:
  // What the budget of a move is set to allow for. Under a clock, games go on until their share of it is up.
  static constexpr std::size_t trial_games = 16;
  static constexpr double fewest_games = 20;
  static constexpr double fewest_nodes = 200;

  [[nodiscard]] std::size_t memory_for_an_agent() const {
    constexpr std::size_t plenty = 128;
    return std::clamp<std::size_t>(plan_.memory_mib / game_.traits().players().size(), 1, plenty);
  }

  [[nodiscard]] AgentSpec with(const std::string& search) const {
    return without_.with("net", lent_.path().string()).with("use", search);
  }

  std::string best_search() {
    constexpr double convincing = 75;
    constexpr std::size_t games_for_a_second_chance = 10;
    // With a good network they would all win every game against `auto`, so each meets the best before it
    // instead.
    std::string winner = searches_.front();
    for (const std::string& search : std::span(searches_).subspan(1)) {
      // Searches with no playouts would play the same game again and again, but an opening must be its own.
      const bool opens_at_random = !sample_.is_one_team && winner != "opening";
      const statistics::Estimate score =
          play(with(search), with(winner), trial_games, opens_at_random).second;
      // Luck would otherwise decide, and the searches that lean more on the network are mostly the better.
      const double doubt = sample_.has_chance ? (score.high - score.value) / 2 : 0;
      if (score.value + doubt > 50) winner = search;
    }
    // So few games often pick the wrong one. If it does not convince, the rest meet `auto` too, but for the
    // first, which leans least on the network.
    std::pair best(play(with(winner), without_, trial_games, false).second.value, winner);
    if (best.first >= convincing) return winner;
    for (const std::string& search : std::span(searches_).subspan(1)) {
      if (search == winner) continue;
      const double score = play(with(search), without_, games_for_a_second_chance, false).second.value;
      if (score > best.first) best = {score, search};
    }
    return best.second;
  }

  [[nodiscard]] TimeControl control() const {
    const double moves = whole_ * choices_;
    TimeControl control;
    if (plan_.time) {
      const double milliseconds = 1000 * plan_.time->count() * static_cast<double>(plan_.threads) / moves;
      // A belief needs some time too.
      const double least = sample_.has_secrets ? 10 : 2;
      // In a slow game a search could not finish one turn in that, so there are fewer games instead.
      const double for_a_turn =
          std::min(1000 * fewest_nodes * plan_.per_node.count(), milliseconds * whole_ / fewest_games);
      control.per_move =
          Seconds(std::round(std::clamp(std::max(milliseconds, for_a_turn), least, 200.0)) / 1000);
    } else {
      control.iterations =
          static_cast<std::uint64_t>(std::clamp(static_cast<double>(plan_.nodes) / moves, 200.0, 200'000.0));
    }
    return control;
  }

  // Returns how many games were played, and the score.
  std::pair<std::uint64_t, statistics::Estimate> play(const AgentSpec& agent, const AgentSpec& others,
                                                      std::size_t games, bool opens_at_random) {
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
    const Clock::time_point begun = Clock::now();
    on_threads(plan_.threads, [&](std::size_t thread) {
      for (std::size_t round = thread; round < rounds && (round == 0 || Clock::now() < end);
           round += plan_.threads) {
        scores[round] =
            play_round(agent, others, opens_at_random, Digest().add(plan_.seed).add(seed).add(round).value());
        if (thread != 0) continue;
        progress_(plan_.time
                      ? (Clock::now() - start_) / *plan_.time
                      : std::lerp(first, done_, static_cast<double>(round) / static_cast<double>(rounds)) /
                            whole_);
      }
    });
    std::vector<double> finished;
    for (const std::optional<double>& score : scores) {
      if (score) finished.push_back(*score);
    }
    note_length(finished.size() * per_round, Clock::now() - begun);
    return {finished.size() * per_round, mean_of(finished, static_cast<double>(per_round))};
  }

  // Where a slip is fatal, good players last many times as long as random ones. Their moves must then be
  // quicker, or there would be too few games to tell anything.
  void note_length(std::size_t games, Seconds time) {
    if (!plan_.time || games == 0) return;
    const double threads = static_cast<double>(std::min(plan_.threads, games));
    choices_ = std::max(choices_, time / *control().per_move * threads / static_cast<double>(games));
  }

  // An interval allows for rounds of the widest spread, which would drown any gain where goals lie close
  // together. So the scores are first stretched to the spread of this game.
  [[nodiscard]] statistics::Estimate mean_of(std::span<const double> scores, double games) const {
    constexpr double least_spread = 0.05;
    double spread = std::max(sample_.is_one_team ? 0.5 : sample_.usual_lead / 200, least_spread);
    for (const double score : scores) spread = std::max(spread, std::abs(score - 0.5));
    statistics::Tally tally;
    for (const double score : scores)
      tally.add_round(std::clamp(0.5 + (score - 0.5) * 0.5 / spread, 0.0, 1.0) * games, games);
    return statistics::estimate_mean(tally).shifted(-0.5).scaled(200 * spread).shifted(50);
  }

  // From 0 to 1. The agent takes each seat in turn, or if the players are a team, all of them and then none.
  // The games have the same opening and the same luck.
  [[nodiscard]] std::optional<double> play_round(const AgentSpec& agent, const AgentSpec& others,
                                                 bool opens_at_random, std::uint64_t seed) const try {
    const std::vector<Role> players = game_.traits().players();
    const auto count = static_cast<double>(players.size());
    const TimeControl budget = control();
    const std::size_t opening = opens_at_random ? sample_.random_opening() : 0;
    Random random(seed);
    const State& start = sample_.draw_start(random).state;
    const auto goals_with = [&](const std::vector<Role>& seats) {
      automatic::QuickGame trial{std::vector(game_.role_count(), &others),
                                 budget.per_move,
                                 budget.iterations.value_or(Budget::unlimited),
                                 opening,
                                 seed,
                                 &start};
      for (const Role seat : seats) trial.agents[seat] = &agent;
      return automatic::play_trial(game_, trial, sample_.most_steps(), plan_.deadline)
          .value_or(std::vector(game_.role_count(), 0));
    };
    if (sample_.is_one_team)
      return 0.5 + (goals_with(players)[players.front()] - goals_with({})[players.front()]) / 200.0;
    double lead = 0;
    for (const Role seat : players) {
      const std::vector<int> goals = goals_with({seat});
      for (const Role other : players) lead += (goals[seat] - goals[other]) / (count - 1) / count;
    }
    return 0.5 + lead / 200;
  } catch (const RuleFault&) {
    // Rules that are at fault somewhere can still be played, so the training must not be lost.
    return std::nullopt;
  } catch (const Cancelled&) {
    return std::nullopt;
  }

  const Game& game_;
  const GameSample& sample_;
  std::vector<std::string> searches_;
  net::LentNetwork lent_;
  const AssessmentPlan& plan_;
  const Progress& progress_;
  AgentSpec without_{"auto:net=none,memory=" + std::to_string(memory_for_an_agent())};
  Clock::time_point start_ = Clock::now();
  double whole_ = 0;  // in games
  double done_ = 0;
  double choices_ = std::max(sample_.mean_choices, 1.0);  // in a game
  std::uint64_t stages_ = 0;
};

}  // namespace

Assessment assess(const Game& game, const GameSample& sample, net::Network network,
                  const AssessmentPlan& plan, const Progress& progress) {
  return Assessor(game, sample, std::move(network), plan, progress).run();
}

}  // namespace ludex::train
