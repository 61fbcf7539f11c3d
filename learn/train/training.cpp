#include "learn/train/training.h"

#include <fmt/format.h>

#include "learn/train/design/design.h"
#include "learn/train/duel.h"
#include "learn/train/run_files.h"
#include "learn/train/trainer.h"

namespace ludex::train {
namespace {

// A checkpoint's progress is never 1.
constexpr double nearly_done = 0.999;

class TrainingRun {
 public:
  TrainingRun(const Game& game, const TrainingPlan& plan, Ranks& ranks)
      : game_(game),
        plan_(plan),
        ranks_(ranks),
        files_(game.traits(), plan.output, plan.from),
        resumed_at_(files_.resumes() ? files_.start()->provenance.progress : 0),
        sample_(*machine_, plan.setups) {}

  TrainingResult run() {
    net::Network network = first_network();
    save_checkpoint(network, resumed_at_);
    const std::uint64_t games =
        plan_.games
            ? static_cast<std::uint64_t>(std::ceil(static_cast<double>(*plan_.games) * (1 - resumed_at_)))
            : Trainer::endless;
    TrainingResult result;
    result.threads = ranks_.all_threads();
    std::uint64_t nodes = 0;
    {
      Trainer trainer(game_, sample_, encoding_, network, Recipe(), ranks_.brief(network, plan_.seed, games));
      learn(trainer, games);
      ranks_.dismiss();
      result.games = trainer.games();
      nodes = trainer.nodes();
      result.curve = curve();
      result.kept_the_start = incumbent() != nullptr && (result.curve.empty() || is_better(result.curve));
      network = result.kept_the_start ? *incumbent() : trainer.network();
    }
    result.games_in_all = network.provenance.games;
    save_checkpoint(network, nearly_done);

    AssessmentPlan closing{{}, nodes / 10, ranks_.own_threads(), plan_.seed};
    closing.per_node =
        (Clock::now() - start_) * static_cast<double>(ranks_.all_threads()) / static_cast<double>(nodes + 1);
    if (plan_.time) closing.time = closing_time() * (1 - share_for_the_curve);
    result.assessment = assess(game_, sample_, network, closing, [&](double share) {
      plan_.progress(std::lerp(share_for_learning(), 1.0, std::min(share, 1.0)));
    });
    network.provenance.progress = 1;
    // A few games must not overturn what many have shown.
    if (result.assessment.shows_a_gain()) result.search = result.assessment.search;
    if (!result.assessment.is_telling() && incumbent() != nullptr)
      result.search = incumbent()->provenance.search;
    network.provenance.search = result.search;
    files_.finish(network);
    result.time = Clock::now() - start_;
    return result;
  }

 private:
  static constexpr double share_for_the_curve = 0.15;

  [[nodiscard]] bool is_same_game() const {
    return files_.start() != nullptr && files_.start()->provenance.fingerprint == game_.traits().fingerprint;
  }
  // The finished network for these rules that the new one must not fall behind, if there is one.
  [[nodiscard]] const net::Network* incumbent() const {
    return files_.resumes() ? files_.finished() : is_same_game() ? files_.start() : nullptr;
  }
  // Whether the first is clearly better than the last.
  static bool is_better(const std::vector<CurvePoint>& curve) {
    return (curve.front().goal.value + curve.front().goal.low) / 2 > curve.back().goal.value;
  }

  [[nodiscard]] Seconds closing_time() const { return std::min(*plan_.time * 0.15, Seconds(600)); }
  [[nodiscard]] double share_for_learning() const {
    return plan_.time ? 1 - closing_time() / *plan_.time : 0.85;
  }

  net::Network first_network() {
    // A wider network learns more in the end, but less at first.
    const bool is_long = plan_.time ? plan_.time->count() * static_cast<double>(ranks_.all_threads()) >= 600
                                    : *plan_.games >= 500'000;
    const net::Network* earlier = files_.start();
    std::size_t width =
        std::max<std::size_t>(is_long ? 256 : 128, earlier != nullptr ? earlier->weights.width() : 0);
    if (is_same_game()) {
      // Another engine or version might design it differently, and its weights would then not fit.
      encoding_ = std::make_shared<const net::Encoding>(game_, earlier->interface);
      if (file_size(files_.start_path()) * width > most_file_bytes * earlier->weights.width())
        width = earlier->weights.width();
    } else {
      encoding_ = design_encoding(*machine_, sample_, width);
    }
    net::Network network = untrained_network(game_.traits(), encoding_->interface(), width, plan_.seed);
    if (earlier != nullptr) {
      const std::size_t shared = inherit(network.weights, network.interface, *earlier);
      network.provenance.temperature = earlier->provenance.temperature;
      if (is_same_game()) network.provenance.games = earlier->provenance.games;
      const std::string path = files_.start_path().string();
      plan_.say(files_.resumes() ? fmt::format("resuming {} at {:.0f}%", path, 100 * resumed_at_)
                : is_same_game()
                    ? fmt::format("going on from {}, which has learned from {} games", path,
                                  network.provenance.games)
                    : fmt::format("starting from {}, which has {} of the {} features", path, shared,
                                  network.weights.input.rows + network.weights.policy.rows));
    }
    return network;
  }

  void save_checkpoint(net::Network& network, double progress) const {
    network.provenance.progress = std::min(progress, nearly_done);
    files_.save_checkpoint(network);
  }

  void learn(Trainer& trainer, std::uint64_t games) {
    const Clock::time_point begun = Clock::now();
    Seconds allowed{};
    if (plan_.time) {
      allowed = (*plan_.time - closing_time()) * (1 - resumed_at_);
      allowed = std::max(allowed - Seconds(begun - start_), allowed / 2);
    }
    const Deadline deadline = plan_.time ? Deadline::after(allowed) : Deadline{};
    Clock::time_point saved = begun;
    double next_snapshot = 0;
    if (const net::Network* finished = files_.finished()) {
      snapshots_.push_back(std::make_shared<const net::Model>(
          std::make_shared<const net::Encoding>(game_, finished->interface), finished->weights,
          finished->provenance));
    }
    for (double share = 0; share < 1;) {
      if (share >= next_snapshot) {
        snapshots_.push_back(trainer.model());
        next_snapshot = std::max(2 * share, 1.0 / 32);
      }
      const double progress = std::lerp(resumed_at_, 1.0, share);
      plan_.progress(share * share_for_learning());
      // A kill loses at most a minute, and less of a short run.
      const Clock::time_point now = Clock::now();
      if (now - saved > std::clamp(Seconds(now - begun) / 8, Seconds(1), Seconds(60))) {
        net::Network network = trainer.network();
        save_checkpoint(network, progress);
        saved = now;
      }
      ranks_.run_round(trainer, progress, deadline);
      share = plan_.time ? (deadline.passed() ? 1 : (Clock::now() - begun) / allowed)
                         : static_cast<double>(trainer.games()) / static_cast<double>(games);
    }
    snapshots_.push_back(trainer.model());
  }

  [[nodiscard]] std::vector<CurvePoint> curve() const {
    const std::size_t count = snapshots_.size();
    const std::size_t threads = std::min(ranks_.own_threads(), count);
    const std::size_t rounds = plan_.time ? 1000 : std::clamp<std::uint64_t>(*plan_.games / 1000, 4, 1000);
    std::vector<statistics::Tally> tallies(count);
    on_threads(threads, [&](std::size_t thread) {
      for (std::size_t index = thread; index < count; index += threads) {
        const double share =
            share_for_the_curve / std::ceil(static_cast<double>(count) / static_cast<double>(threads));
        tallies[index] = duel(game_, sample_, snapshots_[index], snapshots_.back(), rounds, plan_.seed,
                              plan_.time ? Deadline::after(closing_time() * share) : Deadline{});
      }
    });
    if (std::ranges::count(tallies, 0, &statistics::Tally::rounds) > 0) return {};
    std::vector<CurvePoint> points;
    for (std::size_t index = 0; index < count; ++index)
      points.push_back(
          {snapshots_[index]->provenance.games, statistics::estimate_mean(tallies[index]).scaled(100)});
    return points;
  }

  Clock::time_point start_ = Clock::now();
  const Game& game_;
  const TrainingPlan& plan_;
  Ranks& ranks_;
  RunFiles files_;
  double resumed_at_;
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  GameSample sample_;
  std::shared_ptr<const net::Encoding> encoding_;
  std::vector<std::shared_ptr<const net::Model>> snapshots_;
};

}  // namespace

TrainingResult train_network(const Game& game, const TrainingPlan& plan, Ranks& ranks) {
  return TrainingRun(game, plan, ranks).run();
}

}  // namespace ludex::train
