#include "match/lists/deck_line.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/option_type.h"

namespace ludex::lists {
namespace {

using Kind = DeckLine::Kind;
using Form = DeckLine::Form;
constexpr auto npos = std::string_view::npos;

// "Sideboard (15 cards)" and "// Lands" become sideboard and land.
std::string heading_word(std::string_view text) {
  std::string word = letters_of(text);
  std::erase_if(word, [](unsigned char byte) { return std::isdigit(byte) != 0; });
  if (word.ends_with('s')) word.pop_back();
  if (word.ends_with("card")) word.resize(word.size() - 4);
  static const std::set<std::string> decks = {"main", "maindeck", "mainboard", "decklist"};
  return decks.contains(word) ? "deck" : word;
}

std::optional<DeckLine> heading_in(std::string_view text) {
  static const std::set<std::string> sections = {
      "deck",     "commander", "creature",    "land",         "spell",    "otherspell",          "instant",
      "sorcerie", "sorcery",   "enchantment", "planeswalker", "artifact", "instantsandsorcerie", "battle"};
  static const std::set<std::string> other_decks_of_forge = {"avatar",     "plane",      "scheme",
                                                             "conspiracy", "attraction", "sticker"};
  const std::string word = heading_word(text);
  const bool aside = names_a_sideboard(word) || other_decks_of_forge.contains(word);
  if (!aside && !sections.contains(word)) return std::nullopt;
  return DeckLine{.kind = Kind::heading, .name = word, .aside = aside};
}

std::optional<DeckLine> with_the_count_first(std::string_view text, const ItemNames& names) {
  const std::size_t end = text.find_first_of(" \t,;");
  if (end == npos || !number_in(trimmed(text.substr(0, end), "x\""))) return std::nullopt;
  std::string_view name = trimmed(text.substr(end), " \t,;");
  if (name.starts_with("x ") && !names.find(name)) name.remove_prefix(2);
  if (name.starts_with('[') && !names.find(name)) name = trimmed(name.substr(name.find(']') + 1));
  return card_line(name, trimmed(text.substr(0, end)), names);
}

// What has no count in front has no remark either, since the number in "Goblin (M19) 4" might be either.
DeckLine with_the_count_last(std::string_view text, const ItemNames& names) {
  if (const auto item = names.find(text)) return {Kind::card, {}, item, 1, false, Form::name_alone};
  const std::size_t gap = text.find_last_of(" \t,;:(");
  const std::string_view count = trimmed(text.substr(gap + 1), ")\"");
  if (gap == npos || !number_in(trimmed(count, "x")))
    return {.kind = Kind::title, .name = std::string(text), .form = Form::name_alone};

  std::string_view name = trimmed(text.substr(0, gap));
  const bool has_a_cross = name.ends_with(" x") && !names.find(name);
  if (has_a_cross) name.remove_suffix(2);
  DeckLine line = card_line(name, count, names);
  line.item = names.find(name);
  if (has_a_cross || count.find('x') != npos || std::string_view("\t,;").find(text[gap]) != npos) return line;
  line.form = Form::number_last;
  if (!line.item) line.kind = Kind::title;
  return line;
}

// For a spreadsheet that has no header.
std::optional<DeckLine> in_cells(const Row& row, const ItemNames& names) {
  std::vector<std::string_view> counts;
  std::optional<std::string_view> name;
  for (const CsvCell& cell : row.cells) {
    if (!name && names.find(cell.text)) {
      name = cell.text;
    } else if (count_in(cell.text)) {
      counts.push_back(cell.text);
    }
  }
  if (!name) return std::nullopt;
  DeckLine line = card_line(*name, counts.empty() ? "" : counts.front(), names);
  if (counts.size() > 1) line.fault = "this line has several numbers; head the right column Count";
  return line;
}

DeckLine card_or_title(std::string_view text, const Row& row, const ItemNames& names) {
  const std::optional<DeckLine> first = with_the_count_first(text, names);
  if (first && first->item) return *first;
  DeckLine line = with_the_count_last(text, names);
  if (line.item) return line;
  const std::size_t comment = std::min({text.find('#'), text.find('%'), text.rfind(" //")});
  if (DeckLine shorter = with_the_count_last(trimmed(text.substr(0, comment)), names);
      shorter.item || line.kind == Kind::title)
    line = std::move(shorter);
  if (line.item) return line;
  if (std::optional<DeckLine> cells = in_cells(row, names)) return *cells;
  if (row.is_a_total() || heading_word(text) == "total" ||
      (heading_word(text).empty() && text.ends_with("cards")))
    return {};
  if (first) return *first;
  if (line.kind == Kind::card) return line;
  if (std::optional<DeckLine> heading = heading_in(text)) return *heading;
  const DeckLine alone = card_line(line.name, "1", names);
  const bool starts_with_a_count = with_the_count_first(trimmed(text, "-*. "), names).has_value();
  if (starts_with_a_count || (row.cells.size() > 1 && row.has_a_number()) || alone.item ||
      names.nearest(alone.name))
    line.kind = Kind::card;
  if (alone.item) line.fault = "write the count before the name";
  return line;
}

DeckLine line_in(std::string_view text, const Row& row, const ItemNames& names) {
  if (letters_of(text).empty()) return {};
  if (text.starts_with('#') || text.starts_with('%') || text.starts_with("//"))
    return heading_in(letters_of(text).starts_with("sideboard") ? "sideboard" : text)
        .value_or(DeckLine{.kind = Kind::comment});
  const std::size_t colon = text.find(':');
  const std::optional<DeckLine> label = colon == npos ? std::nullopt : heading_in(text.substr(0, colon));
  if (!label || names.find(text) || heading_in(text)) return card_or_title(text, row, names);
  DeckLine line = card_or_title(trimmed(text.substr(colon + 1)), row, names);
  if (label->name == "deck" && (!line.item || line.form == Form::name_alone)) return *label;  // and its name
  line.kind = Kind::card;
  line.aside |= label->aside;
  return line;
}

}  // namespace

void DeckLine::set_count(std::string_view written) {
  count = count_in(written).value_or(0);
  fault = count < 0 ? "a count cannot be negative" : "";
  if (!count_in(written))
    fault = written.empty() ? "this line has no whole number for the count"
                            : must_be("a count", "a whole number from 0", written);
}

DeckLine card_line(std::string_view name, std::string_view count, const ItemNames& names) {
  constexpr std::size_t longest_name = 200;
  DeckLine line{Kind::card, std::string(name), names.find(name)};
  line.set_count(count);
  // The name is the longest beginning that the game has, since it may hold these signs too.
  for (std::size_t end = longest_name; !line.item && end > 0;) {
    end = name.find_last_of("([<{*^|#%/", end - 1);
    if (end == npos) break;
    line.item = names.find(name.substr(0, end));
    if (line.item || (name[end] != '/' && end > 0)) line.name = name.substr(0, end);
  }
  for (std::size_t at = line.name.size(); (at = name.find_first_of("([#", at)) != npos; ++at)
    line.aside |= names_a_sideboard(name.substr(at, name.find_first_of(")]#", at + 1) - at));
  return line;
}

DeckLine read_deck_line(const Row& row, const gdl::Source& source, const ItemNames& names) {
  DeckLine line = line_in(trimmed(folded(source.text(row.line)), " \t\n\"',;"), row, names);
  line.place = row.line;
  return line;
}

bool names_a_sideboard(std::string_view text) {
  static const std::set<std::string> words = {"sideboard",  "sideboarded", "sidedeck",    "side",     "sb",
                                              "maybeboard", "maybe",       "considering", "companion"};
  return text.find("{nodeck}") != npos ||
         words.contains(heading_word(text.substr(0, text.find_first_of(",{"))));
}

}  // namespace ludex::lists
