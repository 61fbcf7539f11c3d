#pragma once

#include "learn/train/trainer.h"
#include "tournament/run/cluster.h"

// Training under mpirun. Each rank runs some of the threads, and rank 0 adds up their shares after every
// round.
namespace ludex::train {

// Rank 0's side. With no cluster, it is the only rank.
class Ranks {
 public:
  // `threads` is for each rank. Throws InputError if a rank has other rules, or has left.
  Ranks(std::unique_ptr<tournament::Cluster> cluster, const GameTraits& game,
        std::optional<std::size_t> threads);

  [[nodiscard]] std::size_t own_threads() const { return threads_.front(); }
  [[nodiscard]] std::size_t all_threads() const;

  // Starts the others, and returns the crew for this rank's trainer.
  Trainer::Crew brief(const net::Network& start, std::uint64_t seed, std::uint64_t most_games);
  void run_round(Trainer& trainer, double progress, const Deadline& deadline);
  void dismiss() { cluster_.reset(); }

 private:
  // One from each of the others, by rank.
  std::vector<std::string> answers();

  std::unique_ptr<tournament::Cluster> cluster_;
  std::vector<std::size_t> threads_;  // of each rank
};

// Any other rank's side. It returns when rank 0 dismisses it.
void assist_in_training(tournament::Cluster& cluster, const Game& game, const Setups& setups);

}  // namespace ludex::train
