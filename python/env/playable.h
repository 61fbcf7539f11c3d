#pragma once

#include <memory>
#include <mutex>

#include "api/game_numbers.h"
#include "interpreter/compile.h"
#include "match/setups.h"

// Games as a learner meets them. Nothing here knows of Python.
namespace ludex::env {

class ObservationLayout;

// A compiled game, with its players numbered apart from chance. Threads may share it.
class Playable {
 public:
  // In place of a player's number.
  static constexpr int chance = -1;

  Playable(Compiled compiled, Setups setups);
  Playable(const Playable&) = delete;
  Playable& operator=(const Playable&) = delete;
  ~Playable();

  [[nodiscard]] const Compiled& compiled() const { return compiled_; }
  [[nodiscard]] const Game& game() const { return *compiled_.game; }
  [[nodiscard]] const GameTraits& traits() const { return game().traits(); }
  [[nodiscard]] TermStore& terms() const { return game().terms(); }
  [[nodiscard]] const Setups& setups() const { return setups_; }

  [[nodiscard]] const std::vector<Role>& players() const { return players_; }
  [[nodiscard]] int player_of(Role role) const;
  // Throws UsageError if there is no such role.
  [[nodiscard]] Role role_of(int player) const;

  // Whether it is no_move, or the move that stands for it in standard GDL, where every role acts.
  [[nodiscard]] bool is_idle(Move move) const { return move == no_move || move == waiting_move_; }
  // It depends on the role's own moves alone, so being asked tells nothing.
  [[nodiscard]] bool asks(const Choices& choices) const {
    return choices.moves.size() > 1 || !is_idle(choices.moves.front());
  }

  [[nodiscard]] bool is_numbered() const { return numbers_.has_value(); }
  // These two throw InputError if it is not.
  [[nodiscard]] const GameNumbers& numbers() const;
  // The first call can take seconds.
  [[nodiscard]] const ObservationLayout& layout(const Deadline& deadline = {}) const;
  [[nodiscard]] bool has_layout() const { return has_layout_; }

 private:
  Compiled compiled_;
  Setups setups_;
  std::vector<Role> players_;
  Move waiting_move_;
  std::optional<GameNumbers> numbers_;
  mutable std::mutex making_layout_;
  mutable std::unique_ptr<const ObservationLayout> layout_;
  mutable std::atomic<bool> has_layout_ = false;
};

}  // namespace ludex::env
