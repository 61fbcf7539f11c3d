#pragma once

#include <functional>
#include <limits>

#include "learn/train/design/game_sample.h"
#include "learn/train/recipe.h"

namespace ludex::train {

// Improves a network in rounds. In each, every thread plays and fits a copy of its own, and then the copies
// are averaged (local SGD; Stich, 2019). So threads seldom meet, and their timing changes nothing.
class Trainer {
 public:
  static constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

  struct Crew {
    std::size_t threads = 1;  // of all ranks
    std::uint64_t seed = 0;
    std::uint64_t most_games = endless;
    // Those of this process.
    std::size_t first_own = 0;
    std::size_t own = threads;

    void serialize(auto& archive) { archive(threads, seed, most_games, first_own, own); }
  };

  // What some of the threads give to a round's result. The shares of all add up to it.
  struct Share {
    std::vector<float> weights;
    float temperature = 0;
    // Since the trainer was made.
    std::uint64_t games = 0;
    std::uint64_t nodes = 0;

    void add(const Share& other);
    void serialize(auto& archive) { archive(weights, temperature, games, nodes); }
  };

  // The game and the sample must outlive it.
  Trainer(const Game& game, const GameSample& sample, std::shared_ptr<const net::Encoding> encoding,
          net::Network start, const Recipe& recipe, const Crew& crew);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // `progress` is the share of the run that is done, which sets the learning rate. A round that the deadline
  // cuts short must be the last.
  void run_round(double progress, const Deadline& deadline) { adopt(play_round(progress, deadline)); }
  // The two halves of that, between which ranks pool their shares.
  [[nodiscard]] Share play_round(double progress, const Deadline& deadline);
  void adopt(const Share& whole);

  [[nodiscard]] const net::Network& network() const { return network_; }
  [[nodiscard]] const std::shared_ptr<const net::Model>& model() const { return model_; }
  // By this trainer.
  [[nodiscard]] std::uint64_t games() const { return network_.provenance.games - earlier_games_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  class Replica;

  Recipe recipe_;
  std::size_t threads_;
  net::Network network_;
  std::shared_ptr<const net::Model> model_;
  std::uint64_t earlier_games_;
  std::uint64_t nodes_ = 0;
  std::vector<std::unique_ptr<Replica>> replicas_;
};

// Calls `job` with each number below `threads`, at once, and passes on the first exception.
void on_threads(std::size_t threads, const std::function<void(std::size_t)>& job);

}  // namespace ludex::train
