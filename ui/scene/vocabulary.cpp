#include "ui/scene/vocabulary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/spelling.h"

namespace ludex::scene {
namespace {

struct Form {
  Word word;
  std::string_view written;

  [[nodiscard]] std::string_view name() const { return written.substr(0, written.find('(')); }
  [[nodiscard]] bool takes(std::size_t arity) const {
    const auto listed = static_cast<std::size_t>(std::ranges::count(written, ',')) + 1;
    return written.ends_with("...)") ? arity >= listed : arity == listed;
  }
};

constexpr std::array forms = {
    Form{Word::grid, "grid(Width, Height)"},
    Form{Word::grid, "grid(Width, Height, Var)"},
    Form{Word::hex_rhombus, "hex_rhombus(Size)"},
    Form{Word::hex_rhombus, "hex_rhombus(Size, Var)"},
    Form{Word::hex_triangle, "hex_triangle(Size)"},
    Form{Word::hex_triangle, "hex_triangle(Size, Var)"},
    Form{Word::board, "board(Kind)"},
    Form{Word::cell, "cell(Cell)"},
    Form{Word::cell, "cell(Cell, X, Y)"},
    Form{Word::link, "link(Cell, Cell)"},
    Form{Word::side, "side(Name, Cell)"},
    Form{Word::flip, "flip(Role)"},
    Form{Word::zone, "zone(Zone)"},
    Form{Word::zone, "zone(Zone, Role, Row)"},
    Form{Word::size, "size(Zone, Count)"},
    Form{Word::piece, "piece(Place, Look)"},
    Form{Word::piece, "piece(Place, Look, Count)"},
    Form{Word::pieces, "pieces(Var)"},
    Form{Word::counter, "counter(Name, Value)"},
    Form{Word::counter, "counter(Role, Name, Value)"},
    Form{Word::shape, "shape(Thing, Shape)"},
    Form{Word::colour, "colour(Thing, Colour)"},
    Form{Word::label, "label(Thing, Text)"},
    Form{Word::text, "text(Look, Text)"},
    Form{Word::cost, "cost(Look, Text)"},
    Form{Word::badge, "badge(Look, Text)"},
    Form{Word::note, "note(Look, Text)"},
    Form{Word::turned, "turned(Look)"},
    Form{Word::offset, "offset(Look, Right, Up)"},
    Form{Word::order, "order(Look, Number)"},
    Form{Word::like, "like(Look, Other)"},
    Form{Word::emblem, "emblem(Look, Other)"},
    Form{Word::area, "area(Look, Part, Side)"},
    Form{Word::path, "path(Look, Part, Side)"},
    Form{Word::click, "click(Role, Move, Thing...)"},
    Form{Word::preview, "preview(Move, Look)"},
    Form{Word::just, "just(Term)"},
};

}  // namespace

std::optional<Word> word_for(std::string_view name, std::size_t arity) {
  for (const Form& form : forms) {
    if (form.name() == name && form.takes(arity)) return form.word;
  }
  return std::nullopt;
}

std::vector<std::string_view> written_forms() {
  std::vector<std::string_view> all;
  for (const Form& form : forms) all.push_back(form.written);
  return all;
}

std::string complaint_about(std::string_view name, std::size_t arity) {
  std::vector<std::string> names;
  std::vector<std::string_view> right;
  for (const Form& form : forms) {
    names.emplace_back(form.name());
    if (form.name() == name) right.push_back(form.written);
  }
  if (right.empty()) return fmt::format("display has no word {}{}", name, did_you_mean(name, names));
  return fmt::format("{} has {} argument{} here; write {}", name, arity, arity == 1 ? "" : "s",
                     fmt::join(right, " or "));
}

const std::vector<std::string>& colour_names() {
  static const std::vector<std::string> names = {"blue",   "red",   "green", "yellow", "purple",
                                                 "orange", "teal",  "pink",  "brown",  "grey",
                                                 "white",  "black", "sand"};
  return names;
}

const std::vector<std::string>& shape_names() {
  static const std::vector<std::string> names = {
      "disc",  "ring",   "cross",        "block",  "text",   "spot",  "pawn",  "meeple",
      "house", "shield", "star",         "flag",   "sun",    "drop",  "tree",  "flame",
      "skull", "die",    "playing_card", "card",   "tile",   "blank", "hole",  "tray",
      "ridge", "small",  "chequered",    "knight", "bishop", "rook",  "queen", "king",
      "crown", "across", "upright",      "dark",   "light",  "point"};
  return names;
}

const std::vector<std::string>& board_kind_names() {
  static const std::vector<std::string> names = {"squares", "hexes", "graph", "mosaic", "tiles", "track"};
  return names;
}

const std::vector<std::string>& tile_side_names() {
  static const std::vector<std::string> names = {"n", "e", "s", "w"};
  return names;
}

const std::vector<std::string>* choices_for(Word word) {
  switch (word) {
    case Word::board: return &board_kind_names();
    case Word::shape: return &shape_names();
    case Word::colour: return &colour_names();
    case Word::area:
    case Word::path: return &tile_side_names();
    default: return nullptr;
  }
}

std::string complaint_about_choice(Word word, const std::string& value) {
  const std::vector<std::string>& choices = *choices_for(word);
  const std::string_view name = std::ranges::find(forms, word, &Form::word)->name();
  return fmt::format("{} cannot be {}{}", word == Word::area || word == Word::path ? "a side" : name, value,
                     did_you_mean(value, choices, fmt::format("; use {}", fmt::join(choices, ", "))));
}

}  // namespace ludex::scene
