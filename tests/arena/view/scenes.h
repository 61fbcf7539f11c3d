#pragma once

#include <string>
#include <vector>

#include "arena/history.h"
#include "arena/view/painter.h"
#include "tests/support/games.h"

namespace ludex::test {

// The text of a file in rulesets/.
std::string bundled(const std::string& file);

// Rule text in either syntax, which may include the library and the bundled rulesets' data.
std::shared_ptr<gdl::Program> load_with_library(const std::string& rules);

// A match on the relational engine, and its scenes.
struct Viewed {
  explicit Viewed(const std::string& rules, const std::map<std::string, std::string>& lists = {});

  // Each step has a move for each role, as Player::parse reads them.
  Viewed& play(const std::vector<std::string>& steps);
  void play_at_random(Random& random);

  // With everything in sight.
  view::Scene open(std::optional<Role> role = {});
  [[nodiscard]] view::Experience experience(Role role) const;
  view::Scene seen_by(Role role);

  Player player;
  MatchHistory history;
  view::Painter painter;
};

// The names of the pieces, as in "Q♠ A♥ +2", with counts as in "forest*3" and face-down ones at the end.
std::string contents(const view::Scene& scene, const std::string& place_id);
// Its clicks, as in "cell (at 1 1), cell (at 1 2) | cell (at 1 3)".
std::string clicks_of(const view::Scene& scene, const std::string& label);

}  // namespace ludex::test
