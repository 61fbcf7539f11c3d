#include "learn/train/design/board_choice.h"

#include <cmath>

#include "learn/train/design/board_graphs.h"
#include "search/net/chains/chains.h"
#include "search/net/inputs/orienter.h"

namespace ludex::train {
namespace {

// Facts that differ only in the cell that they name.
struct CellFacts {
  Term owner = no_term;  // the last of their other arguments, or else their functor
  std::vector<std::pair<Term, net::Board::Cell>> facts = {};
};

std::vector<CellFacts> facts_by_pattern(const GameTraits& game, const BoardGraph& graph) {
  const TermStore& terms = *game.terms;
  const std::size_t width = graph.cells.begin()->first.size();
  std::vector<CellFacts> patterns;
  std::map<Leaves, std::size_t> numbers;
  for (const Term fact : game.vocabulary->facts().terms()) {
    const Leaves leaves = fact == no_term ? Leaves() : leaves_of(terms, terms.arguments(fact));
    for (auto first = leaves.begin(); width <= static_cast<std::size_t>(leaves.end() - first); ++first) {
      const auto last = first + static_cast<std::ptrdiff_t>(width);
      const auto cell = graph.cells.find(Leaves(first, last));
      if (cell == graph.cells.end()) continue;
      Leaves rest = {integer_term(first - leaves.begin()), terms.functor(fact)};
      rest.insert(rest.end(), leaves.begin(), first);
      rest.insert(rest.end(), last, leaves.end());
      const auto [place, is_new] = numbers.try_emplace(rest, patterns.size());
      if (is_new) patterns.push_back({rest.back()});
      patterns[place->second].facts.emplace_back(fact, cell->second);
    }
  }
  return patterns;
}

// They can be on any cell, many are put down, and they stay, but for the odd swap.
bool are_stones(const CellFacts& pattern, std::size_t cells, const GameSample& sample) {
  constexpr std::size_t cells_for_a_stone = 8;
  if (pattern.facts.size() != cells) return false;
  std::size_t added = 0;
  std::size_t lost = 0;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    for (const auto& [fact, cell] : pattern.facts) {
      const auto holds = [&](const GameSample::Visit& visit) {
        return net::holds_in(visit.state.view(), fact);
      };
      added += !holds(line.front()) && holds(line.back()) ? 1 : 0;
      lost += holds(line[line.size() / 2]) && !holds(line.back()) ? 1 : 0;
    }
  }
  return added * cells_for_a_stone >= cells * sample.games.size() && 2 * lost < sample.games.size();
}

net::Board with_stones_and_moves(const GameTraits& game, const BoardGraph& graph, const GameSample& sample) {
  net::Board board = graph.board;
  for (const CellFacts& pattern : facts_by_pattern(game, graph)) {
    if (!are_stones(pattern, graph.cells.size(), sample) ||
        std::ranges::count(board.owner_names, pattern.owner) > 0)
      continue;
    for (const auto& [fact, cell] : pattern.facts)
      board.stones[fact] = {static_cast<std::uint32_t>(board.owner_names.size()), cell};
    board.owner_names.push_back(pattern.owner);
  }
  for (const Role role : game.players()) {
    for (const Move move : game.vocabulary->moves(role).terms()) {
      if (move == no_move) continue;
      const auto cell = graph.cells.find(leaves_of(*game.terms, std::array{move}));
      if (cell != graph.cells.end()) board.cells_of_moves[move] = cell->second;
    }
  }
  return board;
}

// The strongest correlation, at the games' ends, between the first player's goal and one of the tuples.
double power_to_tell(const GameTraits& game, const net::Chains& chains, const GameSample& sample) {
  const std::unique_ptr<net::Chains::Reader> reader = chains.make_reader();
  std::vector<double> counts(chains.tuples().size()), sums(counts.size());
  double games = 0, total = 0, squares = 0;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    if (!line.back().position.terminal) continue;
    const double goal = line.back().position.goals[game.players().front()];
    ++games;
    total += goal;
    squares += goal * goal;
    for (const std::size_t tuple : reader->tuples_in(line.back().state.view())) {
      ++counts[tuple];
      sums[tuple] += goal;
    }
  }
  double strongest = 0;
  for (std::size_t tuple = 0; tuple < counts.size(); ++tuple) {
    const double spreads = counts[tuple] * (games - counts[tuple]) * (games * squares - total * total);
    if (spreads > 0)
      strongest =
          std::max(strongest, std::abs(games * sums[tuple] - counts[tuple] * total) / std::sqrt(spreads));
  }
  return strongest;
}

}  // namespace

std::vector<std::string> choose_board(const Game& game, const GameSample& sample) {
  const GameTraits& traits = game.traits();
  if (!traits.vocabulary || traits.hidden_information) return {};
  // Luck alone gives about 0.35, among so many tuples.
  double strongest = 0.5;
  std::vector<std::string> chosen;
  for (const BoardGraph& graph : board_graphs(traits)) {
    const net::Board board = with_stones_and_moves(traits, graph, sample);
    if (board.owner_names.empty() || board.owner_names.size() > net::Board::most_owners) continue;
    std::vector<std::string> sentences = board.sentences(game.terms());
    const double power = power_to_tell(traits, {traits, sentences}, sample);
    if (power <= strongest) continue;
    strongest = power;
    chosen = std::move(sentences);
  }
  return chosen;
}

}  // namespace ludex::train
