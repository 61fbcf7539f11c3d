#include "tests/ui/scene/scenes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/files.h"

namespace ludex::test {
namespace {

std::span<const Move> legal_moves(const StateInfo& position, std::optional<Role> role) {
  if (!role || position.terminal || position.choices[*role].moves.front() == no_move) return {};
  return position.choices[*role].moves;
}

std::string listed(const std::vector<scene::Piece>& pieces, int face_down) {
  std::vector<std::string> names;
  for (const scene::Piece& piece : pieces)
    names.push_back(piece.count == 1 ? piece.name : fmt::format("{}*{}", piece.name, piece.count));
  if (face_down > 0) names.push_back(fmt::format("+{}", face_down));
  return fmt::format("{}", fmt::join(names, " "));
}

}  // namespace

std::string bundled_text(const std::string& file) {
  return std::string(gdl::Source::read(rulesets_folder() / file).text());
}

std::shared_ptr<gdl::Program> load_with_library(const std::string& rules) {
  return gdl::load_rules({rulesets_folder() / "test.gdl", rules},
                         {gdl::Notation::automatic, {}, rulesets_folder() / "library", true});
}

Viewed::Viewed(const std::string& rules, const std::map<std::string, std::string>& lists)
    : player(load_with_library(rules)),
      history(*player.machine, Setups(player.game->traits().program, lists).first()),
      painter(*player.game) {}

Viewed& Viewed::play(const std::vector<std::string>& steps) {
  for (const std::string& step : steps) history.add(*player.machine, player.parse(step));
  return *this;
}

void Viewed::play_at_random(Random& random) {
  JointMove moves;
  for (const Choices& choices : history.position().choices)
    moves.push_back(choices.moves[choices.draw(random)]);
  history.add(*player.machine, moves);
}

scene::Scene Viewed::open(std::optional<Role> role) {
  scene::OpenView view{history.last()};
  if (!history.moves.empty()) {
    view.before = &history.states[history.moves.size() - 1];
    view.moves = history.moves.back();
  }
  return painter.paint(view, role, legal_moves(history.position(), role));
}

scene::ObservationHistory Viewed::observations(Role role) const {
  return scene::observations_of(history, role, history.moves.size());
}

scene::Scene Viewed::seen_by(Role role) {
  return painter.paint(observations(role), legal_moves(history.position(), role));
}

std::string contents(const scene::Scene& scene, const std::string& place_id) {
  for (const scene::Zone& zone : scene.zones) {
    if (zone.id == place_id) return listed(zone.pieces, zone.face_down);
  }
  for (const scene::Board& board : scene.boards) {
    const auto cell = std::ranges::find(board.cells, place_id, &scene::Cell::id);
    if (cell != board.cells.end()) return listed(cell->pieces, 0);
  }
  return "(no such place)";
}

std::string clicks_of(const scene::Scene& scene, const std::string& label) {
  const auto move = std::ranges::find(scene.moves, label, &scene::SceneMove::label);
  if (move == scene.moves.end()) return "(no such move)";
  std::vector<std::string> clicks;
  for (const scene::Click& click : move->clicks) clicks.push_back(fmt::format("{}", fmt::join(click, " | ")));
  return fmt::format("{}", fmt::join(clicks, ", "));
}

}  // namespace ludex::test
