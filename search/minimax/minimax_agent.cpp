#include "search/minimax/minimax_agent.h"

#include <absl/container/flat_hash_set.h>

#include <numeric>

#include "search/minimax/search_team.h"
#include "search/proof/sum_check.h"

namespace ludex::minimax {
namespace {

class MinimaxAgent final : public Agent {
 public:
  MinimaxAgent(const Seat& seat, const MinimaxSettings& settings, const EvaluatorMaker& make_evaluator)
      : settings_(settings),
        random_(seat.seed),
        team_(seat, settings_, make_evaluator),
        players_(seat.game.traits().players()),
        rules_prove_sum_(seat.game.constant_sum().has_value()),
        sum_check_(*team_.leader().machine) {}

  void prepare(const Budget& budget) override {
    if (evaluator_.trains() && !has_searched_) {
      evaluator_.train(budget.deadline, budget.iterations);
    } else {
      ponder(&tree_.game().initial_state(), budget);
    }
  }

  void ponder(const State* state, const Budget& budget) override {
    if (!settings_.table) return;
    start(*state, budget);
    try {
      if (tree_.position({}).terminal) return;
      RootSearch search = team_.search_of(in_order(tree_.open({}).rows()));
      team_.run(search, [] {});
    } catch (const Cancelled&) {
      return;
    }
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    // In play, the seed decides between equal moves. An analysis is the same whatever the seed.
    std::vector<std::size_t> order = in_order(turn.legal_moves.size());
    for (std::size_t left = turn.analyse ? 0 : order.size(); left > 1; --left)
      std::swap(order[left - 1], order[random_.below(left)]);
    const double draw = random_.fraction();

    if (!turn.analyse) leave_circles(*turn.state);
    const std::uint64_t earlier_playouts = team_.playouts();
    start(*turn.state, budget);
    RootSearch search = team_.search_of(std::move(order));
    team_.run(search, [&] {
      if (budget.suggest) budget.suggest(turn.legal_moves[search.best_move(draw)]);
      trace_main_line(search, search.best_move(draw));
    });
    const std::size_t best = search.best_move(draw);
    if (report_.main_line.empty() || report_.main_line.front()[tree_.us()] != turn.legal_moves[best] ||
        !settings_.deepening) {
      trace_main_line(search, best);
    }
    report_.nodes = search.nodes() + team_.helpers_nodes();
    report_.playouts = team_.playouts() - earlier_playouts;
    report_.depth = search.depth();
    write_values(search.finding(), turn.legal_moves,
                 judge_rivals(search.finding().value, *turn.state, budget));
    return turn.legal_moves[best];
  }

 private:
  static std::vector<std::size_t> in_order(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  // A leaf whose playouts were lucky would draw the search back for ever, unless the table lets it look
  // further each time.
  void leave_circles(const State& state) {
    if (settings_.table && !settings_.depth) return;
    if (!met_.insert(state.hash()).second && team_.resample()) team_.table().forget();
  }

  void start(const State& state, const Budget& budget) {
    has_searched_ = true;
    team_.start(state, budget);
  }

  // Follows the table's best moves, and chance's likeliest. It is left short if time runs out.
  void trace_main_line(const RootSearch& search, std::size_t our_move) {
    report_.main_line.clear();
    const RootResult& finding = search.finding();
    if (!finding.cell) return;
    const Bounds& value = finding.value;
    const std::size_t proof = value.is_proved() ? std::max(value.floor_height, value.ceiling_height) : 0;
    const std::size_t length =
        !finding.is_in_the_table ? 1 : std::min(std::max(search.depth(), proof), TranspositionTable::deepest);
    try {
      for (NodeAddress place; place.ply < length && !tree_.position(place).terminal;) {
        const StepShape& shape = tree_.open(place);
        std::optional<std::size_t> cell =
            tree_.cell_from_table(place, team_.table().recall(tree_.key(place), 0).best);
        if (!cell && settings_.decisive) cell = winning_cell(place, shape);
        if (place.ply == 0) cell = our_move * shape.columns() + *finding.cell % shape.columns();
        if (!cell || *cell >= shape.cells()) return;
        place = place.child(*cell * shape.outcomes() + shape.likeliest_outcome());
        shape.write_moves(place.index, report_.main_line.emplace_back(tree_.game().role_count()));
      }
    } catch (const Cancelled&) {
      return;
    }
  }

  // A win in one is not put in the table.
  std::optional<std::size_t> winning_cell(NodeAddress place, const StepShape& shape) {
    const StateInfo* const win = tree_.outlook(place).win;
    for (std::size_t cell = 0; win != nullptr && cell < shape.cells(); ++cell) {
      if (tree_.position(place.child(cell)).goals == win->goals) return cell;
    }
    return std::nullopt;
  }

  // Whether the others, playing for their own goals, play as the search took them to.
  enum class Rivals : std::uint8_t { as_assumed, seemingly_so, unknown };

  // Ends of the game that the search pruned may have other sums than those that it saw.
  Rivals judge_rivals(const Bounds& value, const State& root, const Budget& budget) {
    if (players_.size() == 1 || !team_.leader().searcher->assumes_enemies() || rules_prove_sum_)
      return Rivals::as_assumed;
    const std::optional<int> total = tree_.sums().common();
    if (players_.size() > 2 || !total || !value.is_proved() || needs_no_sum(value)) return Rivals::unknown;
    const ExhaustiveSumCheck::Answer answer =
        sum_check_.check(root, *total, budget.iterations - std::min(tree_.visits(), budget.iterations));
    report_.nodes += sum_check_.steps();
    if (answer == ExhaustiveSumCheck::Answer::constant) return Rivals::as_assumed;
    return answer == ExhaustiveSumCheck::Answer::varies ? Rivals::unknown : Rivals::seemingly_so;
  }

  // We can force our highest goal, or our one rival can force its own while leaving us nothing.
  [[nodiscard]] bool needs_no_sum(const Bounds& value) const {
    if (settings_.max_n) return false;
    const GameTraits& game = tree_.game().traits();
    if (value.floor >= game.highest_goal(tree_.us()) * per_goal) return true;
    return value.ceiling == 0 && players_.size() == 2 &&
           tree_.sums().common() == game.highest_goal(players_[players_[0] == tree_.us() ? 1 : 0]);
  }

  void write_values(const RootResult& finding, std::span<const Move> moves, Rivals rivals) {
    const auto is_solved = [&](const Bounds& value) {
      return value.is_proved() && (rivals == Rivals::as_assumed || needs_no_sum(value));
    };
    if (finding.value.is_exact()) report_.value = as_goal(finding.value.lower);
    report_.solved = is_solved(finding.value);
    report_.looks_solved = rivals == Rivals::seemingly_so;
    for (std::size_t index = 0; index < moves.size(); ++index) {
      SearchReport::OfMove& move = report_.moves.emplace_back();
      move.move = moves[index];
      if (!finding.odds.empty()) move.probability = finding.odds[index];
      if (index >= finding.moves.size() || !finding.moves[index].is_exact()) continue;
      const Bounds& value = finding.moves[index];
      move.value = as_goal(value.lower);
      // Against a mixed strategy, a move's value is only as sure as that strategy is.
      move.proved = finding.odds.empty() ? is_solved(value) : value.is_proved() && report_.solved;
    }
    report_.note = note_on(finding.value, rivals);
  }

  [[nodiscard]] std::string note_on(const Bounds& value, Rivals rivals) const {
    if (!value.is_exact()) return "the budget ran out before the first depth was finished";
    if (settings_.max_n) {
      return rivals == Rivals::as_assumed
                 ? "max-n: a player with equally good moves takes the one that gives the others least"
                 : "max-n: players who move together each take their safest mixed strategy";
    }
    if (rivals == Rivals::as_assumed || report_.solved) return "";
    if (!value.is_proved()) return "paranoid: this value supposes that all the others play against this role";
    return rivals == Rivals::seemingly_so
               ? "paranoid: this value is guaranteed, and exact if the goals have a constant sum, which is "
                 "not proved"
               : "paranoid: this value is guaranteed, but the others have goals of their own, so "
                 "best play may give more";
  }

  MinimaxSettings settings_;
  Random random_;
  SearchTeam team_;
  eval::Evaluator& evaluator_ = *team_.leader().evaluator;
  PlyStack& tree_ = team_.leader().tree;
  std::vector<Role> players_;
  bool rules_prove_sum_;
  ExhaustiveSumCheck sum_check_;
  absl::flat_hash_set<std::uint64_t> met_;  // the states in which it has chosen
  bool has_searched_ = false;
};

}  // namespace

std::unique_ptr<Agent> make_minimax_agent(const Seat& seat, const MinimaxSettings& settings,
                                          const EvaluatorMaker& make_evaluator) {
  return std::make_unique<MinimaxAgent>(seat, settings, make_evaluator);
}

}  // namespace ludex::minimax
