#include "ui/terminal/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sstream>

#include "gdl/source.h"
#include "tournament/report/table.h"

namespace ludex::terminal {
namespace {

// Numbers in the terminal's table of 256 colours.
struct Shade {
  int colour;
  int writing;  // that can be read on it
};

const Shade* shade_named(const std::string& name) {
  static const std::map<std::string, Shade> shades = {
      {"blue", {33, 231}},   {"red", {160, 231}},   {"green", {34, 16}},  {"yellow", {178, 16}},
      {"purple", {98, 231}}, {"orange", {208, 16}}, {"teal", {37, 16}},   {"pink", {211, 16}},
      {"brown", {130, 231}}, {"grey", {244, 16}},   {"white", {254, 16}}, {"black", {236, 231}},
      {"sand", {180, 16}}};
  const auto found = shades.find(name);
  return found == shades.end() ? nullptr : &found->second;
}

}  // namespace

std::string Style::ink(std::string_view text, const std::string& colour) const {
  std::string shown = report::printable(text);
  if (!coloured) return shown;
  if (colour == "faint" || colour == "bold")
    return fmt::format("\x1B[{}m{}\x1B[m", colour == "bold" ? 1 : 2, shown);
  const Shade* shade = shade_named(colour);
  if (shade == nullptr || colour == "black" || colour == "white") return shown;
  return fmt::format("\x1B[38;5;{}m{}\x1B[m", shade->colour, shown);
}

std::string Style::fill(std::string_view text, const std::string& colour) const {
  const Shade* shade = shade_named(colour);
  if (!coloured || shade == nullptr) return ink(text);
  return fmt::format("\x1B[48;5;{};38;5;{}m{}\x1B[m", shade->colour, shade->writing, ink(text));
}

std::string Style::flow(const std::string& heading, const std::vector<std::string>& items,
                        std::string_view separator) const {
  if (items.empty()) return "";
  const std::size_t indent = std::min<std::size_t>(width_of(heading), 12);
  std::string text = heading + items.front();
  std::size_t used = width_of(text);
  for (std::size_t index = 1; index < items.size(); ++index) {
    const std::size_t length = width_of(items[index]);
    text += separator;
    used += separator.size() + length;
    if (used >= width) {
      text.erase(text.find_last_not_of(' ') + 1);
      text += "\n" + std::string(indent, ' ');
      used = indent + length;
    }
    text += items[index];
  }
  return text + "\n";
}

std::string Style::paragraphs(const std::string& text, const std::string& colour) const {
  std::string shown;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::vector<std::string> words;
    std::istringstream rest(line);
    for (std::string word; rest >> word;) words.push_back(ink(word, colour));
    shown += words.empty() ? "\n" : flow("", words, " ");
  }
  return shown;
}

std::string Style::columns(const std::vector<std::string>& items) const {
  if (items.empty()) return "";
  const std::size_t pitch = width_of(std::ranges::max(items, {}, width_of)) + 3;
  const std::size_t across = std::max<std::size_t>(width / pitch, 1);
  const std::size_t down = (items.size() + across - 1) / across;
  std::string text;
  for (std::size_t row = 0; row < down; ++row) {
    text += "  ";
    for (std::size_t index = row; index < items.size(); index += down)
      text += items[index] +
              (index + down < items.size() ? std::string(pitch - width_of(items[index]), ' ') : "\n");
  }
  return text;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  bool in_code = false;
  for (const char byte : text) {
    in_code |= byte == '\x1B';
    if (!in_code && gdl::starts_character(byte)) ++width;
    in_code &= byte != 'm';
  }
  return width;
}

std::string last_word(const std::string& text) { return text.substr(text.rfind(' ') + 1); }

std::vector<std::string> characters_of(std::string_view text) {
  std::vector<std::string> characters;
  for (const char byte : report::printable(text)) {
    if (gdl::starts_character(byte)) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

void Canvas::put(int row, int column, std::string_view text, const std::string& colour, bool filled) {
  for (const std::string& character : characters_of(text))
    rows_[row][column++] = filled ? style_.fill(character, colour) : style_.ink(character, colour);
}

std::string Canvas::lines() const {
  if (rows_.empty()) return "";
  int left = std::numeric_limits<int>::max();
  for (const auto& [row, characters] : rows_) left = std::min(left, characters.begin()->first);
  std::string text;
  int last_row = rows_.begin()->first;
  for (const auto& [row, characters] : rows_) {
    text.append(row - last_row, '\n');
    last_row = row;
    int next = left - 2;
    for (const auto& [column, character] : characters) {
      text.append(column - next, ' ') += character;
      next = column + 1;
    }
    text.erase(text.find_last_not_of(' ') + 1);
  }
  return text + "\n";
}

}  // namespace ludex::terminal
