#include "ui/terminal/drawing/scene_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ui/terminal/drawing/board_text.h"
#include "ui/terminal/drawing/tile_text.h"

namespace ludex::terminal {
namespace {

using scene::Piece;
using scene::Scene;

std::string describe(const Piece& piece, const Style& style) {
  std::vector<std::string> details = piece.notes;
  if (!piece.badge.empty()) details.insert(details.begin(), piece.badge);
  if (!piece.cost.empty()) details.insert(details.begin(), "cost " + piece.cost);
  if (piece.turned) details.emplace_back("turned");
  std::string text = style.ink(piece.name, piece.colour);
  if (!details.empty()) text += style.ink(fmt::format(" [{}]", fmt::join(details, ", ")));
  return piece.count > 1 ? fmt::format("{} x{}", text, piece.count) : text;
}

// The counters and the zones of one role, or of none.
std::string draw_belongings(const Scene& scene, std::optional<Role> owner, const std::string& heading,
                            const Style& style) {
  std::vector<std::string> counters;
  for (const scene::Counter& counter : scene.counters) {
    if (counter.owner == owner)
      counters.push_back(style.ink(counter.name) + " " + style.ink(counter.value, "bold"));
  }
  std::string zones;
  for (const scene::Zone& zone : scene.zones) {
    if (zone.owner != owner) continue;
    std::vector<std::string> items;
    for (const Piece& piece : zone.pieces) items.push_back(describe(piece, style));
    if (zone.face_down > 0) items.push_back(fmt::format("{} face down", zone.face_down));
    if (items.empty()) items.push_back(style.ink("empty", "faint"));
    zones += style.flow((owner ? "  " : "") + style.ink(zone.title) + ": ", items);
  }
  if (!counters.empty()) return style.flow(owner ? heading + ": " : "", counters) + zones;
  return owner && !zones.empty() ? heading + ":\n" + zones : zones;
}

std::string draw_small_print(const Scene& scene, const Style& style) {
  std::set<std::string> lines;
  for (const scene::Zone& zone : scene.zones) {
    for (const Piece& piece : zone.pieces) {
      if (!piece.text.empty()) lines.insert(style.ink("  " + piece.name + ": " + piece.text, "faint") + "\n");
    }
  }
  return fmt::to_string(fmt::join(lines, ""));
}

// The tiles that the moves would put down, or else those that lie off the board.
std::vector<std::pair<Piece, std::string>> loose_tiles(const Scene& scene) {
  std::map<std::string, Piece> by_name;
  for (const scene::SceneMove& move : scene.moves) {
    if (move.preview && !move.preview->regions.empty())
      by_name.try_emplace(move.preview->name, *move.preview);
  }
  const bool has_previews = !by_name.empty();
  for (const scene::Zone& zone : scene.zones) {
    for (const Piece& piece : zone.pieces) {
      if (!has_previews && !piece.regions.empty()) by_name.try_emplace(piece.name, piece);
    }
  }
  std::vector<std::pair<Piece, std::string>> tiles;
  for (const auto& [name, piece] : by_name) tiles.emplace_back(piece, name);
  return tiles;
}

// A spot is there to be clicked. Here it shows the word that tells its move from the others.
scene::Board with_named_spots(scene::Board board, const Scene& scene) {
  for (scene::Cell& cell : board.cells) {
    for (Piece& piece : cell.pieces) {
      if (piece.shape != "spot") continue;
      const auto move =
          std::ranges::find(scene.moves, std::vector<scene::Click>{{piece.id}}, &scene::SceneMove::clicks);
      if (move != scene.moves.end()) piece.label = last_word(move->label);
    }
  }
  return board;
}

// The role's name, and its colour if pieces go by that.
std::string heading_for(const Scene& scene, Role role, const std::string& name, const Style& style) {
  const std::string colour = role < scene.role_colours.size() ? scene.role_colours[role] : "";
  const auto has_that_name = [&](const scene::Cell& cell) {
    return std::ranges::count(cell.pieces, colour, &Piece::name) > 0;
  };
  const bool is_news = colour != name && !scene.boards.empty() &&
                       std::ranges::any_of(scene.boards.front().cells, has_that_name);
  return style.ink(is_news ? name + " (" + colour + ")" : name, colour);
}

std::string draw_facts(const scene::FactTable& table, const Style& style) {
  std::vector<std::string> rows;
  for (const std::vector<std::string>& row : table.rows) {
    if (!row.empty()) rows.push_back(style.ink(fmt::to_string(fmt::join(row, " "))));
  }
  return rows.empty() ? style.ink(table.name) + "\n" : style.flow(style.ink(table.name) + ": ", rows);
}

}  // namespace

std::string draw_scene(const Scene& scene, const std::vector<std::string>& roles, Legend& legend,
                       const Style& style) {
  std::string text;
  for (const scene::Board& board : scene.boards)
    text += draw_board(with_named_spots(board, scene), legend, style) + "\n";
  text += draw_tiles(loose_tiles(scene), legend, style);
  if (const std::string key = legend.take_key(style); !key.empty()) text += key + "\n";
  for (Role role = 0; role < roles.size(); ++role)
    text += draw_belongings(scene, role, heading_for(scene, role, roles[role], style), style);
  text += draw_belongings(scene, std::nullopt, "", style) + draw_small_print(scene, style);
  for (const scene::FactTable& table : scene.facts) text += draw_facts(table, style);
  return scene.note.empty() ? text : text + style.ink(scene.note, "faint") + "\n";
}

}  // namespace ludex::terminal
