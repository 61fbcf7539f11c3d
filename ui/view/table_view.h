#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "authoring/why/answer.h"
#include "ui/scene/painter.h"
#include "ui/table/table.h"
#include "ui/view/match_log.h"

// What the terminal and the page tell of a match.
namespace ludex::view {

struct Viewpoint {
  std::optional<Role> role;  // whose side of the table is shown, and whose moves
  bool sees_all = true;      // otherwise there is a role, and only what it knows is told
};

// The present step of a table, which must outlive it. All that it says to someone who does not see all is
// made from that role's observations, and never from the state.
class TableView {
 public:
  explicit TableView(const table::Table& table) : table_(table), painter_(table.game()) {}

  [[nodiscard]] scene::Painter& painter() { return painter_; }
  [[nodiscard]] std::string words(Term term) const { return painter_.words(term); }
  [[nodiscard]] scene::ObservationHistory observations(Role role) const;

  // The game's name, and how to play it.
  [[nodiscard]] scene::Caption caption() const { return painter_.caption(); }
  // With the phase, and a prompt if there are moves.
  scene::Scene scene(Viewpoint viewpoint, std::span<const Move> moves) {
    return scene_at(table_.step(), viewpoint, moves);
  }
  // These two are of any state of the match, by its index.
  scene::Scene scene_at(std::size_t step, Viewpoint viewpoint, std::span<const Move> moves);
  std::string words_at(std::size_t step, Viewpoint viewpoint, Term term);
  // Of the steps from index `first` up to `last`. With `only_news` it leaves out each percept that was also
  // seen a step earlier.
  std::vector<LogEntry> log(Viewpoint viewpoint, std::size_t first, std::size_t last, bool only_news);
  // Why the game has ended. Empty if it has not, or if neither the rules' text nor the board tells the
  // viewer.
  std::string result(Viewpoint viewpoint);
  // The question may name a move as the scene would. Someone who does not see all may ask only about their
  // moves. Throws InputError and Cancelled.
  std::vector<why::Answer> why(Viewpoint viewpoint, const std::string& question, const std::stop_token& stop);

 private:
  [[nodiscard]] scene::OpenView open_view(std::size_t step) const;

  const table::Table& table_;
  scene::Painter painter_;
  std::map<std::optional<Role>, MatchLog> logs_;  // by the role that sees only its own part
};

// A question for `why` at the end of the history, from words such as "play swamp" or "cell 1 2 x". Other text
// is left as it is.
std::string question_from(const std::string& text, const MatchHistory& history);

// A line for each answer, with its reasons indented beneath it.
std::string as_text(const std::vector<why::Answer>& answers, const gdl::Program& program);

// Throws InputError if the search ended before it knew anything of any move, so that its choice is no advice.
void check_is_advice(const table::Thought& hint);

}  // namespace ludex::view
