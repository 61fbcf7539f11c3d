#include <utility>

#include "base/assert.h"
#include "search/minimax/best_of.h"
#include "search/minimax/move_order.h"
#include "search/minimax/searcher.h"
#include "search/minimax/steps/chance.h"
#include "search/minimax/steps/simultaneous.h"

namespace ludex::minimax {
namespace {

// Bounds and windows here are always ours. best_of turns them round for the other side.
class Negamax final : public Searcher {
 public:
  Negamax(const MinimaxSettings& settings, PlyStack& tree, TranspositionTable& table)
      : settings_(settings),
        tree_(tree),
        table_(table),
        order_(settings, tree, table),
        sees_wins_(settings.decisive && !tree.aids().tactics().wins.empty()) {
    const std::vector<int> goals = tree.game().traits().possible_goals(tree.us());
    if (!goals.empty()) lowest_goal_ = goals.front();
  }

  Bounds search(const RootTask& task, RootResult& finding) override {
    first_mover_.reset();
    tree_.count_visit();
    const Node root{{}, tree_.open({}), task.depth};
    finding.moves.resize(root.shape.rows());
    Choice choice;
    if (root.shape.is_simultaneous()) {
      StepEquilibrium equilibrium = solve_matrix(root, hint_at_the_root(), task.every_move);
      finding.moves = std::move(equilibrium.rows);
      finding.odds = std::move(equilibrium.odds);
      choice = {equilibrium.value, equilibrium.likeliest_cell};
    } else if (root.shape.rows() > 1) {
      const auto value_of = [&](std::size_t move, Window window) {
        return finding.moves[move] = visit_cell(root, move, window).within(finding.moves[move]);
      };
      choice = best_of(task.order, Side::ours, task.window,
                       task.every_move ? Pruning::none : settings_.pruning, value_of);
    } else {
      choice = take_turn(root, task.window, hint_at_the_root(), Effort::full);
    }
    finding.cell = choice.cell;
    const Bounds value = conclude(root, choice, {}, task.window);
    if (root.shape.rows() == 1) finding.moves[0] = value.within(finding.moves[0]);
    return value;
  }

  [[nodiscard]] bool assumes_enemies() const override { return true; }

 private:
  // A node that has been opened.
  struct Node {
    NodeAddress place;
    const StepShape& shape;
    std::size_t depth;
  };
  // A probe tries only one move, as Star2 does to get a bound cheaply.
  enum class Effort : bool { full, probe };

  std::optional<std::size_t> hint_at_the_root() {
    return tree_.cell_from_table({}, table_.recall(tree_.key({}), 0).best);
  }

  // Each serialised game has values of its own.
  [[nodiscard]] std::uint64_t salt() const {
    return !first_mover_                ? 0
           : first_mover_ == Side::ours ? 0xA076'1D64'78BD'642FULL
                                        : 0xE703'7ED1'A0B4'28DBULL;
  }

  // With quick steps and leaves, the last ply is searched sooner than it is looked up.
  [[nodiscard]] bool is_worth_tabling(NodeAddress place, std::size_t depth) const {
    return settings_.table &&
           (depth > 1 || place.ply <= 1 || !tree_.has_quick_steps() || tree_.has_costly_leaves());
  }

  // Most nodes are leaves, so they are valued in the loop over their parent's moves, with no call.
  Bounds visit(NodeAddress place, std::size_t depth, Window window, Effort effort = Effort::full) {
    tree_.count_visit();
    if (depth > 0 || is_worth_tabling(place, depth)) return visit_fully(place, depth, window, effort);
    return tree_.is_terminal(place) ? ending_at(place) : Bounds::estimated(leaf_value(place));
  }

  Bounds ending_at(NodeAddress place) {
    return Bounds::proved(tree_.position(place).goals[tree_.us()] * per_goal);
  }

  // Another player's win settles the value only if it leaves us as little as any end does.
  std::optional<Bounds> win_in_one_at(NodeAddress place) {
    const Outlook& outlook = tree_.outlook(place);
    if (outlook.win == nullptr) return std::nullopt;
    const int goal = outlook.win->goals[tree_.us()];
    if (outlook.mover != tree_.us() && goal > lowest_goal_) return std::nullopt;
    return Bounds::proved(goal * per_goal, 1);
  }

  [[gnu::noinline, gnu::flatten]] Bounds visit_fully(NodeAddress place, std::size_t depth, Window window,
                                                     Effort effort) {
    LUDEX_SLOW_ASSERT(window.alpha < window.beta);
    const bool is_tabled = is_worth_tabling(place, depth);
    if (is_tabled) table_.prefetch(tree_.key(place) + salt());
    if (depth > 0 && sees_wins_) {
      if (const std::optional<Bounds> won = win_in_one_at(place)) return *won;
    }
    // A step of words takes about as long as the table's memory does to arrive.
    if (is_tabled && depth > 0 && tree_.has_quick_steps()) tree_.position(place);
    const TranspositionTable::Memory memory =
        is_tabled ? table_.recall(tree_.key(place) + salt(), depth) : TranspositionTable::Memory{};
    if (memory.bounds.settles(window)) return memory.bounds;
    // Ends of the game are never put in the table.
    if (!memory.found && (depth == 0 ? tree_.is_terminal(place) : tree_.position(place).terminal))
      return ending_at(place);
    if (depth == 0) return Bounds::estimated(leaf_value(place)).within(memory.bounds);

    const Node node{place, tree_.open(place), depth};
    if (effort == Effort::probe && !is_worth_probing(node.shape)) return memory.bounds;
    window = memory.bounds.narrow(window);
    const std::optional<std::size_t> hint = tree_.cell_from_table(place, memory.best);
    const Choice choice = node.shape.is_simultaneous() ? move_together(node, window, hint)
                                                       : take_turn(node, window, hint, effort);
    return conclude(node, choice, memory, window);
  }

  Bounds conclude(const Node& node, Choice choice, const TranspositionTable::Memory& memory, Window window) {
    if (node.shape.is_thinned()) choice.value.floor = 0;
    const Bounds value = choice.value.within(memory.bounds);
    // The main line needs the moves of exact values.
    const bool is_inside = value.lower > window.alpha && value.upper < window.beta;
    if (!is_inside && !value.is_proved() && settings_.table && !is_worth_tabling(node.place, node.depth))
      return value;
    // Where every move failed, the search says little about which is best.
    const Side side = node.shape.mover();
    const bool failed = value.seen_by(side).upper <= window.seen_by(side).alpha && !value.is_proved();
    const std::uint64_t key = tree_.key(node.place) + salt();
    table_.remember(key, node.depth, value,
                    failed && memory.best ? memory.best : tree_.cell_for_table(node.place, choice.cell));
    return value;
  }

  Value leaf_value(NodeAddress place) {
    if (!tree_.has_costly_leaves()) return tree_.our_estimate(place);
    if (const std::optional<Value> kept = table_.recall_leaf(tree_.key(place))) return *kept;
    const Value value = tree_.our_estimate(place);
    table_.remember_leaf(tree_.key(place), value);
    return value;
  }

  Choice take_turn(const Node& node, Window window, std::optional<std::size_t> hint, Effort effort) {
    const Side side = node.shape.mover();
    const auto value_of = [&](std::size_t cell, Window within) { return visit_cell(node, cell, within); };
    const auto probe = [&](std::size_t cell) {
      Bounds value = visit_cell(node, cell, window).seen_by(side);
      if (node.shape.cells() > 1) value.upper = value.ceiling = top;
      return Choice{value.seen_by(side), cell};
    };
    if (!settings_.ordering) {
      if (effort == Effort::probe) return probe(0);
      return best_of(NumbersBelow(node.shape.cells()), side, window, settings_.pruning, value_of);
    }
    const MoveOrder::Node ordered{node.place, node.shape, node.depth, window, hint, salt()};
    const RankedCells cells = order_.of(ordered);
    if (effort == Effort::probe) return probe(cells[0]);
    const Choice choice = settings_.reductions > 0
                              ? best_with_reductions(node, ordered, cells)
                              : best_of(cells, side, window, settings_.pruning, value_of);
    if (choice.value.seen_by(side).lower > window.seen_by(side).alpha) order_.reward(ordered, choice.cell);
    return choice;
  }

  // Late move reductions. A move that does well even so gets its full depth.
  [[gnu::noinline]] Choice best_with_reductions(const Node& node, const MoveOrder::Node& ordered,
                                                const RankedCells& cells) {
    const Side side = node.shape.mover();
    bool is_first = true;
    return best_of(cells, side, ordered.window, settings_.pruning, [&](std::size_t cell, Window window) {
      if (const std::size_t less = std::exchange(is_first, false) ? 0 : order_.reduction(ordered, cell);
          less > 0) {
        const Value alpha = window.seen_by(side).alpha;
        const Bounds glimpse = visit_cell({node.place, node.shape, node.depth - less}, cell,
                                          Window{alpha, alpha + 1}.seen_by(side));
        if (glimpse.seen_by(side).upper <= alpha) return glimpse;
      }
      return visit_cell(node, cell, window);
    });
  }

  // The players have chosen, and now chance moves, if it has a choice.
  Bounds visit_cell(const Node& node, std::size_t cell, Window window) {
    if (node.shape.outcomes() == 1)
      return visit(node.place.child(cell), node.depth - 1, window).one_step_back();
    return visit_outcomes(node, cell, window);
  }

  [[gnu::noinline]] Bounds visit_outcomes(const Node& node, std::size_t cell, Window window) {
    const std::size_t outcomes = node.shape.outcomes();
    const bool prunes = settings_.chance != ChancePruning::none;
    ChanceMean mean(node.shape, window);
    const auto search_outcomes = [&](Effort effort) {
      for (std::size_t outcome = 0; outcome < outcomes && !(prunes && mean.is_settled()); ++outcome) {
        if (mean.outcome(outcome).is_exact() || node.shape.weight(outcome) == 0) continue;
        mean.learn(outcome, visit(node.place.child(cell * outcomes + outcome), node.depth - 1,
                                  prunes ? mean.window_for(outcome) : Window{}, effort));
      }
    };
    const bool may_cut = window.alpha > 0 || window.beta < top;
    if (settings_.chance == ChancePruning::star2 && node.depth > 1 && may_cut) {
      const Window outer = std::exchange(probing_for_, window);
      search_outcomes(Effort::probe);
      probing_for_ = outer;
    }
    search_outcomes(Effort::full);
    return mean.mean().one_step_back();
  }

  // One of our moves gives only a lower bound, which is no use unless the chance node can fail high.
  [[nodiscard]] bool is_worth_probing(const StepShape& shape) const {
    return shape.cells() > 1 && !shape.is_simultaneous() && probing_for_.seen_by(shape.mover()).beta < top;
  }

  [[gnu::noinline]] Choice move_together(const Node& node, Window window, std::optional<std::size_t> hint) {
    if (first_mover_) return move_in_turn(node, window, hint);
    Bounds known;
    if (settings_.double_oracle) {
      Choice in_turn;
      known = between_serialised([&] {
        const Choice choice = move_in_turn(node, {}, hint);
        if (first_mover_ == Side::ours) in_turn = choice;
        return choice.value;
      });
      if (known.settles(window)) return {known, in_turn.cell};
      hint = in_turn.cell;
    }
    const StepEquilibrium equilibrium = solve_matrix(node, hint, false);
    return {equilibrium.value.within(known), equilibrium.likeliest_cell};
  }

  // A step of a serialised game: one side chooses, and the other sees that and then chooses.
  Choice move_in_turn(const Node& node, Window window, std::optional<std::size_t> hint) {
    const Side first = *first_mover_;
    const std::size_t columns = node.shape.columns();
    // The best cell so far gives each side the option to try first.
    std::size_t lead = settings_.ordering && hint < node.shape.cells() ? hint.value_or(0) : 0;
    const auto options_of = [&](Side side) {
      const std::size_t count = side == Side::ours ? node.shape.rows() : columns;
      const std::size_t start = side == Side::ours ? lead / columns : lead % columns;
      std::vector<std::size_t> options(count);
      for (std::size_t index = 0; index < count; ++index) options[index] = (start + index) % count;
      return options;
    };
    const auto cell_of = [&](std::size_t option, std::size_t reply) {
      return first == Side::ours ? option * columns + reply : reply * columns + option;
    };
    const std::vector<std::size_t> options = options_of(first);
    std::vector<std::size_t> replies(options.size());
    const Choice choice =
        best_of(options, first, window, settings_.pruning, [&](std::size_t option, Window outer) {
          const Choice reply = best_of(options_of(other(first)), other(first), outer, settings_.pruning,
                                       [&](std::size_t answer, Window inner) {
                                         return visit_cell(node, cell_of(option, answer), inner);
                                       });
          replies[option] = reply.cell;
          if (settings_.ordering) lead = cell_of(option, reply.cell);
          return reply.value;
        });
    return {choice.value, cell_of(choice.cell, replies[choice.cell])};
  }

  // We can do no worse than if we always chose first, and no better than if they always did.
  template <class Search>
  Bounds between_serialised(const Search& search) {
    first_mover_ = Side::ours;
    Bounds bounds = search();
    first_mover_ = Side::theirs;
    const Bounds hopeful = bounds.floor == top ? bounds : search();
    first_mover_.reset();
    bounds.ceiling = std::max(hopeful.ceiling, bounds.floor);
    bounds.ceiling_height = hopeful.ceiling_height;
    bounds.lower = std::min(bounds.lower, bounds.ceiling);
    bounds.upper = std::max(hopeful.upper, bounds.lower);
    return bounds;
  }

  StepEquilibrium solve_matrix(const Node& node, std::optional<std::size_t> hint, bool every_cell) {
    const auto exact_value = [&](std::size_t cell) { return visit_cell(node, cell, {}); };
    const auto cheap_bounds = [&](std::size_t cell) {
      return node.depth == 1 ? exact_value(cell) : between_serialised([&] { return exact_value(cell); });
    };
    const SimultaneousStep step{node.shape.rows(), node.shape.columns(), cheap_bounds, exact_value,
                                tree_.deadline()};
    if (every_cell || !settings_.double_oracle) return solve_full_matrix(step);
    return solve_by_double_oracle(step, hint < node.shape.cells() ? hint.value_or(0) : 0);
  }

  const MinimaxSettings& settings_;
  PlyStack& tree_;
  TranspositionTable& table_;
  MoveOrder order_;
  bool sees_wins_;
  int lowest_goal_ = 0;
  std::optional<Side> first_mover_;  // while a serialised game is searched
  Window probing_for_;               // the window of the chance node whose outcomes are being probed
};

}  // namespace

std::unique_ptr<Searcher> make_negamax(const MinimaxSettings& settings, PlyStack& tree,
                                       TranspositionTable& table) {
  return std::make_unique<Negamax>(settings, tree, table);
}

}  // namespace ludex::minimax
