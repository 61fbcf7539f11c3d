#include "ui/scene/grid/piece_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

namespace ludex::scene {
namespace {

bool is_a_number(const std::string& name) { return name.find_first_not_of("-0123456789") == name.npos; }

void make_a_draughtsman(const std::string& kind, Piece& piece) {
  piece.label.clear();
  piece.name = piece.colour + (kind == "king" ? " king" : " man");
  if (kind == "king") piece.emblems.push_back({"", "crown", "yellow", "", "crown"});
}

void choose_shape(const GridStyle& style, Piece& piece) {
  static const std::map<std::string, std::string> chessmen = {
      {"k", "king"}, {"q", "queen"}, {"r", "rook"}, {"b", "bishop"}, {"n", "knight"}, {"p", "pawn"}};
  static const std::set<std::string> obstacles = {"wall", "block", "blocked", "hole", "obstacle"};
  const auto chessman = std::ranges::find_if(chessmen, [&](const auto& names) {
    return names.second == piece.label || (names.first == piece.label && !piece.colour.empty());
  });
  const std::string kind = chessman != chessmen.end() ? chessman->second : "";
  if (piece.label == "x" || piece.label == "o") {
    piece.shape = std::exchange(piece.label, {}) == "x" ? "cross" : "ring";
  } else if (piece.label == "checker" || piece.label == "man" ||
             (style.has_draughtsmen && (kind == "pawn" || kind == "king"))) {
    make_a_draughtsman(kind, piece);
  } else if (!kind.empty()) {
    piece = {"", kind, piece.colour, "", piece.colour.empty() ? kind : piece.colour + " " + kind};
  } else if (obstacles.contains(piece.label)) {
    piece = {"", "block", "grey", "", piece.name};
  } else if (piece.colour.empty() && is_a_number(piece.label)) {
    piece = {"", "text", "", piece.label, piece.name};
  }
}

}  // namespace

PieceNames::PieceNames(const DisplayAdvice& advice, const std::vector<std::string>& colours_of_roles)
    : terms_(advice.terms()) {
  for (std::size_t role = 0; role < colours_of_roles.size(); ++role)
    roles_.emplace_back(terms_.text(advice.program().roles[role]), colours_of_roles[role]);
  std::erase_if(spare_colours_,
                [&](const auto& colour) { return std::ranges::count(colours_of_roles, colour) > 0; });
}

Piece PieceNames::piece_for(Term family, const std::vector<Term>& values, const GridStyle& style) const {
  Piece piece;
  std::vector<std::string> names;
  std::vector<std::string> rest;
  for (const Term value : values) {
    std::string name = names.emplace_back(terms_.text(value));
    if (piece.colour.empty()) piece.colour = take_colour(name, style);
    if (!name.empty()) rest.push_back(name);
  }
  piece.name = values.empty() ? terms_.text(family) : fmt::format("{}", fmt::join(names, " "));
  piece.label = fmt::format("{}", fmt::join(rest, " "));
  if (values.empty()) {
    piece.label = piece.name;
    piece.colour = take_colour(piece.label, style);
    if (piece.colour.empty()) piece.shape = "block";
  }
  choose_shape(style, piece);
  if (piece.shape == "disc" && piece.colour.empty() && !values.empty() && !spare_colours_.empty())
    piece.colour = spare_colours_[terms_.stable_hash(values.front()) % spare_colours_.size()];
  return piece;
}

// Removes the part of the name that says whose it is.
std::string PieceNames::take_colour(std::string& name, const GridStyle& style) const {
  std::vector<std::pair<std::string, std::string>> owners = roles_;
  for (const std::string& colour : colour_names()) owners.emplace_back(colour, colour);
  for (const auto& [owner, colour] : owners) {
    if (name != owner && (owner.size() < 3 || !name.starts_with(owner))) continue;
    if (name != "x" && name != "o") name.erase(0, name.find_first_not_of("_-", owner.size()));
    return colour;
  }
  if (name.size() > 2 || is_a_number(name)) return "";
  // As w and wk are white's, and x is xplayer's. Otherwise they are whoever's was seen to move them.
  const auto has_initial = [&](const auto& role) {
    return role.first[0] == name[0] && role.first != "random";
  };
  const auto mover = style.movers_by_initial.find(name[0]);
  const bool is_named = std::ranges::count_if(roles_, has_initial) == 1;
  if (!is_named && mover == style.movers_by_initial.end()) return "";
  const auto& owner = is_named ? *std::ranges::find_if(roles_, has_initial) : roles_[mover->second];
  if (name != "x" && name != "o") name.erase(0, 1);
  return owner.second;
}

}  // namespace ludex::scene
