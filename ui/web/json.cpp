#include "ui/web/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace ludex::web {
namespace {

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Items, class Convert>
Json list_of(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json pieces_of(const std::vector<scene::Piece>& pieces) {
  return list_of(pieces, [](const scene::Piece& piece) { return json_of(piece); });
}

Json json_of_board(const scene::Board& board) {
  const auto heading = [](const scene::Heading& one) { return Json{{"at", one.at}, {"text", one.text}}; };
  const auto side = [](const scene::BoardSide& one) {
    return Json{{"colour", one.colour}, {"cells", one.cells}};
  };
  const auto cell = [](const scene::Cell& one) {
    return Json{{"id", one.id},
                {"x", one.x},
                {"y", one.y},
                {"name", one.name},
                {"label", one.label},
                {"shape", one.shape},
                {"colour", one.colour},
                {"pieces", pieces_of(one.pieces)},
                {"decides", one.decides}};
  };
  return {{"kind", scene::board_kind_names().at(static_cast<std::size_t>(board.kind))},
          {"title", board.title},
          {"colour", board.colour},
          {"cells", list_of(board.cells, cell)},
          {"links", board.links},
          {"sides", list_of(board.sides, side)},
          {"columns", list_of(board.columns, heading)},
          {"rows", list_of(board.rows, heading)}};
}

Json json_of_zone(const scene::Zone& zone) {
  return {{"id", zone.id},
          {"title", zone.title},
          {"owner", or_null(zone.owner)},
          {"row", zone.row},
          {"small", zone.small},
          {"ofDice", zone.of_dice},
          {"faceDown", zone.face_down},
          {"pieces", pieces_of(zone.pieces)}};
}

Json json_of_caption(const scene::Caption& caption) {
  return {{"name", caption.name}, {"description", caption.description}};
}

}  // namespace

Json json_of(const scene::Piece& piece) {
  const auto region = [](const scene::Region& one) {
    return Json{{"isPath", one.is_path}, {"colour", one.colour}, {"sides", one.sides}};
  };
  return {{"id", piece.id},
          {"shape", piece.shape},
          {"colour", piece.colour},
          {"label", piece.label},
          {"name", piece.name},
          {"text", piece.text},
          {"cost", piece.cost},
          {"badge", piece.badge},
          {"notes", piece.notes},
          {"count", piece.count},
          {"turned", piece.turned},
          {"dx", piece.dx},
          {"dy", piece.dy},
          {"regions", list_of(piece.regions, region)},
          {"emblems", pieces_of(piece.emblems)}};
}

Json json_of(const scene::SceneMove& move, const TermStore& terms) {
  return {{"move", terms.text(move.move)},
          {"label", move.label},
          {"description", move.description},
          {"clicks", move.clicks},
          {"preview", move.preview ? json_of(*move.preview) : Json()}};
}

Json json_of(const scene::Scene& scene, const TermStore& terms) {
  const auto counter = [](const scene::Counter& one) {
    return Json{{"owner", or_null(one.owner)}, {"name", one.name}, {"value", one.value}};
  };
  const auto table = [](const scene::FactTable& one) { return Json{{"name", one.name}, {"rows", one.rows}}; };
  const auto move = [&](const scene::SceneMove& one) { return json_of(one, terms); };
  return {{"boards", list_of(scene.boards, json_of_board)},
          {"zones", list_of(scene.zones, json_of_zone)},
          {"counters", list_of(scene.counters, counter)},
          {"facts", list_of(scene.facts, table)},
          {"drawnFacts", list_of(scene.drawn_facts, table)},
          {"moves", list_of(scene.moves, move)},
          {"phase", json_of_caption(scene.phase)},
          {"prompt", scene.prompt},
          {"advised", scene.advised},
          {"note", scene.note}};
}

Json json_of(const Snapshot& snapshot, const Session& session) {
  const Game& game = session.game();
  Json roles = Json::array();
  for (Role role = 0; role < game.role_count(); ++role) {
    const bool has_goal = role < snapshot.goals.size() && !game.is_chance(role);
    roles.push_back({{"id", scene::role_id(role)},
                     {"name", game.role_name(role)},
                     {"colour", snapshot.scene.role_colours.at(role)},
                     {"player", snapshot.players[role]},
                     {"isChance", game.is_chance(role)},
                     {"goal", has_goal ? Json(snapshot.goals[role]) : Json()},
                     {"score", role < snapshot.scores.size() ? or_null(snapshot.scores[role]) : Json()}});
  }
  const auto entry = [](const view::LogEntry& one) {
    return Json{{"step", one.step},
                {"role", or_null(one.role)},
                {"words", one.words},
                {"isSentence", one.is_sentence}};
  };
  const auto thought = [&](const ToldThought& one) { return json_of(one, session); };
  return {{"roles", roles},
          {"step", snapshot.step},
          {"length", snapshot.length},
          {"viewer", or_null(snapshot.viewpoint.role)},
          {"hidden", game.traits().hidden_information},
          {"seesAll", snapshot.viewpoint.sees_all},
          {"keepsSecrets", snapshot.keeps_secrets},
          {"curtain", snapshot.curtain},
          {"nextViewer", or_null(snapshot.next_viewer)},
          {"peopleToMove", snapshot.people_to_move},
          {"over", snapshot.over},
          {"finished", snapshot.finished},
          {"played", snapshot.played},
          {"unstored", ""},
          {"fault", snapshot.fault},
          {"canUndo", snapshot.can_undo},
          {"scene", json_of(snapshot.scene, game.terms())},
          {"log", list_of(snapshot.log, entry)},
          {"caption", json_of_caption(snapshot.caption)},
          {"result", snapshot.result},
          {"thoughts", list_of(snapshot.thoughts, thought)}};
}

Json json_of(const std::vector<scene::Board>& boards) { return list_of(boards, json_of_board); }

Json json_of(const ToldThought& told, const Session& session) {
  const table::Thought& thought = told.thought;
  const TermStore& terms = session.game().terms();
  const SearchReport& report = thought.report;
  const auto of_move = [&](const SearchReport::OfMove& one) {
    return Json{{"move", terms.text(one.move)}, {"label", told.labels.at(one.move)},
                {"value", or_null(one.value)},  {"visits", one.visits},
                {"proved", one.proved},         {"probability", or_null(one.probability)}};
  };
  Json line = Json::array();
  for (const JointMove& moves : report.main_line) {
    for (Role role = 0; role < moves.size(); ++role) {
      if (moves[role] != no_move) line.push_back({{"role", role}, {"words", told.labels.at(moves[role])}});
    }
  }
  return {{"role", thought.role},
          {"step", or_null(told.step)},
          {"move", terms.text(thought.move)},
          {"label", told.labels.at(thought.move)},
          {"value", or_null(report.value)},
          {"solved", report.solved},
          {"nodes", report.nodes},
          {"playouts", report.playouts},
          {"seconds", thought.elapsed.count()},
          {"note", report.note},
          {"moves", list_of(report.moves, of_move)},
          {"mainLine", line}};
}

Json json_of(const BeliefView& beliefs) {
  const auto chance = [](const BeliefView::Chance& one) {
    return Json{{"piece", json_of(one.piece)}, {"probability", one.probability}};
  };
  const auto place = [&](const BeliefView::Place& one) {
    return Json{{"title", one.title},
                {"owner", or_null(one.owner)},
                {"holdsPieces", one.holds_pieces},
                {"chances", list_of(one.chances, chance)}};
  };
  return {{"role", beliefs.role},
          {"guessed", beliefs.guessed},
          {"exact", beliefs.exact},
          {"found", beliefs.found},
          {"places", list_of(beliefs.places, place)}};
}

}  // namespace ludex::web
