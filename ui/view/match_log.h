#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/history.h"
#include "ui/scene/painter.h"

namespace ludex::view {

// One thing that was done or seen in a step.
struct LogEntry {
  std::size_t step = 0;      // from 1
  std::optional<Role> role;  // none for what is not a move
  std::string words;
  bool is_sentence = false;  // the author's, which stands alone; otherwise it names a move or a percept
};

// Its sentence, or such as "white: move a 2".
std::string phrase_for(const LogEntry& entry, const Game& game);

// A match in words, for one who sees all or for one role. Each step is worked out once.
class MatchLog {
 public:
  // With a role, only what that role knows is told.
  explicit MatchLog(std::optional<Role> role) : role_(role) {}

  // As TableView::log.
  std::vector<LogEntry> entries(const MatchHistory& history, scene::Painter& painter, std::size_t first,
                                std::size_t last, bool only_news);

 private:
  struct Line {
    LogEntry entry;
    bool is_news = true;
  };
  struct ToldStep {
    JointMove moves;  // only to tell when the match has taken another line
    std::vector<Line> lines;
  };

  [[nodiscard]] std::vector<Line> tell(const MatchHistory& history, scene::Painter& painter,
                                       std::size_t step) const;

  std::optional<Role> role_;
  std::vector<ToldStep> told_;
  scene::ObservationHistory observations_;  // of those steps
};

}  // namespace ludex::view
