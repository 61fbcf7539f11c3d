#include "tests/support/tree_games.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "search/minimax/bounds.h"
#include "search/minimax/steps/matrix_game.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

constexpr std::size_t inner_nodes = 14;
constexpr std::size_t ends = 8;

std::string inner_node(const TreeShape& shape, const std::vector<std::string>& roles, std::size_t node) {
  const std::size_t mover = pick(roles.size());
  std::string rules;
  std::vector<std::string> joint_moves = {""};
  for (std::size_t role = 0; role < roles.size(); ++role) {
    const bool is_chance = role == shape.players;
    const bool joins_in = (is_chance || shape.simultaneous) && one_in(2);
    const std::size_t moves = role == mover || joins_in ? 1 + pick(3) + pick(2) : 1;
    std::vector<std::string> longer;
    for (std::size_t move = 0; move < moves; ++move) {
      rules += fmt::format("(option {} {} {})", node, roles[role], move);
      if (is_chance) rules += fmt::format("(odds {} {} {})", node, move, 1 + pick(5));
      for (const std::string& start : joint_moves) longer.push_back(fmt::format("{} {}", start, move));
    }
    joint_moves = longer;
    rules += fmt::format("(guess {} {} {})", node, roles[role], pick(20));
  }
  for (const std::string& moves : joint_moves) {
    const std::size_t ahead = node + 1 + pick(5);
    const std::size_t onward = ahead < inner_nodes && !one_in(8) ? ahead : inner_nodes + pick(ends);
    rules += fmt::format("(edge {}{} {})", node, moves, shape.cycles && one_in(4) ? pick(node + 1) : onward);
  }
  return rules + "\n";
}

// Calls visit(moves, share) for each joint move that keeps the moves given, where chance gives it that share.
template <class Visit>
void for_each_outcome(const Game& game, const StateInfo& position, JointMove moves, const Visit& visit) {
  if (!game.traits().chance) return visit(moves, 1.0);
  const Choices& dice = position.choices[*game.traits().chance];
  std::vector<double> weights(dice.weights.begin(), dice.weights.end());
  weights.resize(dice.moves.size(), 1);
  for (std::size_t index = 0; index < weights.size(); ++index) {
    moves[*game.traits().chance] = dice.moves[index];
    visit(moves, weights[index] / std::accumulate(weights.begin(), weights.end(), 0.0));
  }
}

// Of the players, with each one's first move for chance and for the role left out.
std::vector<JointMove> joint_moves(const Game& game, const StateInfo& position,
                                   std::optional<Role> left_out) {
  std::vector<JointMove> all = {{}};
  for (Role role = 0; role < game.role_count(); ++role) {
    std::vector<JointMove> longer;
    for (const Move move : position.choices[role].moves) {
      for (const JointMove& start : all) longer.emplace_back(start).push_back(move);
      if (role == left_out || game.is_chance(role)) break;
    }
    all = longer;
  }
  return all;
}

}  // namespace

std::string generate_tree_game(const TreeShape& shape) {
  std::vector<std::string> roles;
  while (roles.size() < shape.players) roles.push_back(fmt::format("p{}", roles.size()));
  if (shape.chance) roles.emplace_back("random");
  std::string rules = R"((init (at 0))
    (<= (legal ?r ?m) (true (at ?n)) (option ?n ?r ?m))
    (<= ($heuristic ?r ?v) (true (at ?n)) (guess ?n ?r ?v))
    (<= (goal ?r ?v) (true (at ?n)) (pay ?n ?r ?v))
    (<= terminal (true (at ?n)) (pay ?n ?r ?v))
  )";
  if (shape.chance) rules += "(<= ($weight random ?m ?w) (true (at ?n)) (odds ?n ?m ?w))\n";
  std::string does;
  std::string variables;
  for (const std::string& role : roles) {
    rules += fmt::format("(role {})", role);
    does += fmt::format("(does {0} ?{0})", role);
    variables += " ?" + role;
  }
  rules += fmt::format("(<= (next (at ?to)) (true (at ?n)) {} (edge ?n{} ?to))\n", does, variables);
  for (std::size_t node = 0; node < inner_nodes; ++node) rules += inner_node(shape, roles, node);

  const bool coarse = one_in(2);
  for (std::size_t node = inner_nodes; node < inner_nodes + ends; ++node) {
    std::size_t goal = 0;
    for (std::size_t role = 0; role < shape.players; ++role) {
      const bool is_the_rest = role == 1 && shape.players == 2 && shape.constant_sum;
      goal = is_the_rest ? 100 - goal : coarse ? 50 * pick(3) : pick(101);
      rules += fmt::format("(pay {} {} {})", node, roles[role], goal);
    }
  }
  return rules;
}

std::vector<double> BruteForce::at_the_horizon(const State& state, const StateInfo& position) {
  if (position.terminal) return {position.goals.begin(), position.goals.end()};
  std::vector<double> values;
  evaluator_->evaluate(std::array{&state}, values);
  std::vector<double> goals;
  for (const double value : values) goals.push_back(minimax::as_goal(minimax::in_millionths(value)));
  return goals;
}

std::vector<std::vector<double>> BruteForce::matrix(const State& state, Role role, std::size_t depth) {
  const StateInfo position = machine_.inspect(state);
  std::vector<std::vector<double>> rows;
  for (const Move own : position.choices[role].moves) {
    std::vector<double>& row = rows.emplace_back();
    for (JointMove& moves : joint_moves(machine_.game(), position, role)) {
      moves[role] = own;
      double& mean = row.emplace_back();
      for_each_outcome(machine_.game(), position, moves, [&](const JointMove& all, double share) {
        mean += share * paranoid(machine_.advance(state, all).state, role, depth - 1);
      });
    }
  }
  return rows;
}

double BruteForce::paranoid(const State& state, Role role, std::size_t depth) {
  const auto key = std::tuple(state.facts(), role, depth);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  const StateInfo position = machine_.inspect(state);
  if (position.terminal || depth == 0) return known_[key] = at_the_horizon(state, position)[role];
  const std::vector<std::vector<double>> rows = matrix(state, role, depth);
  std::vector<double> cells;
  for (const std::vector<double>& row : rows) cells.insert(cells.end(), row.begin(), row.end());
  if (rows.size() == 1) return known_[key] = std::ranges::min(cells);
  if (rows.size() == cells.size()) return known_[key] = std::ranges::max(cells);
  return known_[key] = minimax::solve_matrix_game(cells, rows.front().size()).value;
}

double BruteForce::guaranteed_by(const std::vector<double>& odds, const State& state, Role role,
                                 std::size_t depth) {
  const std::vector<std::vector<double>> rows = matrix(state, role, depth);
  std::vector<double> means(rows.front().size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < means.size(); ++column)
      means[column] += odds[row] * rows[row][column];
  }
  return std::ranges::min(means);
}

std::vector<double> BruteForce::max_n(const State& state, std::size_t depth) {
  const Game& game = machine_.game();
  const StateInfo position = machine_.inspect(state);
  if (position.terminal || depth == 0) {
    std::vector<double> goals = at_the_horizon(state, position);
    if (game.traits().chance) goals[*game.traits().chance] = 0;
    return goals;
  }
  Role mover = 0;
  for (Role role = 0; role < game.role_count(); ++role) {
    if (!game.is_chance(role) && position.choices[role].moves.size() > 1) mover = role;
  }
  std::vector<std::vector<double>> options;
  for (const JointMove& moves : joint_moves(game, position, std::nullopt)) {
    std::vector<double>& mean = options.emplace_back(game.role_count());
    for_each_outcome(game, position, moves, [&](const JointMove& all, double share) {
      const std::vector<double> goals = max_n(machine_.advance(state, all).state, depth - 1);
      for (Role role = 0; role < goals.size(); ++role) mean[role] += share * goals[role];
    });
  }
  return std::ranges::min(options, {}, [&](const std::vector<double>& goals) {
    return std::tuple(-goals[mover], std::accumulate(goals.begin(), goals.end(), 0.0), goals);
  });
}

}  // namespace ludex::test
