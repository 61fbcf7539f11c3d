#pragma once

#include "tournament/tournament.h"

// A tournament that a command puts together for its own ends, with no file.
namespace ludex::tournament {

// Without `opening` it picks one to suit the game. Throws InputError if no match could start.
ReadyGame ready_game(const std::shared_ptr<const Game>& game, const Setups& setups,
                     const TimeControl& control, std::optional<std::uint64_t> opening);

class Assembly {
 public:
  explicit Assembly(std::uint64_t seed) { tournament_.plan.seed = seed; }

  // These return its number. As in a file, names decide the seeds.
  std::size_t add_game(const std::string& name, const ReadyGame& game);
  std::size_t add_agent(const std::string& name, const ReadyAgent& agent);
  // The opponent has all the seats but one. Throws InputError if either cannot play the game.
  void add_challenge(std::size_t game, std::size_t challenger, std::size_t opponent, std::uint64_t rounds);
  // The agent has all the seats, so each match can have deals of its own.
  void add_self_play(std::size_t game, std::size_t agent, std::uint64_t matches);

  [[nodiscard]] const Tournament& tournament() const { return tournament_; }

 private:
  void add(const Pairing& pairing);

  Tournament tournament_;
};

}  // namespace ludex::tournament
