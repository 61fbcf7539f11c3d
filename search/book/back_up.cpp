#include "search/book/back_up.h"

#include <cmath>
#include <utility>

#include "search/minimax/steps/matrix_game.h"

namespace ludex::book {
namespace {

// The steps in which the players made the same moves.
struct JointOutcome {
  std::vector<double> values;  // for each role
  double weight = 0;
  std::uint64_t games = 0;
  double visits = 0;   // games through the positions that it leads to, by any way
  double support = 0;  // games that its values rest on
  bool certain = true;

  [[nodiscard]] double doubt() const { return certain ? 0 : doubt_of_one_game / std::sqrt(visits); }
  // The best of several lightly tried lines is mostly luck, so its value is drawn towards the mean.
  [[nodiscard]] double tempered(Role role, double mean_goal) const {
    const double trust = certain ? 1 : support / (support + games_of_the_mean);
    return mean_goal + trust * (values[role] - mean_goal);
  }
};

std::vector<double> mean_goals(const Entry& entry) {
  std::vector<double> means;
  for (const std::uint64_t sum : entry.goal_sums)
    means.push_back(static_cast<double>(sum) / static_cast<double>(entry.games));
  return means;
}

std::map<MoveTexts, JointOutcome> cells_of(const Entry& entry, const Book& book) {
  std::map<MoveTexts, JointOutcome> cells;
  for (const auto& [made, step] : entry.steps) {
    MoveTexts moves = made;
    const bool by_chance = book.chance && !std::exchange(moves[*book.chance], {}).empty();
    const Entry& next = book.entries.at(step.next);
    const std::vector<double> values = next.values.empty() ? mean_goals(next) : next.values;
    JointOutcome& cell = cells[moves];
    cell.values.resize(book.roles);
    for (Role role = 0; role < book.roles; ++role)
      cell.values[role] += static_cast<double>(step.weight) * values[role];
    cell.weight += static_cast<double>(step.weight);
    cell.games += step.games;
    cell.visits += static_cast<double>(next.games);
    cell.support += next.values.empty() ? static_cast<double>(next.games) : next.support;
    cell.certain = cell.certain && next.terminal && !by_chance;
  }
  for (auto& [moves, cell] : cells) {
    for (double& value : cell.values) value /= cell.weight;
  }
  return cells;
}

// The role's tried moves, with the strategy that guarantees it most against the others' tried moves.
std::vector<Option> options_of(Role role, const std::map<MoveTexts, JointOutcome>& cells, double mean_goal) {
  std::map<std::string, std::size_t> rows;
  std::map<MoveTexts, std::size_t> columns;
  const auto others = [&](MoveTexts moves) {
    moves[role].clear();
    return moves;
  };
  for (const auto& [moves, cell] : cells) {
    rows.try_emplace(moves[role], rows.size());
    columns.try_emplace(others(moves), columns.size());
  }
  if (rows.contains("")) return {};

  std::vector<Option> options(rows.size());
  std::vector<double> payoffs(rows.size() * columns.size(), mean_goal - doubt_of_one_game);
  for (const auto& [moves, cell] : cells) {
    const std::size_t row = rows[moves[role]];
    payoffs[row * columns.size() + columns[others(moves)]] = cell.values[role] - cell.doubt();
    options[row].move = moves[role];
    options[row].games += cell.games;
    options[row].value += static_cast<double>(cell.games) * cell.values[role];
    // Where others move too, even an ending is one draw of what they might do.
    const double spread = static_cast<double>(cell.games) * doubt_of_one_game;
    if (!cell.certain || columns.size() > 1) options[row].variance += spread * spread / cell.visits;
  }
  const std::vector<double> odds = minimax::solve_matrix_game(payoffs, columns.size()).rows;
  for (std::size_t row = 0; row < options.size(); ++row) {
    const auto games = static_cast<double>(options[row].games);
    options[row].value /= games;
    options[row].variance /= games * games;
    options[row].odds = odds[row];
  }
  return options;
}

}  // namespace

void back_up_entry(Entry& entry, const Book& book) {
  const std::map<MoveTexts, JointOutcome> cells = cells_of(entry, book);
  entry.values = mean_goals(entry);
  entry.support = static_cast<double>(entry.games);
  entry.games_since_back_up = 0;
  entry.options.assign(book.roles, {});
  if (cells.empty()) return;
  for (Role role = 0; role < book.roles; ++role)
    entry.options[role] = options_of(role, cells, entry.values[role]);
  if (!entry.is_established()) return;

  std::vector<double> sums(book.roles);
  double support = 0;
  double total = 0;
  for (const auto& [moves, cell] : cells) {
    double odds = 1;
    for (Role role = 0; role < book.roles; ++role) {
      const std::vector<Option>& options = entry.options[role];
      if (!options.empty()) odds *= std::ranges::find(options, moves[role], &Option::move)->odds;
    }
    for (Role role = 0; role < book.roles; ++role)
      sums[role] += odds * cell.tempered(role, entry.values[role]);
    support += odds * (cell.certain ? entry.support : cell.support + games_of_the_mean);
    total += odds;
  }
  // Roles that move together may each favour a move that has never met the other's.
  if (total == 0) return;
  entry.support = std::min(entry.support, support / total);
  for (Role role = 0; role < book.roles; ++role) entry.values[role] = sums[role] / total;
}

}  // namespace ludex::book
