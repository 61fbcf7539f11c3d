#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/why/answer.h"
#include "ui/scene/painter.h"
#include "ui/table/table.h"
#include "ui/web/belief_view.h"

namespace ludex::web {

// One thing that was done or seen in a step.
struct LogEntry {
  std::size_t step = 0;  // from 1
  std::optional<Role> role;
  std::string words;
};

// All that the page is told of a match.
struct Snapshot {
  std::size_t step = 0;
  std::size_t length = 0;
  std::vector<std::string> players;  // for each role
  std::optional<Role> viewer;        // whose side of the table is shown, and whose moves
  bool sees_all = true;
  bool keeps_secrets = false;  // a person is seated in a game with hidden information
  std::vector<Role> people_to_move;
  bool over = false;
  std::string fault;
  std::vector<int> goals;
  std::vector<std::optional<std::int32_t>> scores;
  bool can_undo = false;
  scene::Scene scene;
  std::vector<LogEntry> log;
  // Each agent's latest, and the step that it chose.
  std::vector<std::pair<std::size_t, table::Thought>> thoughts;
};

// A match as the page may see it. The table is private, so this is the one place that decides what is told.
// While it keeps secrets, all that it returns is made from the viewer's own experience.
class Session {
 public:
  // A saved match starts at its first state, and has no secrets from whoever opened it.
  Session(std::shared_ptr<const Game> game, table::TablePlan plan, const std::optional<gdl::Source>& saved);

  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] std::string words(Term term) const { return painter_.words(term); }
  Snapshot snapshot();

  // These throw InputError for what cannot be done now, and Refusal for what would tell a secret.
  // Lets the agents choose, and makes the step unless a person must choose too or it is stopped.
  // Both name the step that they are meant for, since a request may be overtaken by another.
  void step(std::size_t step, const std::stop_token& stop);
  void play(std::size_t step, const std::string& move);
  void undo();
  void go_to(std::size_t step);
  // With no role, it shows everything if it may.
  void look_as(std::optional<Role> role);
  void reveal();

  table::Thought hint(const std::stop_token& stop);
  // An agent's own beliefs would tell of its cards, so while those are secret they are estimated.
  BeliefView beliefs(Role role, const std::stop_token& stop);
  std::vector<why::Answer> why(const std::string& question);
  [[nodiscard]] std::string save() const;

 private:
  [[nodiscard]] bool is_hidden() const { return game_->traits().hidden_information; }
  [[nodiscard]] bool sees_all() const { return !is_hidden() || !looking_as_; }
  [[nodiscard]] std::optional<Role> viewer() const;
  [[nodiscard]] scene::Experience experience(Role role) const;
  void advance();
  void add_to_log(std::size_t step, std::vector<LogEntry>& log) const;
  void add_thoughts(Snapshot& snapshot) const;

  std::shared_ptr<const Game> game_;
  std::unique_ptr<table::Table> table_;
  scene::Painter painter_;
  bool keeps_secrets_;
  std::optional<Role> looking_as_;  // always a person while there are secrets
  std::string fault_;               // of the step after the last
};

}  // namespace ludex::web
