#pragma once

#include "search/belief/belief.h"
#include "search/belief/exchanges.h"
#include "search/belief/hints.h"

namespace ludex::belief {

// A move that the observer may not have seen.
struct MoveSite {
  std::size_t step;
  Role role;
};

// What a role has observed, and what its histories have in common so far.
class RoleEvidence {
 public:
  struct Step {
    Observation seen;
    Reliability reliability = Reliability::sure;
    // Once it is followed, the move of each role that has no site in it.
    std::vector<std::optional<Move>> open_moves = {};
  };
  // The moves of one role that were found to fit a step.
  struct Alternatives {
    std::vector<Move> moves;
    bool had_a_choice = false;
    std::vector<Move> hinted;  // in one history; they make up for what a small sample never tried
  };

  RoleEvidence(const Game& game, Role observer);

  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] Role observer() const { return observer_; }

  // Whether the role is the observer, and made just the move that the step says.
  [[nodiscard]] bool is_given(const Step& step, Role role) const;
  // Whether the role is the observer, and may have made another move than that.
  [[nodiscard]] bool is_unconfirmed(const Step& step, Role role) const;
  // Turns legal moves into those that the role may have made, with their odds. None may be left.
  void restrict(const Step& step, Role role, Choices& choices) const;

  // How many steps the histories have.
  [[nodiscard]] std::size_t followed() const { return followed_; }
  [[nodiscard]] const Step& next() const { return steps[followed_]; }
  // The histories have made that step.
  void follow(std::span<const Alternatives> roles, const Hints& hints);
  // Goes back to the start, and keeps only the observations.
  void rewind();

  std::vector<Step> steps;
  bool doubts_moves = false;    // an unconfirmed move may have been replaced although it was legal
  std::vector<MoveSite> sites;  // in order
  // The same, with repeats of those in which histories were found to differ.
  std::vector<MoveSite> weighted_sites;
  std::vector<std::size_t> checkpoints = {0};  // the steps after which every history has one
  Exchanges exchanges;

 private:
  [[nodiscard]] bool tells_the_move(const Step& step, Role role) const;

  const Game& game_;
  Role observer_;
  bool roles_may_rest_;  // otherwise no_move means that the observer was not told its own move
  std::size_t followed_ = 0;
};

}  // namespace ludex::belief
