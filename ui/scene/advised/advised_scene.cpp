#include "ui/scene/advised/advised_scene.h"

#include <algorithm>
#include <set>

#include "ui/scene/looks.h"

namespace ludex::scene {
namespace {

constexpr int largest_count = 1000;
constexpr int furthest_row = 9;

class SceneBuilder {
 public:
  SceneBuilder(DisplayAdvice& advice, std::optional<Role> viewer, LayoutCache& layouts)
      : advice_(advice),
        terms_(advice.terms()),
        viewer_(viewer),
        board_(build_board(advice, viewer, layouts)) {
    scene_.role_colours = role_colours(advice);
  }

  Scene run(std::span<const Term> known_facts, std::span<const Move> legal_moves, DrawnFacts& drawn) {
    std::vector<Term> zones(advice_.all(Word::zone).begin(), advice_.all(Word::zone).end());
    std::ranges::stable_sort(zones, {},
                             [&](Term term) { return rank_in_zone(terms_.arguments(term)[0], advice_); });
    for (const Term term : zones) add_zone(term);
    place_facts(known_facts, drawn);
    place_pieces();
    for (const Term term : advice_.all(Word::size)) add_face_down(term);
    for (const Term term : advice_.all(Word::counter)) add_counter(term);
    for (const Term term : advice_.all(Word::click)) {
      if (const auto role = advice_.role(term, 0); role && role == viewer_)
        advised_clicks_[terms_.arguments(term)[1]].push_back(term);
    }
    for (const Move move : legal_moves) add_move(move);
    if (!board_.board.cells.empty()) scene_.boards.push_back(std::move(board_.board));
    return std::move(scene_);
  }

 private:
  struct Placed {
    Term place;
    std::string id;
  };

  // A zone is drawn beside its owner, so the title need not name them.
  [[nodiscard]] std::string title_of(Term zone, Term owner) const {
    if (advice_.value(Word::label, zone)) return advice_.words(zone);
    std::vector<Term> parts(terms_.arguments(zone).begin(), terms_.arguments(zone).end());
    if (const auto own = std::ranges::find(parts, owner); own != parts.end()) parts.erase(own);
    return advice_.words(parts.empty() ? terms_.functor(zone) : terms_.compound(terms_.functor(zone), parts));
  }

  void add_zone(Term term) {
    const std::span<const Term> parts = terms_.arguments(term);
    Zone zone{"zone " + terms_.text(parts[0])};
    zone.title = title_of(parts[0], parts.size() == 3 ? parts[1] : no_term);
    zone.small = advice_.name(Word::shape, parts[0]) == "small";
    zone.of_dice = advice_.name(Word::shape, parts[0]) == "die";
    if (parts.size() == 3) {
      zone.owner = advice_.role(term, 1);
      if (terms_.text(parts[2]) != "centre") zone.row = advice_.number(term, 2, 1, furthest_row).value_or(1);
    }
    if (board_.cells.contains(parts[0]) || !zones_.try_emplace(parts[0], scene_.zones.size()).second)
      return advice_.complain(term, 0, "{} is already a cell or a zone");
    scene_.zones.push_back(std::move(zone));
  }

  bool put(Term place, Term look, int count) {
    const auto cell = board_.cells.find(place);
    const auto zone = zones_.find(place);
    const bool on_board = cell != board_.cells.end();
    if (!on_board && zone == zones_.end()) return false;
    if (count == 0) return true;
    Piece piece =
        piece_for(look, on_board ? Placement::on_a_cell : Placement::in_a_zone, scene_.role_colours, advice_);
    piece.id = "piece " + terms_.text(place) + " " + terms_.text(look);
    piece.count = count;
    placed_[look].push_back({place, piece.id});
    std::vector<Piece>& pieces =
        on_board ? board_.board.cells[cell->second].pieces : scene_.zones[zone->second].pieces;
    // Whatever else is on a cell stands on its tile.
    pieces.insert(on_board && piece.shape == "tile" ? pieces.begin() : pieces.end(), std::move(piece));
    return true;
  }

  // The cell that these arguments start by naming, and how many of them it takes.
  [[nodiscard]] std::pair<Term, std::size_t> cell_named_by(std::span<const Term> parts) const {
    if (parts.size() >= 2) {
      const Term pair = terms_.find(terms_.symbol("at"), parts.first(2));
      if (board_.cells.contains(pair)) return {pair, 2};
    }
    if (!parts.empty() && board_.cells.contains(parts[0])) return {parts[0], 1};
    return {no_term, 0};
  }

  void place_facts(std::span<const Term> facts, DrawnFacts& drawn) {
    std::set<Term> names;
    for (const auto& [word, arity] : {std::pair(Word::pieces, 1U), std::pair(Word::grid, 3U),
                                      std::pair(Word::hex_rhombus, 2U), std::pair(Word::hex_triangle, 2U)}) {
      for (const Term term : advice_.all(word)) {
        if (terms_.arguments(term).size() == arity) names.insert(terms_.arguments(term).back());
      }
    }
    for (const Term fact : facts) {
      const Term name = terms_.functor(fact);
      const auto [cell, used] = cell_named_by(terms_.arguments(fact));
      if (!names.contains(name) || used == 0) continue;
      const std::span<const Term> rest = terms_.arguments(fact).subspan(used);
      put(cell, rest.empty() ? name : rest.size() == 1 ? rest[0] : terms_.compound(name, rest), 1);
      drawn[fact] = board_.board.cells[board_.cells.at(cell)].id;
    }
  }

  void place_pieces() {
    std::vector<Term> pieces(advice_.all(Word::piece).begin(), advice_.all(Word::piece).end());
    const auto look_of = [&](Term term) { return terms_.arguments(term)[1]; };
    std::ranges::stable_sort(pieces, [&](Term a, Term b) {
      const auto by_rank = rank_in_zone(look_of(a), advice_) <=> rank_in_zone(look_of(b), advice_);
      return std::is_lt(std::is_eq(by_rank) ? terms_.compare(look_of(a), look_of(b)) : by_rank);
    });
    for (const Term term : pieces) {
      const std::span<const Term> parts = terms_.arguments(term);
      const int count = parts.size() == 3 ? advice_.number(term, 2, 0, largest_count).value_or(0) : 1;
      if (!put(parts[0], parts[1], count)) advice_.complain(term, 0, "{} is not a cell or a zone");
    }
  }

  void add_face_down(Term term) {
    const auto found = zones_.find(terms_.arguments(term)[0]);
    if (found == zones_.end()) return advice_.complain(term, 0, "{} is not a zone");
    Zone& zone = scene_.zones[found->second];
    zone.face_down = advice_.number(term, 1, 0, largest_count).value_or(0);
    for (const Piece& piece : zone.pieces) zone.face_down = std::max(0, zone.face_down - piece.count);
  }

  void add_counter(Term term) {
    const std::span<const Term> parts = terms_.arguments(term);
    scene_.counters.push_back({parts.size() == 3 ? advice_.role(term, 0) : std::nullopt,
                               advice_.words(parts[parts.size() - 2]), advice_.words(parts.back())});
  }

  // Those in the viewer's own zones, if there are any.
  [[nodiscard]] Click pieces_like(Term look, bool in_zones_only) const {
    Click own;
    Click others;
    const auto found = placed_.find(look);
    if (found == placed_.end()) return {};
    for (const Placed& piece : found->second) {
      const auto zone = zones_.find(piece.place);
      if (zone == zones_.end() && in_zones_only) continue;
      const std::optional<Role> owner =
          zone != zones_.end() ? scene_.zones[zone->second].owner : std::nullopt;
      if (owner && owner != viewer_ && in_zones_only) continue;
      (owner && owner == viewer_ ? own : others).push_back(piece.id);
    }
    return own.empty() ? others : own;
  }

  [[nodiscard]] Click ids_of(Term thing) const {
    if (const auto cell = board_.cells.find(thing); cell != board_.cells.end())
      return {board_.board.cells[cell->second].id};
    if (const auto zone = zones_.find(thing); zone != zones_.end()) return {scene_.zones[zone->second].id};
    if (Click pieces = pieces_like(thing, false); !pieces.empty()) return pieces;
    const std::vector<Term>& roles = advice_.program().roles;
    const auto role = std::ranges::find(roles, thing);
    return role != roles.end() ? Click{role_id(static_cast<Role>(role - roles.begin()))} : Click{};
  }

  // Several terms for one move offer alternatives at each click.
  std::vector<Click> clicks_from(const std::vector<Term>& advised) {
    std::vector<Click> clicks;
    for (const Term term : advised) {
      const std::span<const Term> things = terms_.arguments(term).subspan(2);
      clicks.resize(std::max(clicks.size(), things.size()));
      for (std::size_t index = 0; index < things.size(); ++index) {
        const Click ids = ids_of(things[index]);
        if (ids.empty()) {
          advice_.complain(term, index + 2, "{} is not on the scene");
          return {};
        }
        for (const std::string& id : ids) {
          if (std::ranges::count(clicks[index], id) == 0) clicks[index].push_back(id);
        }
      }
    }
    return clicks;
  }

  // The cells and the cards that its arguments name.
  [[nodiscard]] std::vector<Click> clicks_named_by(Move move) const {
    std::vector<Click> clicks;
    for (std::span<const Term> parts = terms_.arguments(move); !parts.empty();) {
      const auto [cell, used] = cell_named_by(parts);
      if (Click ids = used > 0 ? ids_of(cell) : pieces_like(parts[0], true); !ids.empty())
        clicks.push_back(std::move(ids));
      parts = parts.subspan(std::max<std::size_t>(used, 1));
    }
    return clicks;
  }

  void add_move(Move move) {
    const auto advised = advised_clicks_.find(move);
    SceneMove& shown = scene_.moves.emplace_back(SceneMove{move, advice_.words(move)});
    shown.clicks = advised != advised_clicks_.end() ? clicks_from(advised->second) : clicks_named_by(move);
    if (const auto look = advice_.value(Word::preview, move))
      shown.preview = piece_for(*look, Placement::on_a_cell, scene_.role_colours, advice_);
  }

  DisplayAdvice& advice_;
  TermStore& terms_;
  std::optional<Role> viewer_;
  AdvisedBoard board_;
  Scene scene_;
  std::map<Term, std::size_t> zones_;
  std::map<Term, std::vector<Placed>> placed_;  // by their looks
  std::map<Move, std::vector<Term>> advised_clicks_;
};

}  // namespace

Scene build_scene(DisplayAdvice& advice, std::span<const Term> known_facts, std::optional<Role> viewer,
                  std::span<const Move> legal_moves, LayoutCache& layouts, DrawnFacts& drawn) {
  return SceneBuilder(advice, viewer, layouts).run(known_facts, legal_moves, drawn);
}

}  // namespace ludex::scene
