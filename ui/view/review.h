#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "match/match.h"
#include "ui/scene/painter.h"

namespace ludex::view {

// One choice of a role, as an agent sees it. Values are for that role, from 0 to 100.
struct JudgedMove {
  std::size_t step = 0;  // of the state before it, as people count
  scene::SceneMove played;
  scene::SceneMove best;
  std::optional<double> played_value;
  std::optional<double> best_value;
  bool proved = false;  // both values are exact
};

// Has `auto` go over one role's choices in a finished match. The agent is told only what that role knew at
// each, and its seed is fixed, so nothing here depends on what was hidden from the role.
class Review {
 public:
  Review(std::shared_ptr<const Game> game, MatchHistory history, Role role, const TimeControl& control,
         std::size_t threads);

  [[nodiscard]] bool is_of(const Game& game, const MatchHistory& history) const;
  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] std::size_t choices() const { return states_.size(); }
  [[nodiscard]] const std::vector<JudgedMove>& judged() const { return judged_; }
  [[nodiscard]] bool is_done() const { return judged_.size() == choices(); }

  // A stop request leaves that choice to the next call. Throws InputError if the agent meets a fault.
  void judge_next(const std::stop_token& stop);

 private:
  // It holds much memory, so it goes when the last choice is judged.
  struct Analyst {
    explicit Analyst(const Review& review);

    std::unique_ptr<StateMachine> machine;
    Match match;
    SeatedAgent& agent;
    scene::Painter painter;
    std::optional<std::pair<std::size_t, Thought>> latest;  // by its state
  };

  Thought think(std::size_t state, const std::stop_token& stop);
  [[nodiscard]] bool alone_decides(std::size_t state) const;
  void describe(std::size_t state, Move played, Move best, JudgedMove& judged);

  std::shared_ptr<const Game> game_;
  MatchHistory history_;
  Role role_;
  TimeControl control_;
  std::size_t threads_;
  std::vector<std::size_t> states_;  // in which the role had a choice
  std::vector<JudgedMove> judged_;
  std::optional<Analyst> analyst_;
};

}  // namespace ludex::view
