#pragma once

#include <string>

#include "match/setups.h"
#include "search/prior/list_space.h"

namespace ludex::learn {

struct TrialsPlan {
  std::size_t games = 128;  // for each list
  std::string policy = {};  // uniform, advice or mast; by default the advice if there is any, and else mast
  std::size_t threads = 1;
};

// Rates lists by games in which a playout policy moves for all.
class ListTrials {
 public:
  // The lists are for `seats`. A role brings its part of `reference` if it is none of those, or if its limits
  // refuse a rival's list.
  ListTrials(const Game& game, const std::vector<Role>& seats, Setup reference, TrialsPlan plan);

  // Each list's mean goal, from every seat that allows it. It meets each rival equally often, or without any,
  // the reference.
  std::vector<double> rate(const std::vector<prior::Counts>& lists, const std::vector<prior::Counts>& rivals,
                           Random& random);

 private:
  // What the other roles bring.
  Setup opposition(Role seat, const prior::Counts* rival);

  const Game& game_;
  Setup reference_;
  TrialsPlan plan_;
  std::vector<prior::ListSpace> spaces_;  // of the seats
  std::optional<PlayoutStyle> style_;     // once the first lists have been seen
};

}  // namespace ludex::learn
