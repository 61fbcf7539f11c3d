#include "search/minimax/root_search.h"

#include <array>
#include <utility>

#include "base/assert.h"
#include "search/odds.h"

namespace ludex::minimax {

void RootSearch::run(const std::function<void()>& on_finished_depth) {
  try {
    if (settings_.deepening) {
      deepen(on_finished_depth);
    } else {
      const std::size_t depth = settings_.depth.value_or(TranspositionTable::deepest);
      search_to(depth);
      accept(depth);
      on_finished_depth();
      shorten_win();
    }
  } catch (const Cancelled&) {
    salvage();
  }
}

void RootSearch::deepen(const std::function<void()>& on_finished_depth) {
  constexpr std::uint64_t nodes_before_striding = 50'000;
  const std::size_t last = settings_.depth.value_or(TranspositionTable::deepest);
  const std::uint64_t least_growth = settings_.only_proves ? 10 : 2;
  std::array<std::uint64_t, 2> earlier_costs = {};
  for (std::size_t stride = 1; depth_ < last;) {
    const std::size_t depth = std::min(depth_ + stride, last);
    const std::uint64_t before = tree_.visits();
    search_to(depth);
    accept(depth);
    on_finished_depth();
    const bool all_proved = !settings_.every_move || std::ranges::all_of(finding_.moves, &Bounds::is_proved);
    if (finding_.value.is_proved() && (all_proved || !finding_.odds.empty() || settings_.max_n)) return;
    if (is_solved_by_the_prover()) return on_finished_depth();

    // Once the table holds most of a game's states, each depth costs as much as the last, so skip some. The
    // comparison is with the last but one, since odd and even depths differ.
    const std::uint64_t cost = tree_.visits() - before;
    const bool levelled_off =
        tree_.visits() > nodes_before_striding && cost < least_growth * earlier_costs[0];
    stride = levelled_off && settings_.table && !settings_.depth ? 2 * stride
                                                                 : std::max<std::size_t>(stride / 2, 1);
    earlier_costs = {earlier_costs[1], cost};
  }
}

// Deepening goes first, since it finds the shortest wins and every move's value in a small game.
bool RootSearch::is_solved_by_the_prover() {
  constexpr std::uint64_t nodes_before_proving = 10'000;
  if (prover_ == nullptr || tree_.visits() < nodes_before_proving || !finding_.odds.empty()) return false;
  RootResult proved{{}, std::vector<Bounds>(order_.size()), {}, {}, false};
  std::exchange(prover_, nullptr)->prove(proved);
  proved.value.add_proofs(finding_.value);
  for (std::size_t move = 0; move < order_.size(); ++move)
    proved.moves[move].add_proofs(finding_.moves[move]);
  if (!proved.value.is_proved()) return false;
  finding_ = std::move(proved);
  best_ = best_in(finding_);
  if (order_.size() > 1) finding_.cell = best_;
  return true;
}

// A search stops at the first win that it finds. Unless each move brings the end nearer, it might never come.
void RootSearch::shorten_win() {
  if (finding_.value.floor < top) return;
  nodes_ = tree_.visits();
  for (std::size_t depth = 1; depth < std::min<std::size_t>(finding_.value.floor_height, depth_); ++depth) {
    search_to(depth);
    if (attempt_.value.floor < top) continue;
    accept(depth_);
    return;
  }
}

void RootSearch::search_to(std::size_t depth) {
  attempt_ = {};
  const bool one_pass = depth == 1 || settings_.every_move || settings_.max_n;
  if (!one_pass && settings_.null_windows) {
    search_by_null_windows(depth);
  } else if (!one_pass && settings_.aspiration > 0 && depth_ > 0) {
    search_by_aspiration(depth);
  } else {
    search_in(depth, {});
  }
}

void RootSearch::search_in(std::size_t depth, Window window) {
  // The first ply is cheap, and shows the quickest of the wins that the table knows.
  const RootTask task{depth, window, settings_.every_move || depth == 1, order_};
  attempt_.value = searcher_.search(task, attempt_).within(attempt_.value);
}

void RootSearch::search_by_null_windows(std::size_t depth) {
  // Goals of chance or of playouts are so finely graded that the bounds can creep. Then halve the gap
  // instead.
  constexpr std::size_t patience = 16;
  Value estimate = guess();
  for (std::size_t pass = 0; !attempt_.value.is_exact(); ++pass) {
    if (pass >= patience) estimate = attempt_.value.lower + (attempt_.value.upper - attempt_.value.lower) / 2;
    const Value beta = std::clamp(estimate, attempt_.value.lower + 1, attempt_.value.upper);
    search_in(depth, {beta - 1, beta});
    const bool failed_high = attempt_.value.lower >= beta;
    estimate = failed_high ? attempt_.value.lower : attempt_.value.upper;
    if (failed_high && settings_.ordering) {
      const auto best = std::ranges::find(order_, best_in(attempt_));
      std::rotate(order_.begin(), best, best + 1);
    }
  }
}

void RootSearch::search_by_aspiration(std::size_t depth) {
  constexpr Value widening = 4;
  for (Value reach = settings_.aspiration; !attempt_.value.is_exact();
       reach = std::min(reach * widening, top)) {
    const Value centre = std::clamp(guess(), attempt_.value.lower, attempt_.value.upper);
    search_in(depth, attempt_.value.narrow({centre - reach, centre + reach}));
  }
}

std::size_t RootSearch::best_in(const RootResult& finding) const {
  // Max-n breaks ties by the others' goals, which a finding does not show.
  const bool our_turn = finding.moves.size() > 1 && finding.odds.empty();
  if (settings_.max_n && our_turn && finding.cell && finding.value.floor < top) return *finding.cell;
  std::size_t best = order_.front();
  for (const std::size_t move : order_) {
    if (finding.moves[move].beats(finding.moves[best])) best = move;
  }
  return best;
}

void RootSearch::accept(std::size_t depth) {
  LUDEX_ASSERT(attempt_.value.is_ordered() && attempt_.moves.size() == order_.size());
  depth_ = depth;
  finding_ = std::exchange(attempt_, {});
  best_ = best_in(finding_);
  if (!settings_.ordering) return;
  // After the first ply every move has a value to sort by. Later, most have only bounds.
  if (depth == 1)
    std::ranges::stable_sort(order_, std::greater(),
                             [&](std::size_t move) { return finding_.moves[move].lower; });
  const auto best = std::ranges::find(order_, best_);
  std::rotate(order_.begin(), best, best + 1);
}

// An unfinished depth may already have shown that another move is better than the one chosen.
void RootSearch::salvage() {
  if (attempt_.moves.empty() || !finding_.odds.empty() || finding_.value.is_proved()) return;
  const std::size_t challenger = best_in(attempt_);
  const Bounds& found = attempt_.moves[challenger];
  if (depth_ > 0 && found.lower <= attempt_.moves[best_].upper && found.floor < top) return;
  best_ = challenger;
  if (depth_ == 0) {
    finding_.moves = attempt_.moves;
    if (found.floor == top) finding_.value = found;
  } else {
    finding_.moves[best_] = finding_.value = found.floor == top ? found : Bounds::estimated(found.lower);
    finding_.cell = best_;
  }
}

std::size_t RootSearch::best_move(double fraction) const {
  return finding_.odds.empty() ? best_ : pick_by_odds(finding_.odds, fraction);
}

}  // namespace ludex::minimax
