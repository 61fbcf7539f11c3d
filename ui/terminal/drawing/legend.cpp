#include "ui/terminal/drawing/legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/spelling.h"

namespace ludex::terminal {
namespace {

constexpr std::size_t longest_mark = 3;

std::string capital(std::string letter) {
  if (letter.size() == 1) letter[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(letter[0])));
  return letter;
}

// The best first. All but the last word give their initials, and the last gives each of its letters in turn.
std::vector<std::string> marks_to_try(const scene::Piece& piece) {
  std::vector<std::string> marks;
  if (piece.shape == "cross") marks.emplace_back("X");
  if (piece.shape == "ring") marks.emplace_back("O");
  if (piece.shape == "block" && piece.colour.empty()) marks.emplace_back("#");
  if (piece.shape == "across" || piece.shape == "upright")
    marks.emplace_back(piece.shape == "across" ? "-" : "|");
  static const std::map<std::string, std::pair<const char*, const char*>> figurines = {
      {"king", {"♔", "♚"}},   {"queen", {"♕", "♛"}},  {"rook", {"♖", "♜"}},
      {"bishop", {"♗", "♝"}}, {"knight", {"♘", "♞"}}, {"pawn", {"♙", "♟"}}};
  if (const auto man = figurines.find(piece.shape);
      man != figurines.end() && piece.name.ends_with(piece.shape))
    marks.emplace_back(piece.colour == "white" ? man->second.first : man->second.second);
  if (width_of(piece.name) == 2) marks.push_back(piece.name);
  if (!piece.label.empty() && width_of(piece.label) <= longest_mark) marks.push_back(piece.label);

  std::vector<std::vector<std::string>> words;
  std::istringstream name(piece.name);
  for (std::string word; words.size() < longest_mark && name >> word;) words.push_back(characters_of(word));
  if (words.empty()) return marks;
  std::string initials;
  for (std::size_t word = 0; word + 1 < words.size(); ++word) initials += words[word].front();
  for (const std::string& letter : words.back()) marks.push_back(initials + capital(letter));
  return marks;
}

}  // namespace

std::string Legend::mark(const scene::Piece& piece) {
  const Kind kind{piece.name, piece.colour};
  used_.insert(kind);
  if (const auto known = marks_.find(kind); known != marks_.end()) return known->second;
  for (const std::string& mark : marks_to_try(piece)) {
    if (taken_.insert(mark).second) return marks_[kind] = mark;
  }
  for (int number = 1;; ++number) {
    const std::string mark = "*" + std::to_string(number);
    if (taken_.insert(mark).second) return marks_[kind] = mark;
  }
}

std::string Legend::take_key(const Style& style) {
  std::vector<std::string> entries;
  for (const Kind& kind : used_) {
    const auto& [name, colour] = kind;
    const std::string& mark = marks_.at(kind);
    const bool is_shared = std::ranges::count(used_, name, &Kind::first) > 1;
    if (lower_case(mark) == lower_case(name) && !is_shared) continue;
    entries.push_back(style.fill(mark, colour) + " " +
                      style.ink(is_shared ? fmt::format("{} {}", colour, name) : name));
  }
  used_.clear();
  return style.flow("  ", entries, "   ");
}

}  // namespace ludex::terminal
