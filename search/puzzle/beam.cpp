#include "search/puzzle/beam.h"

#include "base/assert.h"

namespace ludex::puzzle {

// By a line through a state at this depth. A shorter win is worth only a brief search.
bool Beam::may_improve(std::size_t depth, const SearchReport& report) const {
  constexpr std::uint64_t nodes_for_a_shorter_win = 10'000;
  return !has_won() || (depth + 1 < best_.moves.size() && report.nodes < nodes_for_a_shorter_win);
}

bool Beam::run(const State& root, std::size_t width, std::uint64_t most_nodes, SearchReport& report) {
  width_ = width;
  dropped_states_ = false;
  bytes_ = 0;
  origins_.clear();
  seen_ = {root.hash()};
  seen_timeless_.clear();
  layer_.clear();
  layer_.add({}, root, machine_.inspect(root).choices.at(0).moves);
  std::size_t origin_count = 0;
  while (layer_.size() > 0 && may_improve(origins_.size(), report) && origins_.size() < limits::match_steps) {
    common_facts_ = layer_.common_facts();
    expand_layer(most_nodes, report);
    std::swap(layer_, next_layer_);
    std::vector<Origin>& origins = origins_.emplace_back();
    for (std::size_t index = 0; index < layer_.size(); ++index) {
      origins.push_back(layer_[index].origin);
      if (dropped_states_) seen_timeless_.insert(timeless_hash(layer_.state(index)));
    }
    origin_count += origins.size();
    const std::size_t table_bytes =
        (seen_.capacity() + seen_timeless_.capacity()) * (sizeof(std::uint64_t) + 1);
    bytes_ = std::max(bytes_, 6 * layer_.bytes() + 2 * table_bytes + origin_count * sizeof(Origin));
    report.depth = std::max(report.depth, origins_.size());
  }
  return !may_improve(0, report) || (!dropped_states_ && (layer_.size() == 0 || has_won()));
}

void Beam::expand_layer(std::uint64_t most_nodes, SearchReport& report) {
  const std::size_t batch = std::max<std::size_t>(machine_.game().lanes(), 16);
  next_layer_.clear();
  rated_ = 0;
  for (std::uint32_t parent = 0; parent < layer_.size() && may_improve(origins_.size(), report);) {
    if (report.nodes >= most_nodes) throw Cancelled();
    expander_.clear();
    expanding_.clear();
    do {
      expander_.from(layer_.state(parent));
      for (const Move& move : layer_.moves(parent)) {
        expander_.add({&move, 1});
        expanding_.push_back({parent, move});
      }
      ++parent;
    } while (parent < layer_.size() && expanding_.size() + layer_.moves(parent).size() <= batch);
    take_in_children();
    report.nodes += expanding_.size();
    if (next_layer_.size() > 2 * width_ + batch) narrow(report);
  }
  narrow(report);
}

void Beam::take_in_children() {
  expander_.advance();
  std::vector<std::size_t> fresh;
  for (std::size_t step = 0; step < expander_.size(); ++step) {
    if (!expander_.faulty(step) && seen_.insert(expander_.state(step).hash()).second) fresh.push_back(step);
  }
  expander_.inspect(fresh);
  for (const std::size_t step : fresh) {
    const StateInfo* position = expander_.position(step);
    if (position == nullptr) continue;
    if (!position->terminal) {
      next_layer_.add(expanding_[step], expander_.state(step), position->choices[0].moves);
    } else if (best_.is_worse_than(position->goals[0], origins_.size() + 1)) {
      best_ = line_through(expanding_[step], position->goals[0]);
    }
  }
}

void Beam::narrow(SearchReport& report) {
  if (next_layer_.size() <= width_ && !dropped_states_) return;
  if (rated_ == 0) {
    clock_facts_.clear();
    std::ranges::set_difference(next_layer_.common_facts(), common_facts_, std::back_inserter(clock_facts_));
  }
  if (next_layer_.size() <= width_) return;
  const std::size_t batch = std::max<std::size_t>(machine_.game().lanes() / 2, 1);
  for (; rated_ < next_layer_.size() && may_improve(origins_.size() + 1, report); rated_ += batch) {
    const std::size_t end = std::min(rated_ + batch, next_layer_.size());
    rate(rated_, end);
    report.playouts += (end - rated_) * playouts_;
  }
  next_layer_.narrow_to(width_);
  rated_ = next_layer_.size();
  dropped_states_ = true;
}

std::uint64_t Beam::timeless_hash(StateView state) const {
  std::uint64_t hash = 0;
  state.for_each_fact([&](Term fact) {
    if (!std::ranges::binary_search(clock_facts_, fact)) hash = hash_step(hash, fact);
  });
  return hash;
}

void Beam::rate(std::size_t first, std::size_t end) {
  std::vector<State> states(end - first);
  for (std::size_t index = first; index < end; ++index)
    states[index - first].assign(next_layer_.state(index));
  const std::vector<const State*> starts = addresses_of(states);
  PlayoutPlan plan;
  plan.playouts_per_start = playouts_;
  plan.endings = plan.lengths = plan.tolerant = true;
  const Random seed = random_.fork();
  Random random = seed;
  const PlayoutResults results = machine_.play_out(starts, plan, random);

  for (std::size_t index = first; index < end; ++index) {
    const auto endings = std::span(results.endings).subspan((index - first) * playouts_, playouts_);
    const int best = std::max(std::ranges::max(endings, {}, &Ending::goal).goal, 0);
    const double mean =
        static_cast<double>(results.goal_sum(index - first, 0)) / static_cast<double>(playouts_);
    const bool is_new = !seen_timeless_.contains(timeless_hash(states[index - first].view()));
    constexpr double novelty = 200;
    constexpr double tie_break = 0.01;
    next_layer_[index].promise =
        static_cast<float>((is_new ? novelty : 0) + best + mean + tie_break * random_.fraction());
  }
  const auto merit = [&](std::size_t playout) {
    return std::pair(results.endings[playout].goal, -std::int64_t{results.lengths[playout]});
  };
  std::size_t best = 0;
  for (std::size_t playout = 1; playout < results.endings.size(); ++playout)
    best = merit(playout) > merit(best) ? playout : best;
  const int goal = results.endings[best].goal;
  if (best_.is_worse_than(goal, origins_.size() + 1 + results.lengths[best]) && goal != no_goal)
    trace_playout(starts, plan, seed, best, next_layer_[first + best / playouts_].origin, goal);
}

// The lanes keep no moves, so they play the same playouts again, and the moves are told from the states.
void Beam::trace_playout(States starts, PlayoutPlan plan, Random random, std::size_t playout, Origin origin,
                         int goal) {
  plan.traced = playout;
  const std::vector<State> trace = machine_.play_out(starts, plan, random).trace;
  Line line = line_through(origin, goal);
  Expander steps(machine_);
  for (std::size_t step = 0; step + 1 < trace.size(); ++step) {
    const std::vector<Move> moves = machine_.inspect(trace[step]).choices.at(0).moves;
    steps.clear();
    steps.from(trace[step].view());
    for (const Move& move : moves) steps.add({&move, 1});
    steps.advance();
    std::size_t made = 0;
    while (made < moves.size() && (steps.faulty(made) || steps.state(made) != trace[step + 1])) ++made;
    line.moves.push_back(moves.at(made));
  }
  LUDEX_ASSERT(best_.is_worse_than(line.goal, line.moves.size()));
  best_ = std::move(line);
}

Line Beam::line_through(Origin origin, int goal) const {
  Line line{{origin.move}, goal};
  for (auto layer = origins_.rbegin(); layer != origins_.rend(); ++layer) {
    origin = (*layer)[origin.parent];
    line.moves.push_front(origin.move);
  }
  return line;
}

}  // namespace ludex::puzzle
