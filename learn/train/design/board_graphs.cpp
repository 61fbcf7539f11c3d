#include "learn/train/design/board_graphs.h"

#include <numeric>
#include <set>

#include "interpreter/queries/rule_queries.h"
#include "interpreter/relational/database.h"

namespace ludex::train {
namespace {

using Cell = net::StoneBoard::Cell;
using Neighbours = std::vector<std::vector<Cell>>;

using Tuples = RuleQueries::Tuples;

// In the order of terms. It is empty if they are too many for a board.
Tuples tuples_of(const relational::FixedRelation* relation, const TermStore& terms) {
  constexpr std::size_t most = net::StoneBoard::most_cells * (net::StoneBoard::most_neighbours + 1);
  if (relation == nullptr || relation->tuples.size() > most) return {};
  const relational::TupleTable& table = relation->tuples;
  Tuples tuples;
  for (relational::Row row = 0; row < table.size(); ++row)
    tuples.emplace_back(table[row], table[row] + table.width());
  sort_tuples(tuples, terms);
  return tuples;
}

// Each tuple names two cells, and perhaps a direction in the column that is `skipped`.
std::optional<BoardGraph> graph_of(TermStore& terms, Tuples tuples, std::optional<std::ptrdiff_t> skipped) {
  BoardGraph graph;
  std::vector<std::set<Cell>> links;
  const auto cell_of = [&](std::span<const Term> half) {
    const Leaves leaves = leaves_of(terms, half);
    const auto [place, is_new] = graph.cells.try_emplace(leaves, links.size());
    if (!is_new) return place->second;
    std::string name = "c";
    for (const Term leaf : leaves) name += '_' + terms.text(leaf);
    graph.board.cell_names.push_back(terms.symbol(name));
    links.emplace_back();
    return place->second;
  };
  for (std::vector<Term>& tuple : tuples) {
    if (skipped) tuple.erase(tuple.begin() + *skipped);
    const Cell from = cell_of(std::span(tuple).first(tuple.size() / 2));
    const Cell to = cell_of(std::span(tuple).last(tuple.size() / 2));
    if (from == to) continue;
    links[from].insert(to);
    links[to].insert(from);
    if (links.size() > net::StoneBoard::most_cells ||
        std::max(links[from].size(), links[to].size()) > net::StoneBoard::most_neighbours)
      return std::nullopt;
  }
  for (const std::set<Cell>& cells : links) graph.board.neighbours.emplace_back(cells.begin(), cells.end());
  return graph;
}

std::vector<std::vector<Cell>> components(const Neighbours& neighbours, std::set<Cell> cells) {
  std::vector<std::vector<Cell>> found;
  while (!cells.empty()) {
    std::vector<Cell>& component = found.emplace_back(1, cells.extract(cells.begin()).value());
    for (std::size_t next = 0; next < component.size(); ++next) {
      for (const Cell other : neighbours[component[next]]) {
        if (cells.erase(other) > 0) component.push_back(other);
      }
    }
  }
  return found;
}

// Of these cells, those with fewer neighbours than some have.
std::set<Cell> outermost(const Neighbours& neighbours, std::span<const Cell> cells) {
  std::size_t most = 0;
  for (const Cell cell : cells) most = std::max(most, neighbours[cell].size());
  std::set<Cell> found;
  for (const Cell cell : cells) {
    if (neighbours[cell].size() < most) found.insert(cell);
  }
  return found;
}

// A curved board has some cells with few neighbours in its middle too, so the rim is the longest run of such.
std::vector<std::vector<Cell>> sides_of(Neighbours neighbours) {
  std::vector<Cell> all(neighbours.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<std::vector<Cell>> runs = components(neighbours, outermost(neighbours, all));
  if (runs.empty()) return {};
  const std::vector<Cell>& rim = *std::ranges::max_element(runs, {}, &std::vector<Cell>::size);
  const std::set<Cell> corners = outermost(neighbours, rim);
  std::set<Cell> between(rim.begin(), rim.end());
  for (const Cell corner : corners) {
    between.erase(corner);
    // Two sides touch across a sharp corner.
    const std::vector<Cell> around = neighbours[corner];
    for (const Cell cell : around)
      std::erase_if(neighbours[cell], [&](Cell other) { return std::ranges::count(around, other) > 0; });
  }
  std::vector<std::vector<Cell>> sides = components(neighbours, between);
  for (std::vector<Cell>& side : sides) {
    for (const Cell corner : corners) {
      if (std::ranges::find_first_of(side, neighbours[corner]) != side.end()) side.push_back(corner);
    }
  }
  return sides;
}

}  // namespace

Leaves leaves_of(const TermStore& terms, std::span<const Term> arguments) {
  Leaves leaves;
  for (const Term argument : arguments) {
    if (terms.arguments(argument).empty()) leaves.push_back(argument);
    std::ranges::copy(leaves_of(terms, terms.arguments(argument)), std::back_inserter(leaves));
  }
  return leaves;
}

std::vector<BoardGraph> board_graphs(const GameTraits& game) {
  constexpr std::size_t fewest_sides = 3;
  const gdl::Program& program = *game.program;
  const relational::Database database(game.program);
  std::vector<BoardGraph> graphs;
  for (gdl::RelationId id = gdl::keyword::count; id < program.relations.size(); ++id) {
    const gdl::Relation& relation = program.relations[id];
    if (relation.helper || relation.arity < 2) continue;
    const Tuples tuples = tuples_of(database.fixed(id), *game.terms);
    const auto arity = static_cast<std::ptrdiff_t>(relation.arity);
    using Columns = std::vector<std::optional<std::ptrdiff_t>>;
    for (const auto skipped : arity % 2 == 0 ? Columns{std::nullopt} : Columns{0, arity / 2, arity - 1}) {
      std::optional<BoardGraph> graph = graph_of(*game.terms, tuples, skipped);
      if (!graph) continue;
      const std::size_t sides = (graph->board.sides = sides_of(graph->board.neighbours)).size();
      if (sides >= fewest_sides && sides <= net::StoneBoard::most_sides) graphs.push_back(std::move(*graph));
    }
  }
  return graphs;
}

}  // namespace ludex::train
