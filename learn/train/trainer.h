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
    std::size_t threads = 1;
    std::uint64_t seed = 0;
    std::uint64_t most_games = endless;
  };

  // The game and the sample must outlive it.
  Trainer(const Game& game, const GameSample& sample, std::shared_ptr<const net::Encoding> encoding,
          net::Network start, const Recipe& recipe, const Crew& crew);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // `progress` is the share of the run that is done, which sets the learning rate. A round that the deadline
  // cuts short must be the last.
  void run_round(double progress, const Deadline& deadline);

  [[nodiscard]] const net::Network& network() const { return network_; }
  [[nodiscard]] const std::shared_ptr<const net::Model>& model() const { return model_; }
  // By this trainer.
  [[nodiscard]] std::uint64_t games() const { return network_.provenance.games - earlier_games_; }
  [[nodiscard]] std::uint64_t nodes() const;

 private:
  class Replica;

  void average();

  Recipe recipe_;
  net::Network network_;
  std::shared_ptr<const net::Model> model_;
  std::uint64_t earlier_games_;
  std::vector<std::unique_ptr<Replica>> replicas_;
};

// Calls `job` with each number below `threads`, at once, and passes on the first exception.
void on_threads(std::size_t threads, const std::function<void(std::size_t)>& job);

}  // namespace ludex::train
