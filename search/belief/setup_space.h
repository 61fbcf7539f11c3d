#pragma once

#include "search/agent.h"
#include "search/belief/particle.h"
#include "search/prior/prior.h"

namespace ludex::belief {

// The private set-ups that a role was not told. Without a prior, every list within the rules' limits is taken
// to be as likely as any other.
class SetupSpace {
 public:
  // The seat's set-up may hold other roles' lists too, which are then known. Throws InputError if it finds no
  // valid list for some role, or if the prior does not suit one.
  SetupSpace(const Seat& seat, const prior::Prior* prior, Random& random);

  [[nodiscard]] bool is_known() const { return samplers_.empty(); }
  // Whose each of a particle's lists is.
  [[nodiscard]] std::vector<Role> owners() const;

  ListsPointer draw();
  [[nodiscard]] State start_with(const Lists& lists) const;

  struct Neighbour {
    ListsPointer lists;   // null if it found none
    double log_odds = 0;  // of these against the old ones
  };
  // With one or two counts changed.
  Neighbour neighbour(const Lists& lists);
  // With one copy of the item replaced by any other item, which it puts in its place.
  Neighbour substitute(const Lists& lists, Term& item);

  // The rest suppose that each list is a bag that items are drawn from at random, so that all that a history
  // says of it is what has come out.

  // Draws what is still in the bags again, given that sample. Null if nothing changes.
  ListsPointer redraw(const HistoryPoint& now);
  // Makes the point what it would be had the same items come out of these lists, if they could have.
  bool rebase(HistoryPoint& point, const ListsPointer& lists) const;
  [[nodiscard]] bool have_equal_bags(const State& one, const State& other) const;

 private:
  Neighbour with_list(const Lists& lists, std::size_t index, prior::Counts list);

  Random& random_;
  const Vocabulary* vocabulary_;
  std::vector<Term> known_facts_;
  std::vector<prior::ListSampler> samplers_;
};

}  // namespace ludex::belief
