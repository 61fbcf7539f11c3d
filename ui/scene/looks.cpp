#include "ui/scene/looks.h"

#include <algorithm>
#include <set>

#include "gdl/formula.h"

namespace ludex::scene {
namespace {

constexpr int furthest_offset = 100;

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

void add_constants(const gdl::Pattern& pattern, const TermStore& terms, std::set<Term>& constants) {
  if (pattern.kind == gdl::Pattern::Kind::variable) return;
  const std::vector<gdl::Pattern> parts = gdl::arguments_of(pattern, terms);
  if (parts.empty()) constants.insert(pattern.term);
  for (const gdl::Pattern& part : parts) add_constants(part, terms, constants);
}

// All colours, but with those that are things in the game last: a red tile must not seem to be a player's.
std::vector<std::string> spare_colours(const gdl::Program& program) {
  TermStore& terms = *program.terms;
  const Term paints = terms.symbol("colour");
  std::set<Term> constants;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Pattern& argument : rule.head.arguments) {
      const bool only_paints = rule.head.relation == gdl::keyword::display &&
                               argument.kind != gdl::Pattern::Kind::variable &&
                               terms.functor(argument.term) == paints;
      if (!only_paints) add_constants(argument, terms, constants);
    }
  }
  std::vector<std::string> colours = colour_names();
  std::ranges::stable_partition(
      colours, [&](const std::string& name) { return !constants.contains(terms.symbol(name)); });
  return colours;
}

// What the look's own name says, before any advice.
Piece suggested_by(Term look, Placement placement, const std::vector<std::string>& colours_of_roles,
                   const DisplayAdvice& advice) {
  const TermStore& terms = advice.terms();
  const std::string name = terms.text(terms.functor(look));
  const std::span<const Term> parts = terms.arguments(look);
  const std::vector<Term>& roles = advice.program().roles;
  Piece piece;
  if (const auto role = std::ranges::find(roles, look); role != roles.end()) {
    piece.colour = colours_of_roles[static_cast<std::size_t>(role - roles.begin())];
    if (name == "x" || name == "o") piece.shape = name == "x" ? "cross" : "ring";
  } else if (parts.empty() && is_listed(colour_names(), name)) {
    piece.colour = name;
  } else if (const auto card = playing_card_name(look, terms)) {
    const std::string suit = terms.text(parts[1]);
    piece = {"", "playing_card", suit == "hearts" || suit == "diamonds" ? "red" : "black", *card};
  } else if (name == "die" && parts.size() == 1) {
    piece = {"", "die", "", advice.plain_words(parts[0])};
  } else {
    piece.shape = placement == Placement::in_a_zone ? "card" : "disc";
    const std::string shape = advice.name(Word::shape, look);
    // A shape of the author's choosing speaks for itself.
    const std::string own = advice.text(gdl::TextWord::name, look);
    if (shape.empty() || shape == "card" || shape == "text")
      piece.label = own.empty() ? advice.plain_words(look) : own;
  }
  return piece;
}

void add_regions(Word word, Term look, const DisplayAdvice& advice, Piece& piece) {
  std::vector<Term> parts;
  const std::size_t first = piece.regions.size();
  for (const Term term : advice.about(word, look)) {
    const Term part = advice.arguments(term)[1];
    if (parts.empty() || parts.back() != part) {
      parts.push_back(part);
      piece.regions.push_back({word == Word::path, advice.name(Word::colour, part), ""});
    }
    piece.regions.back().sides += advice.terms().text(advice.arguments(term)[2]);
  }
  for (Region& region : std::span(piece.regions).subspan(first))
    std::ranges::sort(region.sides, {}, [](char side) { return std::string_view("nesw").find(side); });
}

Piece without_emblems(Term look, Placement placement, const std::vector<std::string>& colours_of_roles,
                      DisplayAdvice& advice) {
  Piece piece = suggested_by(advice.original(look), placement, colours_of_roles, advice);
  const auto spell = [&](Word word, std::string& target) {
    if (const auto value = advice.value(word, look)) target = advice.plain_words(*value);
  };
  if (const std::string shape = advice.name(Word::shape, look); !shape.empty()) {
    if (shape != piece.shape && shape != "card" && shape != "text") piece.label.clear();
    piece.shape = shape;
  }
  spell(Word::colour, piece.colour);
  spell(Word::label, piece.label);
  piece.text = advice.text(gdl::TextWord::description, look);
  spell(Word::text, piece.text);
  spell(Word::cost, piece.cost);
  spell(Word::badge, piece.badge);
  piece.name = piece.label.empty() || piece.shape == "die" ? advice.words(look) : piece.label;
  for (const Term note : advice.about(Word::note, look))
    piece.notes.push_back(advice.plain_words(advice.arguments(note).back()));
  piece.turned = !advice.about(Word::turned, look).empty();
  if (const std::span<const Term> offsets = advice.about(Word::offset, look); !offsets.empty()) {
    piece.dx = advice.number(offsets.front(), 1, -furthest_offset, furthest_offset).value_or(0) / 100.0;
    piece.dy = advice.number(offsets.front(), 2, -furthest_offset, furthest_offset).value_or(0) / 100.0;
  }
  add_regions(Word::path, look, advice, piece);
  add_regions(Word::area, look, advice, piece);
  return piece;
}

}  // namespace

std::vector<std::string> role_colours(const DisplayAdvice& advice) {
  std::vector<std::string> colours;
  for (const Term role : advice.program().roles) {
    std::string& colour = colours.emplace_back(advice.name(Word::colour, role));
    const std::string name = advice.terms().text(role);
    for (const std::string& known : colour_names()) {
      if (colour.empty() && (name.starts_with(known) || name.ends_with("_" + known))) colour = known;
    }
    if (colour.empty() && name == "random") colour = "grey";
  }
  if (!is_listed(colours, "")) return colours;
  const std::vector<std::string> all = spare_colours(advice.program());
  for (std::size_t role = 0; role < colours.size(); ++role) {
    if (!colours[role].empty()) continue;
    const auto unused = std::ranges::find_if(all, [&](const auto& one) { return !is_listed(colours, one); });
    colours[role] = unused != all.end() ? *unused : all[role % all.size()];
  }
  return colours;
}

Piece piece_for(Term look, Placement placement, const std::vector<std::string>& colours_of_roles,
                DisplayAdvice& advice) {
  Piece piece = without_emblems(look, placement, colours_of_roles, advice);
  for (const Term emblem : advice.about(Word::emblem, look))
    piece.emblems.push_back(
        without_emblems(advice.arguments(emblem).back(), Placement::on_a_cell, colours_of_roles, advice));
  return piece;
}

int rank_in_zone(Term look, const DisplayAdvice& advice) {
  if (const auto order = advice.value(Word::order, look); order && is_integer(*order))
    return integer_value(*order);
  if (!playing_card_name(look, advice.terms())) return 0;
  // Red and black suits alternate.
  static const std::vector<std::string> suits = {"clubs", "diamonds", "spades", "hearts"};
  return static_cast<int>(std::ranges::find(suits, advice.terms().text(advice.arguments(look)[1])) -
                          suits.begin());
}

}  // namespace ludex::scene
