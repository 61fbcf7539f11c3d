#pragma once

#include "python/env/playable.h"
#include "ui/scene/observation_history.h"

namespace ludex::env {

// An observation has a byte for each fact, and then one for each player, which says whose it is. With hidden
// information it has only the facts that the player always knows, and then two bytes for each event: whether
// that ever happened, and whether it has since the player's last move, that step included. The events are the
// player's own actions and then its percepts.
class ObservationLayout {
 public:
  ObservationLayout(const Playable& playable, const Deadline& deadline);

  [[nodiscard]] std::size_t size() const { return first_recent() + events_; }
  [[nodiscard]] std::size_t first_player() const { return numbers_.facts.terms().size(); }
  [[nodiscard]] std::size_t first_event() const { return first_player() + playable_.players().size(); }
  [[nodiscard]] std::size_t first_recent() const { return first_event() + events_; }
  [[nodiscard]] std::size_t events() const { return events_; }
  [[nodiscard]] std::size_t event_of_percept(Term percept) const {
    return numbers_.actions.terms().size() + percepts_[percept];
  }
  [[nodiscard]] bool knows(int player, std::size_t fact) const {
    return known_.empty() || known_[player][fact];
  }
  [[nodiscard]] std::vector<std::string> names() const;

  // The history may be null if nothing is hidden, and the player may then be chance.
  void write(int player, StateView state, const scene::ObservationHistory* history,
             std::span<std::uint8_t> observation) const;

 private:
  const Playable& playable_;
  const GameNumbers& numbers_;
  Numbering percepts_;
  std::size_t events_ = 0;
  std::vector<std::vector<bool>> known_;  // for each player and fact; empty if nothing is hidden
};

// A byte for each action.
void write_mask(const GameNumbers& numbers, std::span<const Move> legal_moves, std::span<std::uint8_t> mask);

}  // namespace ludex::env
