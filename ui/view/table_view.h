#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "authoring/why/answer.h"
#include "ui/scene/painter.h"
#include "ui/table/table.h"

// What the terminal and the page tell of a match.
namespace ludex::view {

struct Viewpoint {
  std::optional<Role> role;  // whose side of the table is shown, and whose moves
  bool sees_all = true;      // otherwise there is a role, and only what it knows is told
};

// One thing that was done or seen in a step.
struct LogEntry {
  std::size_t step = 0;      // from 1
  std::optional<Role> role;  // none for a percept that is not a move
  std::string words;
};

// The present step of a table, which must outlive it.
class TableView {
 public:
  explicit TableView(const table::Table& table) : table_(table), painter_(table.game()) {}

  [[nodiscard]] scene::Painter& painter() { return painter_; }
  [[nodiscard]] std::string words(Term term) const { return painter_.words(term); }
  [[nodiscard]] scene::ObservationHistory observations(Role role) const;

  scene::Scene scene(Viewpoint viewpoint, std::span<const Move> moves);
  // Of the step with this index. With `only_news` it leaves out what was also seen a step earlier.
  [[nodiscard]] std::vector<LogEntry> log(Viewpoint viewpoint, std::size_t step, bool only_news) const;
  // The question may name a move as the scene would. Someone who does not see all may ask only about their
  // moves. Throws InputError and Cancelled.
  std::vector<why::Answer> why(Viewpoint viewpoint, const std::string& question, const std::stop_token& stop);

 private:
  [[nodiscard]] bool idles(std::size_t step, Role role) const;
  [[nodiscard]] std::vector<LogEntry> open_log(std::size_t step) const;
  [[nodiscard]] LogEntry entry_for(Term percept, std::size_t step) const;

  const table::Table& table_;
  scene::Painter painter_;
};

// A question for `why` at the end of the history, from words such as "play swamp" or "cell 1 2 x". Other text
// is left as it is.
std::string question_from(const std::string& text, const MatchHistory& history);

// A line for each answer, with its reasons indented beneath it.
std::string as_text(const std::vector<why::Answer>& answers, const gdl::Program& program);

// Throws InputError if the search ended before it knew anything of any move, so that its choice is no advice.
void check_is_advice(const table::Thought& hint);

}  // namespace ludex::view
