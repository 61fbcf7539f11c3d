#pragma once

#include <optional>

#include "search/belief/setup_space.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Changes one hidden thing in each history, a move or a set-up, and plays the rest again. A later move that
// is no longer legal gives way to one that has just become so, which swaps two cards of a deal. A revision
// that contradicts a sighting is dropped.
class Reviser {
 public:
  Reviser(Stepper& stepper, SetupSpace& setups, Random& random)
      : stepper_(stepper), setups_(setups), random_(random), all_seen_(stepper.game().terms()) {}

  // `is_hidden` if the role could not tell which of several joint moves was made.
  void note_step(const Sighting& sighting, bool is_hidden);
  [[nodiscard]] bool has_anything_to_change() const { return !hidden_steps_.empty() || !setups_.is_known(); }

  // A step of Metropolis-Hastings in each world, which makes them more varied and keeps their distribution.
  void mix(Worlds& worlds, std::span<const Sighting> seen);
  // Takes every revision, and favours those that the percepts of the next step hint at.
  void steer_towards(const Sighting& next, Worlds& worlds, std::span<const Sighting> seen);

 private:
  using Path = std::vector<const Moment*>;  // for each step from 0
  struct Revision {
    World* world = nullptr;
    Path old;
    std::size_t site = 0;  // the step whose move is drawn again, if not 0
    // It leans to moves that no percept has mentioned, since the others are likely to be pinned down.
    bool seeks_loose_moves = false;
    std::size_t step = 0;
    MomentPointer now;
    double odds = 1;  // of the new history against the old, and of the way back against the way here
  };

  void revise(Worlds& worlds, std::span<const Sighting> seen, Hints* hints);
  std::optional<Revision> begin(World& world, std::span<const std::size_t> sites, bool with_setups,
                                Hints* hints);
  std::vector<double> hinted_sites(const Path& path, std::span<const std::size_t> sites, Hints& hints);
  std::vector<double> loose_sites(const Path& path, std::span<const std::size_t> sites);
  void finish(Revision& revision, std::span<const std::size_t> sites);
  Move draw_again(Revision& revision, const Choices& choices, Move old_move, Hints* hints);
  std::optional<JointMove> next_moves(Revision& revision, const Sighting& seen, Hints* hints);
  std::optional<Move> follow(const Choices& old, Move old_move, const Choices& now, double& odds);

  Stepper& stepper_;
  SetupSpace& setups_;
  Random& random_;
  Hints all_seen_;
  std::size_t steps_ = 0;
  std::vector<std::size_t> hidden_steps_;  // counted from 1
  std::size_t rounds_ = 0;
};

}  // namespace ludex::belief
