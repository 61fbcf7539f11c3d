#include "learn/train/design/board_choice.h"

#include <cmath>

#include "learn/train/design/board_graphs.h"
#include "search/net/chains/chains.h"
#include "search/net/inputs/orienter.h"

namespace ludex::train {
namespace {

// Facts or moves that differ only in the cell that they name.
struct CellPattern {
  Term owner = no_term;  // the last of their other arguments, or else their functor
  std::vector<std::pair<Term, net::StoneBoard::Cell>> terms = {};
};

// Those that can name every cell.
std::vector<CellPattern> patterns_among(std::span<const Term> listed, const TermStore& terms,
                                        const BoardGraph& graph) {
  const std::size_t width = graph.cells.begin()->first.size();
  std::vector<CellPattern> patterns;
  std::map<Leaves, std::size_t> numbers;
  for (const Term term : listed) {
    if (term == no_term) continue;
    const Leaves leaves = leaves_of(terms, std::array{term});
    for (auto first = leaves.begin(); width <= static_cast<std::size_t>(leaves.end() - first); ++first) {
      const auto last = first + static_cast<std::ptrdiff_t>(width);
      const auto cell = graph.cells.find(Leaves(first, last));
      if (cell == graph.cells.end()) continue;
      Leaves rest = {integer_term(first - leaves.begin())};
      if (!terms.arguments(term).empty()) rest.push_back(terms.functor(term));
      rest.insert(rest.end(), leaves.begin(), first);
      rest.insert(rest.end(), last, leaves.end());
      const auto [place, is_new] = numbers.try_emplace(rest, patterns.size());
      if (is_new) patterns.push_back({rest.back()});
      patterns[place->second].terms.emplace_back(term, cell->second);
    }
  }
  std::erase_if(patterns,
                [&](const CellPattern& pattern) { return pattern.terms.size() != graph.cells.size(); });
  return patterns;
}

// Many are put down, and they stay, but for the odd swap.
bool are_stones(const CellPattern& pattern, const GameSample& sample) {
  constexpr std::size_t cells_for_a_stone = 8;
  std::size_t added = 0;
  std::size_t lost = 0;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    for (const auto& [fact, cell] : pattern.terms) {
      const auto holds = [&](const GameSample::Visit& visit) {
        return net::holds_in(visit.state.view(), fact);
      };
      added += !holds(line.front()) && holds(line.back()) ? 1 : 0;
      lost += holds(line[line.size() / 2]) && !holds(line.back()) ? 1 : 0;
    }
  }
  return added * cells_for_a_stone >= pattern.terms.size() * sample.games.size() &&
         2 * lost < sample.games.size();
}

net::StoneBoard with_stones_and_moves(const GameTraits& game, const BoardGraph& graph,
                                      const GameSample& sample) {
  net::StoneBoard board = graph.board;
  for (const CellPattern& pattern : patterns_among(game.vocabulary->facts().terms(), *game.terms, graph)) {
    if (!are_stones(pattern, sample) || std::ranges::count(board.owner_names, pattern.owner) > 0) continue;
    for (const auto& [fact, cell] : pattern.terms)
      board.stones[fact] = {static_cast<std::uint32_t>(board.owner_names.size()), cell};
    board.owner_names.push_back(pattern.owner);
  }
  for (const Role role : game.players()) {
    for (const CellPattern& pattern :
         patterns_among(game.vocabulary->moves(role).terms(), *game.terms, graph))
      board.cells_of_moves.insert(pattern.terms.begin(), pattern.terms.end());
  }
  return board;
}

// The strongest correlation, at the games' ends, between the first player's goal and one of the tuples.
double power_to_tell(const GameTraits& game, const net::Chains& chains, const GameSample& sample) {
  std::vector<double> counts(chains.tuples().size()), sums(counts.size());
  double games = 0, total = 0, squares = 0;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    if (!line.back().position.terminal) continue;
    const double goal = line.back().position.goals[game.players().front()];
    ++games;
    total += goal;
    squares += goal * goal;
    for (const std::size_t tuple : chains.tuples_in(line.back().state.view())) {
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
    const net::StoneBoard board = with_stones_and_moves(traits, graph, sample);
    if (board.owner_names.empty() || board.owner_names.size() > net::StoneBoard::most_owners) continue;
    std::vector<std::string> sentences = board.sentences(game.terms());
    const double power = power_to_tell(traits, {traits, sentences}, sample);
    if (power <= strongest) continue;
    strongest = power;
    chosen = std::move(sentences);
  }
  return chosen;
}

}  // namespace ludex::train
