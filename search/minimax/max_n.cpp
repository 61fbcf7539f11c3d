#include <cmath>
#include <numeric>

#include "search/minimax/searcher.h"
#include "search/minimax/steps/matrix_game.h"

namespace ludex::minimax {
namespace {

struct Outcome {
  std::vector<Value> goals;  // for each role; 0 for chance
  bool proved = true;
  Height height = 0;

  [[nodiscard]] Bounds of(Role role) const {
    return proved ? Bounds::proved(goals[role], height) : Bounds::estimated(goals[role]);
  }
  void depend_on(const Outcome& part) {
    proved = proved && part.proved;
    height = std::max(height, part.height);
  }
};

// Nothing bounds the sum of the goals, so the only pruning is immediate.
class MaxN final : public Searcher {
 public:
  MaxN(const MinimaxSettings& settings, PlyStack& tree, TranspositionTable& table)
      : settings_(settings), tree_(tree), table_(table), roles_(tree.game().role_count()) {
    for (Role role = 0; role < roles_; ++role)
      highest_.push_back(tree.game().traits().highest_goal(role) * per_goal);
  }

  Bounds search(const RootTask& task, RootResult& finding) override {
    tree_.count_visit();
    task_ = &task;
    finding_ = &finding;
    const StepShape& shape = tree_.open({});
    finding.moves.resize(shape.rows());
    const Choice choice = decide({{}, shape, task.depth}, {});
    finding.cell = choice.cell;
    const Bounds value = choice.outcome.of(tree_.us());
    if (shape.rows() == 1) finding.moves[0] = value;
    // If we have a sure 100, what the others get does not matter.
    const Bounds& best = finding.moves[choice.cell / shape.columns()];
    return best.floor == top && finding.odds.empty() ? best : value;
  }

  [[nodiscard]] bool assumes_enemies() const override { return met_simultaneous_step_; }

 private:
  struct Node {
    NodeAddress place;
    const StepShape& shape;
    std::size_t depth;
  };
  struct Choice {
    Outcome outcome;
    std::size_t cell = 0;
  };

  // The table has an entry for each role, and the first holds the move.
  std::uint64_t key_of(NodeAddress place, Role role) {
    return tree_.key(place) + role * 0xA076'1D64'78BD'642FULL;
  }

  std::optional<Outcome> recall(NodeAddress place, std::size_t depth) {
    Outcome outcome;
    for (Role role = 0; role < roles_; ++role) {
      const Bounds bounds = table_.recall(key_of(place, role), depth).bounds;
      if (!bounds.is_exact()) return std::nullopt;
      outcome.goals.push_back(bounds.lower);
      outcome.depend_on({{}, bounds.is_proved(), std::max(bounds.floor_height, bounds.ceiling_height)});
    }
    return outcome;
  }

  Outcome visit(NodeAddress place, std::size_t depth) {
    tree_.count_visit();
    if (std::optional<Outcome> known = recall(place, depth)) return *std::move(known);
    const StateInfo& position = tree_.position(place);
    if (position.terminal || depth == 0) {
      Outcome outcome{std::vector<Value>(roles_), position.terminal};
      for (Role role = 0; role < roles_; ++role) {
        if (tree_.game().is_chance(role)) continue;
        outcome.goals[role] =
            position.terminal ? position.goals[role] * per_goal : tree_.estimates(place)[role];
      }
      return outcome;
    }
    const std::optional<std::size_t> hint = table_.recall(key_of(place, 0), depth).best;
    Choice choice = decide({place, tree_.open(place), depth}, settings_.ordering ? hint : std::nullopt);
    for (Role role = 0; role < roles_; ++role)
      table_.remember(key_of(place, role), depth, choice.outcome.of(role), choice.cell);
    return std::move(choice.outcome);
  }

  Outcome visit_cell(const Node& node, std::size_t cell) {
    Outcome mean;
    std::vector<std::int64_t> sums(roles_);
    for (std::size_t index = 0; index < node.shape.outcomes(); ++index) {
      if (node.shape.weight(index) == 0) continue;
      const Outcome outcome = visit(node.place.child(cell * node.shape.outcomes() + index), node.depth - 1);
      for (Role role = 0; role < roles_; ++role) sums[role] += node.shape.weight(index) * outcome.goals[role];
      mean.depend_on(outcome);
    }
    for (const std::int64_t sum : sums)
      mean.goals.push_back(static_cast<Value>(sum / node.shape.total_weight()));
    mean.height = Bounds::proved(0, mean.height).one_step_back().floor_height;
    if (!mean.proved && !settings_.depth) charge_for_a_step(mean);
    return mean;
  }

  // A win that leaves the others something is proved only with every other line, and until then it has no
  // height. So that the nearer is still preferred, it loses a millionth of a point for each step.
  void charge_for_a_step(Outcome& outcome) const {
    for (Role role = 0; role < roles_; ++role) {
      Value& goal = outcome.goals[role];
      if (goal > 0 && highest_[role] - goal < static_cast<Value>(TranspositionTable::deepest)) --goal;
    }
  }

  Choice decide(const Node& node, std::optional<std::size_t> hint) {
    const std::vector<Role>& deciders = node.shape.deciders();
    if (deciders.size() > 1) return move_together(node);
    return take_turn(node, deciders.empty() ? tree_.us() : deciders.front(), hint);
  }

  static std::int64_t others_total(const Outcome& outcome, Role mover) {
    return std::accumulate(outcome.goals.begin(), outcome.goals.end(), std::int64_t{0}) -
           outcome.goals[mover];
  }

  // Ties are broken by the goals alone, so that the value does not depend on the order of the search.
  static bool prefers(Role mover, const Outcome& a, const Outcome& b) {
    if (a.goals == b.goals) return a.of(mover).beats(b.of(mover));
    if (a.goals[mover] != b.goals[mover]) return a.goals[mover] > b.goals[mover];
    const std::int64_t difference = others_total(a, mover) - others_total(b, mover);
    return difference != 0 ? difference < 0 : a.goals < b.goals;
  }

  Choice take_turn(const Node& node, Role mover, std::optional<std::size_t> hint) {
    const std::size_t cells = node.shape.cells();
    const bool our_root = node.place.ply == 0 && node.shape.rows() > 1;
    const bool prunes = settings_.pruning != Pruning::none && !(our_root && task_->every_move);
    Choice best;
    Outcome all;
    for (std::size_t tried = 0; tried < cells; ++tried) {
      const std::size_t cell = our_root ? task_->order[tried] : (hint.value_or(0) + tried) % cells;
      Outcome outcome = visit_cell(node, cell);
      if (our_root) finding_->moves[cell] = outcome.of(mover);
      all.depend_on(outcome);
      if (tried == 0 || prefers(mover, outcome, best.outcome)) best = {std::move(outcome), cell};
      if (prunes && is_ideal(best.outcome, mover)) break;
    }
    if (is_ideal(best.outcome, mover)) return best;
    best.outcome.depend_on(all);
    return best;
  }

  static bool is_ideal(const Outcome& outcome, Role mover) {
    return outcome.proved && outcome.goals[mover] == top && others_total(outcome, mover) == 0;
  }

  // The mixed strategy that guarantees a role the most, whatever the others choose in this step.
  std::vector<double> safest_strategy(const StepShape& shape, const std::vector<Outcome>& cells, Role role) {
    const std::size_t options = shape.option_count(role);
    const std::size_t columns = cells.size() / options;
    std::vector<double> payoffs(cells.size());
    std::vector<std::size_t> filled(options);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const std::size_t option = shape.option_in(cell, role);
      payoffs[option * columns + filled[option]++] = cells[cell].goals[role];
    }
    return solve_matrix_game(payoffs, columns, tree_.deadline()).rows;
  }

  Choice move_together(const Node& node) {
    met_simultaneous_step_ = true;
    Choice choice{{{}, !node.shape.is_thinned()}};
    std::vector<Outcome> cells;
    while (cells.size() < node.shape.cells())
      choice.outcome.depend_on(cells.emplace_back(visit_cell(node, cells.size())));

    std::vector<double> odds(cells.size(), 1);
    std::vector<double> our_odds;
    for (const Role role : node.shape.deciders()) {
      const std::vector<double> strategy = safest_strategy(node.shape, cells, role);
      for (std::size_t cell = 0; cell < cells.size(); ++cell)
        odds[cell] *= strategy[node.shape.option_in(cell, role)];
      if (role == tree_.us()) our_odds = strategy;
    }
    for (Role role = 0; role < roles_; ++role) {
      double sum = 0;
      for (std::size_t cell = 0; cell < cells.size(); ++cell) sum += odds[cell] * cells[cell].goals[role];
      choice.outcome.goals.push_back(static_cast<Value>(std::lround(sum)));
    }
    choice.cell = static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin());
    if (node.place.ply == 0) finding_->odds = our_odds;
    return choice;
  }

  const MinimaxSettings& settings_;
  PlyStack& tree_;
  TranspositionTable& table_;
  std::size_t roles_;
  std::vector<Value> highest_;  // for each role
  const RootTask* task_ = nullptr;
  RootResult* finding_ = nullptr;
  bool met_simultaneous_step_ = false;
};

}  // namespace

std::unique_ptr<Searcher> make_max_n(const MinimaxSettings& settings, PlyStack& tree,
                                     TranspositionTable& table) {
  return std::make_unique<MaxN>(settings, tree, table);
}

}  // namespace ludex::minimax
