#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/view/table_view.h"
#include "ui/web/belief_view.h"
#include "ui/web/store.h"

namespace ludex::web {

// A search's report, with the words for its moves where it was made.
struct ToldThought {
  table::Thought thought;
  std::optional<std::size_t> step;  // that it chose; none for a hint
  std::map<Move, std::string> labels;
};

// All that the page is told of a match.
struct Snapshot {
  std::size_t step = 0;
  std::size_t length = 0;
  std::vector<std::string> players;  // for each role
  view::Viewpoint viewpoint;
  bool keeps_secrets = false;  // a person is seated in a game with hidden information
  // People share the screen, and none has it now. There is then no viewer, scene or log.
  bool curtain = false;
  std::optional<Role> next_viewer;  // who may lift the curtain
  std::vector<Role> people_to_move;
  bool over = false;
  bool finished = false;  // the last step is the end of the game, though an earlier one may be shown
  bool played = false;
  std::string fault;
  std::vector<int> goals;
  std::vector<std::optional<std::int32_t>> scores;
  bool can_undo = false;
  scene::Scene scene;
  std::vector<view::LogEntry> log;
  scene::Caption caption;             // of the game
  std::string result;                 // why it ended
  std::vector<ToldThought> thoughts;  // each agent's latest
};

// A match as the page may see it. The table is private, so this is the one place that decides what is told.
// While it keeps secrets, all that it returns is made from the viewer's own observations.
class Session {
 public:
  // Whether to drop the steps after the present one, if there are any.
  enum class LaterSteps : bool { keep, drop };

  // A saved match starts at its first state, and has no secrets from whoever opened it.
  Session(std::shared_ptr<const Game> game, MatchSettings settings, table::TablePlan plan,
          const std::optional<gdl::Source>& saved);
  // Goes on from where an earlier session was.
  Session(std::shared_ptr<const Game> game, MatchSettings settings, table::TablePlan plan,
          const MatchProgress& progress);

  [[nodiscard]] const Game& game() const { return *game_; }
  Snapshot snapshot();
  // These two are for the store. They hold the seed and the secrets.
  [[nodiscard]] const MatchSettings& settings() const { return settings_; }
  [[nodiscard]] MatchProgress progress() const;

  // These throw InputError for what cannot be done now, and Refusal for what would tell a secret or lose
  // steps that are to be kept.
  // Lets the agents choose, and makes the step unless a person must choose too or it is stopped.
  // Both name the step that they are meant for, since a request may be overtaken by another.
  void step(std::size_t step, const std::stop_token& stop);
  void play(std::size_t step, const std::string& move, LaterSteps later);
  void undo(LaterSteps later);
  void go_to(std::size_t step);
  // With no role, it shows everything if it may.
  void look_as(std::optional<Role> role);
  // For when it is not known who is at the screen.
  void lower_curtain() { curtain_ = is_shared(); }
  void reveal();

  // As they were at that step, from the present viewpoint.
  std::vector<scene::Board> boards_at(std::size_t step);
  ToldThought hint(const std::stop_token& stop);
  // An agent's own beliefs would tell of its cards, so while those are secret they are estimated.
  BeliefView beliefs(Role role, const std::stop_token& stop);
  std::vector<why::Answer> why(const std::string& question, const std::stop_token& stop);
  [[nodiscard]] std::string save() const;

  struct Finished {
    std::shared_ptr<const Game> game;
    MatchHistory history;
  };
  // For a view::Review, which tells only what that role knew. The viewer must be free to know that.
  [[nodiscard]] Finished to_review(Role role) const;

 private:
  [[nodiscard]] bool is_hidden() const { return game_->traits().hidden_information; }
  [[nodiscard]] bool is_shared() const { return keeps_secrets_ && table_->people().size() > 1; }
  [[nodiscard]] bool has_ended() const { return table_->history().position().terminal || !fault_.empty(); }
  [[nodiscard]] bool is_reviewing() const;
  [[nodiscard]] view::Viewpoint viewpoint() const;
  [[nodiscard]] std::vector<Role> awaited() const;
  [[nodiscard]] std::optional<Role> next_viewer() const;
  void check_curtain_is_up() const;
  void check_may_drop(LaterSteps later) const;
  void advance();
  void note_players(std::size_t first_step);
  void hand_over_if_due();
  ToldThought tell(const table::Thought& thought, std::size_t state);
  void add_thoughts(Snapshot& snapshot);

  std::shared_ptr<const Game> game_;
  MatchSettings settings_;
  std::unique_ptr<table::Table> table_;
  view::TableView view_;
  std::vector<std::string>
      players_;  // who made each role's moves, which in a saved match is not who sits there
  bool keeps_secrets_;
  bool curtain_ = false;
  bool played_ = false;
  std::optional<Role> looking_as_;  // always a person while there are secrets
  std::string fault_;               // of the step after the last
};

}  // namespace ludex::web
