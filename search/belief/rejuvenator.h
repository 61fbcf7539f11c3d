#pragma once

#include "search/belief/population.h"
#include "search/belief/proposer.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Makes a sample more varied and keeps its distribution, by a step of Metropolis-Hastings in each history of
// a batch. That is the move of resample-move (Gilks and Berzuini, "Following a moving target", 2001). Each
// revision is played again from a checkpoint, which tells whether it fits and how likely it is.
class Rejuvenator {
 public:
  Rejuvenator(RoleEvidence& evidence, Population& population, Stepper& stepper, SetupSpace& setups,
              Random& random);

  // Revises a batch of the histories from `first` on, whose weights must be equal. Returns false, and does
  // not, if no replay is likely to end by the deadline. A repair also draws again the hidden moves that a
  // change has made illegal, which does not keep the distribution.
  bool begin(std::size_t first, const Deadline& deadline, bool is_repair);
  // Plays one step. Returns false if there was none left, and the stepper then holds the drafts that fit.
  bool work();
  [[nodiscard]] std::size_t batch_size() const { return count_; }
  [[nodiscard]] Revision& revision(std::size_t lane) { return revisions_[lane]; }
  // Accepts some of those drafts. Returns the mean share of what is hidden that has been dealt afresh.
  double finish();

 private:
  [[nodiscard]] ReplayWindow window_from(std::size_t checkpoint) const;
  std::optional<ReplayWindow> pick_window(const Deadline& deadline);
  void replay(const RoleEvidence::Step& step, Role role);
  void draw_again(const RoleEvidence::Step& step, Role role, const Lanes& lanes);
  void weigh_by_listing(const RoleEvidence::Step& step, Role role);
  void read_points(std::optional<std::size_t> checkpoint);
  void check_bags();

  RoleEvidence& evidence_;
  Population& population_;
  Stepper& stepper_;
  SetupSpace& setups_;
  Random& random_;
  Proposer proposer_;
  Seconds time_per_step_{0};

  // Lists can be changed from a later checkpoint than the first only if they have been bags up to there. The
  // rules don't say so, so each replay of redrawn bags checks it, until one goes differently.
  bool are_bags_ = true;
  std::size_t bags_checked_ = 0;  // for so many steps

  // Of the batch:
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  bool is_repair_ = false;
  std::size_t step_ = 0;
  std::size_t next_checkpoint_ = 0;
  Lanes fitting_;
  // For each lane:
  std::vector<Revision> revisions_;
  std::vector<Move> moves_;
  std::vector<Choices> choices_;
  std::vector<double> odds_;  // of the moves that its draft's likelihood still lacks
};

}  // namespace ludex::belief
