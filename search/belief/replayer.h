#pragma once

#include "search/belief/list_resampler.h"

namespace ludex::belief {

// One hidden thing in a history is changed, a move or a set-up, and the rest is played again.
struct Revision {
  explicit Revision(HistoryPointer last) : old_end(std::move(last)), old(path_to(old_end.get())) {}

  HistoryPointer old_end;
  Path old;
  std::size_t site = 0;  // the step whose move is drawn again, if not 0
  // That draw leans by these, and otherwise keeps to the move's own odds.
  std::shared_ptr<Hints> hints;
  Hints::Lean lean = Hints::Lean::to_least_mentioned;
  // It need not be one that could be undone, and its odds don't matter.
  bool is_repair = false;
  // A repair may trade places with a later copy of the move that it draws, and not only with the last.
  bool swaps_with_a_copy = false;
  // In these steps, a repair may also make a move that has become legal and is nearer to what it wants.
  std::span<const std::size_t> open_steps;
  std::shared_ptr<Hints> wanted;
  std::size_t trades = 0;  // of two draws, in this repair and the failed ones that it goes on from

  Move drawn = no_move;  // at the site
  std::size_t step = 0;
  HistoryPointer now;       // null once it has contradicted an observation
  HistoryPointer dead_end;  // from which it could not go on
  double odds = 1;          // of the new history against the old, and of the way back against the way here
  std::vector<HistoryPointer> borrowed;  // keeps those of `old` alive that do not lead to `old_end`

  [[nodiscard]] bool is_complete() const { return now && step + 1 == old.size(); }
  [[nodiscard]] bool is_running() const { return now && step + 1 < old.size(); }
};

// Plays revisions side by side. A later move that is no longer legal gives way to one that has just become
// so, which swaps two cards of a deal.
class Replayer {
 public:
  Replayer(Stepper& stepper, SetupSpace& setups, ListResampler& list_resampler, Random& random)
      : stepper_(stepper), setups_(setups), list_resampler_(list_resampler), random_(random) {}

  static void change_move(Revision& revision, std::size_t site);
  void change_setup(Revision& revision, Hints* hints = nullptr);
  // Once for each revision, between one of those and its first step.
  void prepare(const std::vector<Revision*>& revisions);

  // Takes each that is running one step on. Returns whether any was. Throws Cancelled.
  bool step(std::span<Revision> revisions, std::span<const Observation> seen);

 private:
  std::optional<JointMove> next_moves(Revision& revision, const Observation& seen);
  Move draw_again(Revision& revision, const Choices& choices, Move old_move);
  std::optional<Move> seize_a_chance(const Revision& revision, Role role, Move old_move);
  std::optional<Move> follow(Revision& revision, Role role, Move old_move);

  Stepper& stepper_;
  SetupSpace& setups_;
  ListResampler& list_resampler_;
  Random& random_;
};

}  // namespace ludex::belief
