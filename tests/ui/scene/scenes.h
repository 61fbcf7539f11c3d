#pragma once

#include <string>
#include <vector>

#include "match/history.h"
#include "tests/support/games.h"
#include "ui/scene/painter.h"

namespace ludex::test {

// The text of a file in rulesets/.
std::string bundled_text(const std::string& file);

// Rule text in either syntax, which may include the library and the bundled rulesets' data.
std::shared_ptr<gdl::Program> load_with_library(const std::string& rules);

// A match on the relational engine, and its scenes.
struct Viewed {
  explicit Viewed(const std::string& rules, const std::map<std::string, std::string>& lists = {});

  // Each step has a move for each role, as Player::parse reads them.
  Viewed& play(const std::vector<std::string>& steps);
  void play_at_random(Random& random);

  // With everything in sight.
  scene::Scene open(std::optional<Role> role = {});
  [[nodiscard]] scene::ObservationHistory observations(Role role) const;
  scene::Scene seen_by(Role role);

  Player player;
  MatchHistory history;
  scene::Painter painter;
};

// The names of the pieces, as in "Q♠ A♥ +2", with counts as in "forest*3" and face-down ones at the end.
std::string contents(const scene::Scene& scene, const std::string& place_id);
// Its clicks, as in "cell (at 1 1), cell (at 1 2) | cell (at 1 3)".
std::string clicks_of(const scene::Scene& scene, const std::string& label);

}  // namespace ludex::test
