#pragma once

#include "search/belief/evidence.h"
#include "search/belief/setup_space.h"

namespace ludex::belief {

// The last part of a history, which a revision may change and then plays again.
struct ReplayWindow {
  std::size_t checkpoint = 0;  // at which it starts
  std::span<const MoveSite> sites;
  std::span<const MoveSite> weighted_sites;
  bool has_lists = false;  // they may change too
};

// A history with something hidden changed.
struct Revision {
  History draft;
  // Of its lists against the old ones, and of the way back against the way here.
  double log_odds = 0;
  std::optional<MoveSite> redrawn;  // the replay is to draw this move again
  // Where the replay ends if the lists are bags, and only what is left in them was drawn again.
  std::optional<HistoryPoint> expected;
  std::size_t method = 0;
  double reach = 0;  // roughly, the share of what is hidden that it deals afresh
};

// Suggests revisions. It learns which of its methods change the most and are accepted, and favours those.
class Proposer {
 public:
  Proposer(RoleEvidence& evidence, SetupSpace& setups, Random& random);

  // Before each batch. A repair uses all methods more alike.
  void prepare(const ReplayWindow& window, bool is_repair);
  // Changes the draft, which is a copy of a history. Returns false if it has left that as it was.
  bool propose(Revision& revision);
  // Once for each proposal. The gain is its reach if it changed the state, and otherwise 0.
  void learn(const Revision& revision, double gain);

 private:
  enum class Kind : std::uint8_t {
    redraw_move,
    swap_moves,
    trade_items,
    shuffle_unseen,
    shuffle_any,
    shuffle_in_part,  // in about half the moves, for items that come in copies
    // These change lists.
    redraw_bags,
    change_list,
    substitute_item,
  };
  struct Method {
    Kind kind;
    double base_odds = 1;
    std::size_t deck = 0;
    std::size_t count = 0;  // of items to shuffle
    // These fade, and start hopeful.
    double tries = 1;
    double gain = 0.1;
  };

  [[nodiscard]] bool suits(const Method& method) const;
  MoveSite any_site() { return window_.weighted_sites[random_.below(window_.weighted_sites.size())]; }
  Move& move_at(const MoveSite& site, Revision& revision) const;
  bool swap(const Method& method, Revision& revision);
  bool shuffle(const Method& method, Revision& revision);
  void look_for_copies(Revision& revision);
  bool redraw_bags(Revision& revision);
  bool substitute_item(Revision& revision);

  RoleEvidence& evidence_;
  SetupSpace& setups_;
  Random& random_;
  std::vector<Method> methods_;
  std::size_t decks_ = 0;     // that have methods
  std::vector<double> odds_;  // for each method
  ReplayWindow window_;
  bool has_copies_ = false;             // a role has been seen to make the same move with an item twice
  bool has_looked_for_copies_ = false;  // in this batch
};

}  // namespace ludex::belief
