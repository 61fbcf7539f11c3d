#include "search/net/chains/board.h"

#include <fmt/format.h>

#include "search/net/stored_terms.h"

namespace ludex::net {
namespace {

InputError malformed_board() { return InputError{"the network is damaged: its board is malformed"}; }

std::uint32_t number_among(std::vector<Term>& names, Term name, std::size_t most) {
  const auto place = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
  if (place == most) throw malformed_board();
  if (place == names.size()) names.push_back(name);
  return place;
}

}  // namespace

StoneBoard::StoneBoard(const std::vector<std::string>& sentences, TermStore& terms) {
  std::vector<Term> side_names;
  const auto cell = [&](Term name) { return number_among(cell_names, name, most_cells); };
  neighbours.resize(most_cells);
  sides.resize(most_sides);
  for (const std::string& text : sentences) {
    const Term sentence = term_in_a_network(text, terms);
    const std::span<const Term> parts = terms.arguments(sentence);
    const std::string kind = fmt::format("{}/{}", terms.text(terms.functor(sentence)), parts.size());
    if (kind == "link/2") {
      const Cell from = cell(parts[0]);
      const Cell to = cell(parts[1]);
      neighbours[from].push_back(to);
      neighbours[to].push_back(from);
    } else if (kind == "side/2") {
      sides[number_among(side_names, parts[0], most_sides)].push_back(cell(parts[1]));
    } else if (kind == "stone/3") {
      stones[parts[2]] = {number_among(owner_names, parts[0], most_owners), cell(parts[1])};
    } else if (kind == "move/2") {
      cells_of_moves[parts[1]] = cell(parts[0]);
    } else {
      throw malformed_board();
    }
  }
  neighbours.resize(cell_names.size());
  sides.resize(side_names.size());
  for (const std::vector<Cell>& cells : neighbours) {
    if (cells.size() > most_neighbours) throw malformed_board();
  }
}

std::vector<std::string> StoneBoard::sentences(const TermStore& terms) const {
  std::vector<std::string> lines;
  const auto name = [&](Cell cell) { return terms.text(cell_names[cell]); };
  for (Cell cell = 0; cell < neighbours.size(); ++cell) {
    for (const Cell other : neighbours[cell]) {
      if (cell < other) lines.push_back(fmt::format("(link {} {})", name(cell), name(other)));
    }
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (const Cell cell : sides[side]) lines.push_back(fmt::format("(side {} {})", side, name(cell)));
  }
  for (const auto& [fact, stone] : stones) {
    lines.push_back(fmt::format("(stone {} {} {})", terms.text(owner_names[stone.owner]), name(stone.cell),
                                terms.text(fact)));
  }
  for (const auto& [move, cell] : cells_of_moves)
    lines.push_back(fmt::format("(move {} {})", name(cell), terms.text(move)));
  std::ranges::sort(lines);
  return lines;
}

}  // namespace ludex::net
