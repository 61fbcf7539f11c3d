#include "ui/scene/decisive.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "base/errors.h"

namespace ludex::scene {
namespace {

constexpr std::size_t shortest_line = 3;
constexpr std::size_t most_trials = 600;

bool are_neighbours(const Cell& a, const Cell& b) { return std::hypot(a.x - b.x, a.y - b.y) < 1.1; }

// The shortest chain of stones that joins two sides of their own colour.
std::set<std::string> chain_between(const BoardSide& from, const BoardSide& to, const Board& board) {
  const auto has_stone = [&](std::size_t cell) {
    return std::ranges::count(board.cells[cell].pieces, from.colour, &Piece::colour) > 0;
  };
  std::map<std::size_t, std::size_t> reached_from;
  std::vector<std::size_t> queue;
  const auto reach = [&](std::size_t cell, std::size_t before) {
    if (has_stone(cell) && reached_from.try_emplace(cell, before).second) queue.push_back(cell);
  };
  for (const std::size_t cell : from.cells) reach(cell, cell);
  std::size_t done = 0;
  for (; done < queue.size() && std::ranges::count(to.cells, queue[done]) == 0; ++done) {
    for (std::size_t next = 0; next < board.cells.size(); ++next) {
      if (are_neighbours(board.cells[queue[done]], board.cells[next])) reach(next, queue[done]);
    }
  }
  std::set<std::string> chain;
  if (done == queue.size()) return chain;
  for (std::size_t cell = queue[done]; chain.insert(board.cells[cell].id).second;) cell = reached_from[cell];
  return chain;
}

// Rules may keep their own account of chains, and then the stones themselves settle nothing.
std::set<std::string> chain_between_sides(const Scene& scene) {
  for (const Board& board : scene.boards) {
    for (auto from = board.sides.begin(); from != board.sides.end(); ++from) {
      const auto to = std::ranges::find(from + 1, board.sides.end(), from->colour, &BoardSide::colour);
      if (from->colour.empty() || to == board.sides.end()) continue;
      if (std::set<std::string> chain = chain_between(*from, *to, board); !chain.empty()) return chain;
    }
  }
  return {};
}

// Drops ever smaller runs of the items, for as long as `can_drop` allows. Gives nothing if it takes too long.
template <class CanDrop>
std::vector<std::string> needed_of(std::vector<std::string> items, const CanDrop& can_drop) {
  std::size_t trials = 0;
  for (std::size_t run = (items.size() + 1) / 2; run > 0; run /= 2) {
    for (std::size_t first = 0; first < items.size();) {
      if (++trials > most_trials) return {};
      const auto start = items.begin() + static_cast<std::ptrdiff_t>(first);
      const auto end = start + static_cast<std::ptrdiff_t>(std::min(run, items.size() - first));
      if (can_drop(std::span(start, end))) {
        items.erase(start, end);
      } else {
        first += run;
      }
    }
  }
  return items;
}

bool is_straight(const std::vector<const Cell*>& cells) {
  const Cell& a = *cells.front();
  const Cell& b = *cells.back();
  return std::ranges::all_of(cells, [&](const Cell* cell) {
    return std::abs((cell->x - a.x) * (b.y - a.y) - (cell->y - a.y) * (b.x - a.x)) < 0.01;
  });
}

}  // namespace

void DecisivePieces::mark(const FactBounds& facts, const DrawnFacts& drawn, Scene& scene) {
  if (facts != last_facts_) {
    try {
      last_found_ = find(facts, drawn, scene);
    } catch (const InputError&) {
      last_found_.clear();
    }
    if (last_found_.empty()) last_found_ = chain_between_sides(scene);
    last_facts_ = facts;
  }
  for (Board& board : scene.boards) {
    for (Cell& cell : board.cells) cell.decides = last_found_.contains(cell.id);
  }
}

DecisivePieces::Cells DecisivePieces::find(const FactBounds& facts, const DrawnFacts& drawn,
                                           const Scene& scene) {
  std::map<std::string, std::vector<std::string>> by_colour;
  Cells occupied;
  for (const Board& board : scene.boards) {
    for (const Cell& cell : board.cells) {
      if (cell.pieces.empty()) continue;
      by_colour[cell.pieces.back().colour].push_back(cell.id);
      occupied.insert(cell.id);
    }
  }
  if (drawn.empty() || program_.roles.size() < 2) return {};
  for (const auto& [colour, cells] : by_colour) {
    Cells doubted = occupied;
    for (const std::string& cell : cells) doubted.erase(cell);
    if (cells.size() < shortest_line || !is_settled_without(doubted, facts, drawn)) continue;
    const std::vector<std::string> needed = needed_of(cells, [&](std::span<const std::string> some) {
      Cells more = doubted;
      more.insert(some.begin(), some.end());
      const bool is_settled = is_settled_without(more, facts, drawn);
      if (is_settled) doubted = std::move(more);
      return is_settled;
    });
    // A count of all the pieces rests on each of them, and is no line.
    const bool is_count = needed.size() == occupied.size() && facts.is_settled();
    if (needed.size() >= shortest_line && !is_count) return {needed.begin(), needed.end()};
  }
  return {};
}

bool DecisivePieces::is_settled_without(const Cells& doubted, const FactBounds& facts,
                                        const DrawnFacts& drawn) {
  namespace keyword = gdl::keyword;
  if (!rules_)
    rules_.emplace(program_, std::array<gdl::RelationId, 2>{keyword::terminal, keyword::goal}, deadline_);
  FactBounds fewer = facts;
  std::erase_if(fewer.must, [&](Term fact) {
    const auto place = drawn.find(fact);
    return place != drawn.end() && doubted.contains(place->second);
  });
  rules_->assume(fewer);
  return rules_->holds(keyword::terminal, Bound::must) && std::ranges::all_of(program_.roles, [&](Term role) {
           return program_.terms->text(role) == "random" ||
                  !rules_->ask(keyword::goal, Bound::must, {role}).empty();
         });
}

std::string evident_result(const Scene& scene, const gdl::Program& program) {
  if (scene.boards.size() != 1) return "";
  const Board& board = scene.boards.front();
  std::vector<const Cell*> line;
  for (const Cell& cell : board.cells) {
    if (cell.decides) line.push_back(&cell);
  }
  if (line.empty()) {
    const bool is_full =
        std::ranges::none_of(board.cells, [](const Cell& cell) { return cell.pieces.empty(); });
    return is_full && program.roles.size() > 1 ? "The board is full." : "";
  }
  const Piece& piece = line.front()->pieces.back();
  const auto role = std::ranges::find(scene.role_colours, piece.colour) - scene.role_colours.begin();
  std::string owner =
      role < std::ssize(program.roles) ? program.terms->text(program.roles[role]) : piece.name;
  owner.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(owner.front())));
  if (std::ranges::count(board.sides, piece.colour, &BoardSide::colour) == 2)
    return owner + " has joined its two sides.";
  return is_straight(line) ? fmt::format("{} has {} in a line.", owner, line.size()) : "";
}

}  // namespace ludex::scene
