#include "search/net/turns/turn_search.h"

#include <numeric>
#include <ranges>
#include <tuple>

#include "search/eval/rounded_math.h"

namespace ludex::net {
namespace {

using Step = TurnTree::Step;

// By a table of its quantiles, since two logarithms would cost more than the move's logit did.
float gumbel_noise(Random& random) {
  constexpr std::size_t quantiles = 4096;
  static const std::array<float, quantiles> table = [] {
    std::array<float, quantiles> values{};
    for (std::size_t index = 0; index < quantiles; ++index)
      values[index] = -rounded_log(-rounded_log((static_cast<double>(index) + 0.5) / quantiles));
    return values;
  }();
  return table[random.bits() % quantiles];
}

}  // namespace

TurnSearch::TurnSearch(StateMachine& machine, NetworkEvaluator& evaluator, Random& random)
    : machine_(machine),
      game_(machine.game()),
      evaluator_(evaluator),
      encoding_(*evaluator.model().encoding),
      random_(random),
      ranges_(eval::goal_ranges(game_.traits())),
      expander_(machine),
      moves_(game_.role_count()) {
  if (!game_.has_cheap_single_steps()) step_finder_.emplace(game_);
}

void TurnSearch::grow(std::span<const Tip> tips, const TurnLimits& limits, const Deadline& deadline) {
  // A lone player's turn would never end.
  constexpr std::size_t longest_turn = 6;
  limits_ = limits;
  machine_.set_deadline(deadline);
  shoots_.clear();
  grown_.clear();
  for (const Tip& tip : tips) shoots_.push_back({tip.tree, tip.leaf, ++turns_});
  for (std::size_t steps = 1; !shoots_.empty(); ++steps) {
    deadline.check();
    inspect_shoots();
    ask_the_policy();
    step_shoots();
    look_at_children();
    add_children(steps == longest_turn);
    value_leaves(deadline);
    grown_.insert(grown_.end(), shoots_.begin(), shoots_.end());
    narrow_to_the_beam();
  }
  for (const Shoot& shoot : std::views::reverse(grown_)) shoot.tree->back_up(shoot.id, limits.discount);
}

void TurnSearch::deepen(TurnTree& tree, float exploration, const TurnLimits& limits,
                        const Deadline& deadline) {
  tree.select(exploration, path_);
  if (tree[path_.back()].cells == 0) {
    grow(std::array{Tip{&tree, path_.back()}}, limits, deadline);
    path_.pop_back();
  }
  for (const TurnTree::Id id : std::views::reverse(path_)) tree.back_up(id, limits.discount);
}

void TurnSearch::inspect_shoots() {
  if (states_.size() < shoots_.size()) states_.resize(shoots_.size());
  addresses_.clear();
  for (std::size_t index = 0; index < shoots_.size(); ++index) {
    states_[index].assign(shoots_[index].tree->state(shoots_[index].id));
    addresses_.push_back(&states_[index]);
  }
  try {
    machine_.inspect_all(addresses_, positions_);
  } catch (const RuleFault&) {
    positions_.assign(shoots_.size(), {true, {}, {}, {}});
    for (std::size_t index = 0; index < shoots_.size(); ++index) {
      try {
        positions_[index] = machine_.inspect(states_[index]);
      } catch (const RuleFault&) {
        continue;
      }
    }
  }
}

void TurnSearch::count_options(const StateInfo& position) {
  const std::size_t first = counts_.size();
  counts_.resize(first + game_.role_count(), 1);
  if (position.terminal) return;
  const std::span<std::size_t> counts = std::span(counts_).subspan(first);
  const bool is_mixed = NextStep::of(game_, position).step == Step::mixed;
  double cells = 1;
  for (Role role = 0; role < counts.size(); ++role) {
    // A lone sample of chance would be known to those who choose at the same time.
    const std::size_t most = is_mixed                ? limits_.cells
                             : game_.is_chance(role) ? limits_.outcomes
                                                     : limits_.moves;
    cells *= static_cast<double>(counts[role] = std::min(position.choices[role].moves.size(), most));
  }
  while (is_mixed && cells > static_cast<double>(limits_.cells)) {
    std::size_t& largest = *std::ranges::max_element(counts);
    cells = cells / static_cast<double>(largest) * static_cast<double>(largest - 1);
    --largest;
  }
}

void TurnSearch::ask_the_policy() {
  counts_.clear();
  decisions_.clear();
  for (std::size_t index = 0; index < shoots_.size(); ++index) {
    count_options(positions_[index]);
    const std::vector<Choices>& choices = positions_[index].choices;
    for (Role role = 0; role < choices.size(); ++role) {
      if (!game_.is_chance(role) && counts_[index * choices.size() + role] < choices[role].moves.size())
        decisions_.push_back({states_[index].view(), role, choices[role].moves, {}});
    }
  }
  if (!decisions_.empty()) evaluator_.find_logits(decisions_, logits_);
  next_logit_ = 0;
}

void TurnSearch::list_options(Role role, const Choices& choices, std::size_t count) {
  const float even = 1 / static_cast<float>(count);
  if (count == choices.moves.size()) {
    const double total = std::accumulate(choices.weights.begin(), choices.weights.end(), 0.0);
    for (std::size_t move = 0; move < count; ++move)
      options_.push_back(
          {choices.moves[move], total > 0 ? static_cast<float>(choices.weights[move] / total) : even});
  } else if (game_.is_chance(role)) {
    while (count-- > 0) options_.push_back({choices.moves[choices.draw(random_)], even});
  } else {
    // Sampling without replacement, by the Gumbel top-k trick (Danihelka and others, 2022).
    drawn_.clear();
    for (const Move move : choices.moves)
      drawn_.emplace_back(logits_[next_logit_++] + gumbel_noise(random_), move);
    std::ranges::partial_sort(drawn_, drawn_.begin() + static_cast<std::ptrdiff_t>(count), std::greater(),
                              &std::pair<float, Move>::first);
    for (std::size_t place = 0; place < count; ++place) options_.push_back({drawn_[place].second, even});
  }
}

void TurnSearch::open_up(Shoot& shoot, const StateInfo& position, std::span<const std::size_t> counts) {
  options_.clear();
  for (Role role = 0; role < counts.size(); ++role) list_options(role, position.choices[role], counts[role]);
  const auto [step, mover] = NextStep::of(game_, position);
  shoot.tree->open_up(shoot.id, step, mover, options_, counts);
  if (step == Step::choice) shoot.owner = mover;
  if (step == Step::mixed) shoot.owner = no_one;
}

bool TurnSearch::may_go_on(const Shoot& shoot, const State& state) const {
  if (shoot.owner == anyone || shoot.owner == no_one) return shoot.owner == anyone;
  return encoding_.interface().turn_facts.empty() ||
         encoding_.players()[encoding_.viewer_of(state.view())] == shoot.owner;
}

void TurnSearch::step_shoots() {
  expander_.clear();
  for (std::size_t index = 0; index < shoots_.size(); ++index) {
    Shoot& shoot = shoots_[index];
    if (positions_[index].terminal) {
      make_ending(*shoot.tree, shoot.id, positions_[index].goals);
      continue;
    }
    open_up(shoot, positions_[index], std::span(counts_).subspan(index * moves_.size(), moves_.size()));
    expander_.from(states_[index].view());
    for (std::size_t cell = 0; cell < (*shoot.tree)[shoot.id].cells; ++cell) {
      shoot.tree->moves_of(shoot.id, cell, moves_);
      expander_.add(moves_);
    }
  }
  expander_.advance();
  nodes_ += expander_.size();
}

// A child's moves matter only if its turn goes on and the beam takes it, so most are never listed.
void TurnSearch::look_at_children() {
  inspected_.clear();
  if (step_finder_) {
    addresses_.clear();
    for (std::size_t step = 0; step < expander_.size(); ++step) addresses_.push_back(&expander_.state(step));
    step_finder_->find(addresses_, next_steps_);
  } else {
    next_steps_.assign(expander_.size(), std::nullopt);
  }
  const auto needs_inspecting = [&](const Shoot& shoot, std::size_t step) {
    if (expander_.faulty(step)) return true;
    if (step_finder_) return !next_steps_[step];
    try {
      return may_go_on(shoot, expander_.state(step)) || machine_.is_terminal(expander_.state(step));
    } catch (const RuleFault&) {
      return true;
    }
  };
  for (std::size_t step = 0; const Shoot& shoot : shoots_) {
    for (const std::size_t end = step + (*shoot.tree)[shoot.id].cells; step < end; ++step) {
      if (needs_inspecting(shoot, step)) inspected_.push_back(step);
    }
  }
  expander_.inspect(inspected_);
}

// Without goals it is a fault of the rules, which counts as even.
void TurnSearch::make_ending(TurnTree& tree, TurnTree::Id id, std::span<const int> goals) const {
  TurnTree::Node& node = tree[id];
  node.is_ending = node.is_settled = true;
  node.is_open = false;
  for (const Role role : encoding_.players()) {
    const auto lead = static_cast<float>(goals.empty() ? 0 : ranges_[role].lead_of(goals[role]));
    tree.values(id)[role] = lead;
    if (lead == 1 && role < 32) node.winners |= 1U << role;
  }
}

void TurnSearch::add_children(bool is_last_step) {
  met_.assign(std::bit_ceil(2 * expander_.size() + 1), {});
  next_shoots_.clear();
  leaves_.clear();
  addresses_.clear();
  for (std::size_t step = 0; const Shoot& shoot : shoots_) {
    for (std::size_t cell = 0; cell < (*shoot.tree)[shoot.id].cells; ++cell)
      add_child(shoot, cell, step++, is_last_step);
  }
}

void TurnSearch::add_child(const Shoot& parent, std::size_t cell, std::size_t step, bool is_last_step) {
  TurnTree& tree = *parent.tree;
  const State& state = expander_.state(step);
  std::size_t slot = (state.hash() + parent.turn) & (met_.size() - 1);
  for (; met_[slot].first != 0; slot = (slot + 1) & (met_.size() - 1)) {
    const auto [turn, id] = met_[slot];
    if (turn != parent.turn || !std::ranges::equal(tree.state(id).words, state.words())) continue;
    tree.child(parent.id, cell) = id;
    return;
  }
  const TurnTree::Id id = tree.child(parent.id, cell) = tree.add_leaf(state.view());
  met_[slot] = {parent.turn, id};
  if (expander_.faulty(step)) return make_ending(tree, id, {});
  const StateInfo* position = expander_.is_inspected(step) ? expander_.position(step) : nullptr;
  if (position != nullptr && position->terminal) return make_ending(tree, id, position->goals);

  if (position != nullptr) next_steps_[step] = NextStep::of(game_, *position);
  if (next_steps_[step] && !is_last_step && may_go_on(parent, state)) {
    const auto [next, mover] = *next_steps_[step];
    if (next == Step::forced || (next == Step::choice && (parent.owner == anyone || mover == parent.owner))) {
      tree[id].is_mid_turn = tree[id].is_open = true;
      // Each outcome of chance has a beam of its own, so it is sure to be followed up, and needs no value.
      next_shoots_.push_back({&tree, id, parent.owner == anyone ? ++turns_ : parent.turn, parent.owner});
      if (parent.owner == anyone) return;
    }
  }
  leaves_.push_back({&tree, id});
  addresses_.push_back(&state);
}

void TurnSearch::value_leaves(const Deadline& deadline) {
  const std::size_t batch = std::max<std::size_t>(game_.lanes(), 8);
  for (std::size_t first = 0; first < leaves_.size(); first += batch) {
    deadline.check();
    const States some = std::span(addresses_).subspan(first, std::min(batch, leaves_.size() - first));
    evaluator_.predict(some, leads_);
    for (std::size_t index = 0; index < some.size(); ++index) {
      const Tip& tip = leaves_[first + index];
      std::copy_n(&leads_[index * moves_.size()], moves_.size(), tip.tree->values(tip.leaf).begin());
    }
  }
}

void TurnSearch::narrow_to_the_beam() {
  std::ranges::sort(next_shoots_, {}, [](const Shoot& shoot) {
    return std::tuple(shoot.turn, shoot.owner == anyone ? 0 : -shoot.tree->values(shoot.id)[shoot.owner],
                      shoot.id);
  });
  shoots_.clear();
  for (std::size_t index = 0; index < next_shoots_.size(); ++index) {
    if (index < limits_.beam || next_shoots_[index - limits_.beam].turn != next_shoots_[index].turn)
      shoots_.push_back(next_shoots_[index]);
  }
}

}  // namespace ludex::net
