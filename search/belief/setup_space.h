#pragma once

#include "search/agent.h"
#include "search/belief/hints.h"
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
  // One for each of a particle's lists.
  [[nodiscard]] std::vector<prior::ListSampler>& samplers() { return samplers_; }

  ListsPointer draw();
  [[nodiscard]] State start_with(const Lists& lists) const;

  struct Neighbour {
    ListsPointer lists;  // null if it found none
    double odds = 1;     // of these against the old ones
  };
  // With one or two counts changed. Hints make it favour more of an item that they mention.
  Neighbour neighbour(const Lists& lists, Hints* hints = nullptr);
  // One of the items that the hints mention most, if they mention any.
  std::optional<std::size_t> hinted_item(Hints& hints);

 private:
  Random& random_;
  const Vocabulary* vocabulary_;
  std::vector<Term> known_facts_;
  std::vector<prior::ListSampler> samplers_;
};

}  // namespace ludex::belief
