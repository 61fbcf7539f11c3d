#include "search/proof/proof_search.h"

namespace ludex::proof {
namespace {

constexpr std::size_t longest_line = 1000;
constexpr std::uint64_t most_quick_work = 60;

constexpr std::uint32_t goal_range = 128;

ProofNumbers numbers_of(GoalProof proof) {
  ProofNumbers numbers{};
  numbers[proof.is_reached ? 1 : 0] =
      infinite + static_cast<std::uint32_t>(proof.steps) * goal_range + proof.bound;
  return numbers;
}

GoalProof verdict_of(ProofNumbers numbers) {
  const std::uint32_t rest = std::max(numbers[0], numbers[1]) - infinite;
  return {numbers[0] == 0, rest / goal_range, static_cast<int>(rest % goal_range)};
}

// A state's keys for all goals share a bucket, in a table of up to a gibibyte.
std::uint64_t salt_for(int goal) { return static_cast<std::uint64_t>(goal + 1) << 24U; }

}  // namespace

ProofSearch::ProofSearch(StateMachine& machine, Role prover, ProofTable& table, const SearchAids& aids,
                         GoalSums& sums, std::uint64_t variant)
    : machine_(machine),
      prover_(prover),
      table_(table),
      aids_(aids),
      scout_(machine, aids.tactics()),
      estimator_(machine.game().traits().vocabulary.get()),
      sums_(sums),
      variant_(variant),
      line_(longest_line),
      keys_on_line_(longest_line) {}

void ProofSearch::start(const Budget& budget) {
  budget_ = budget;
  nodes_ = next_check_ = 0;
}

ProofNumbers ProofSearch::decided_by(const StateInfo& ending, std::uint32_t steps) {
  sums_.note(machine_.game(), ending);
  return numbers_of({ending.goals[prover_] >= goal_, steps, ending.goals[prover_]});
}

void ProofSearch::look_at(Child& node) {
  scout_.look_at(node.state, node.outlook);
  node.is_seen = true;
  if (node.outlook.choosers > 1) throw Unsuitable();
}

inline std::optional<ProofNumbers> ProofSearch::decided_at_a_glance(const Child& node) {
  if (node.outlook.ending != nullptr) return decided_by(*node.outlook.ending, 0);
  const StateInfo* const win = node.outlook.win;
  if (win == nullptr || (win->goals[prover_] >= goal_) != (node.outlook.mover == prover_))
    return std::nullopt;
  return decided_by(*win, 1);
}

// A proof about another goal may have shown more than was asked.
inline std::optional<ProofNumbers> ProofSearch::recall(std::uint64_t key) const {
  const std::optional<ProofNumbers> own = table_.find(key);
  if (own || !earlier_goal_) return own;
  const std::optional<ProofNumbers> earlier = table_.find(key ^ salt_for(goal_) ^ salt_for(*earlier_goal_));
  if (!earlier || !is_decided(*earlier)) return std::nullopt;
  const GoalProof proof = verdict_of(*earlier);
  return proof.is_reached == (proof.bound >= goal_) ? earlier : std::nullopt;
}

// The mover takes its quickest win. If it has none, every move counts.
ProofNumbers ProofSearch::decided_by(std::span<const Child> children, std::size_t side) {
  const auto length = [&](const Child& child) {
    return std::pair(child.numbers[side], child.numbers[1 - side]);
  };
  const Child& best = *std::ranges::min_element(children, {}, length);
  GoalProof proof = verdict_of(best.numbers);
  for (const Child& child : children.first(best.numbers[side] == 0 ? 0 : children.size())) {
    const GoalProof other = verdict_of(child.numbers);
    proof.steps = std::max(proof.steps, other.steps);
    proof.bound = proof.is_reached ? std::min(proof.bound, other.bound) : std::max(proof.bound, other.bound);
  }
  ++proof.steps;
  return numbers_of(proof);
}

inline void ProofSearch::open(Child& node, Expansion& below, bool is_root) {
  constexpr std::uint64_t nodes_between_checks = 128;
  if (nodes_ >= budget_.iterations) throw Cancelled();
  if (nodes_ >= next_check_) {
    next_check_ = nodes_ + nodes_between_checks;
    budget_.deadline.check();
  }
  if (!node.is_seen) look_at(node);
  scout_.list_moves(node.state, node.outlook, is_root, below.moves, below.joint);
  if (below.children.size() < below.moves.size()) below.children.resize(below.moves.size());
}

// Plain depth-first search, with no table and no estimates. It gives up when `nodes_` reaches `limit`.
bool ProofSearch::settles_quickly(Child& node, std::size_t ply, std::uint64_t limit) {
  if (ply == longest_line) return false;
  Expansion& below = line_[ply];
  open(node, below, false);
  const std::size_t side = side_of(node.outlook);
  std::size_t count = 0;
  for (const Move move : below.moves) {
    if (nodes_++ >= limit) return false;
    Child& child = below.children[count++];
    below.joint[node.outlook.mover] = move;
    scout_.advance(node.state, node.outlook, below.joint, child.state);
    look_at(child);
    if (const std::optional<ProofNumbers> known = decided_at_a_glance(child)) {
      child.numbers = *known;
    } else if (!settles_quickly(child, ply + 1, limit)) {
      return false;
    }
    if (child.numbers[side] == 0) break;
  }
  node.numbers = decided_by(std::span(below.children).first(count), side);
  return true;
}

void ProofSearch::make_children(Child& node, Expansion& below, bool is_root) {
  open(node, below, is_root);
  nodes_ += below.moves.size();
  const bool skips_images = aids_.merges_images() && !is_root;
  const std::span<Child> children = below.children;
  below.count = 0;
  for (const Move move : below.moves) {
    Child& child = children[below.count];
    below.joint[node.outlook.mover] = move;
    scout_.advance(node.state, node.outlook, below.joint, child.state);
    child.key = key_of(child.state);
    child.is_seen = false;
    table_.prefetch(child.key);
    if (!skips_images || std::ranges::count(children.first(below.count), child.key, &Child::key) == 0)
      ++below.count;
  }
}

// It sends threads to different moves where those look about as good.
inline ProofEstimator::Odds ProofSearch::whim_about(std::uint64_t key) const {
  return static_cast<std::int64_t>(key * variant_ * 0x9E37'79B9'7F4A'7C15ULL) >> 48U;
}

// Below the root it stops at the first child that wins for the mover. A win in the table may lead back
// through this state, so the root must see them all and take the shortest.
void ProofSearch::number_children(const Child& node, Expansion& below, bool is_root) {
  const std::size_t side = side_of(node.outlook);
  // The estimator changes slowly.
  constexpr std::uint64_t nodes_until_stale = 500;
  const ProofEstimator::Odds odds = node.odds_time + nodes_until_stale > nodes_ && node.odds_time > 0
                                        ? node.odds
                                        : estimator_.odds_of(node.state);
  for (std::size_t index = 0; index < below.count; ++index) {
    Child& child = below.children[index];
    // The table's memory arrives meanwhile.
    if (index == 0) look_at(child);
    std::optional<ProofNumbers> known = child.is_seen ? decided_at_a_glance(child) : std::nullopt;
    if (!known) known = recall(child.key);
    if (!known && !child.is_seen) {
      look_at(child);
      known = decided_at_a_glance(child);
    }
    child.odds_time = known ? 0 : nodes_;
    if (!known) child.odds = estimator_.odds_of(child.state, node.state, odds);
    child.numbers = known ? *known
                          : estimator_.numbers_for(child.outlook, side_of(child.outlook),
                                                   child.odds + whim_about(child.key));
    // The rest of a quick proof is not in the table.
    if (is_root && !is_decided(child.numbers)) settles_quickly(child, 1, nodes_ + most_quick_work);
    if (child.numbers[side] == 0 && !is_root) below.count = index + 1;
  }
}

void ProofSearch::search_by_numbers(Child& node, std::size_t ply, ProofNumbers limits) {
  if (ply == longest_line || std::ranges::count(std::span(keys_on_line_).first(ply), node.key) > 0)
    throw Unsuitable();
  keys_on_line_[ply] = node.key;
  Expansion& below = line_[ply];
  make_children(node, below, ply == 0);
  number_children(node, below, ply == 0);
  const std::size_t own = side_of(node.outlook);
  const std::size_t other = 1 - own;
  const std::span<Child> children = std::span(below.children).first(below.count);
  ProofNumbers numbers;
  for (;;) {
    // The mover needs one child, and its opponent all of them.
    Child* best = children.data();
    std::uint32_t least = ~0U;
    std::uint32_t second_least = ~0U;
    std::uint64_t for_all = 0;
    for (Child& child : children) {
      best = child.numbers[own] < least ? &child : best;
      second_least = std::min(second_least, std::max(child.numbers[own], least));
      least = std::min(child.numbers[own], least);
      for_all += child.numbers[other];
    }
    if (least == 0 || for_all == 0) {
      numbers = decided_by(children, own);
    } else {
      numbers[own] = best->numbers[own];
      numbers[other] = static_cast<std::uint32_t>(std::min<std::uint64_t>(for_all, infinite - 1));
    }
    if (is_decided(numbers) || numbers[own] >= limits[own] || numbers[other] >= limits[other]) break;
    // Staying until the child is far worse than the next saves most of the returns to it.
    ProofNumbers within;
    within[own] = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(limits[own], std::uint64_t{second_least} * 7 / 4 + 1));
    within[other] = std::min(infinite, limits[other] - numbers[other] + best->numbers[other]);
    search(*best, ply + 1, within);
  }
  node.numbers = numbers;
}

// Returns once the node is decided, or one of its numbers reaches its limit.
void ProofSearch::search(Child& node, std::size_t ply, ProofNumbers limits) {
  // Near the end of the game, tables and estimates cost more than they save.
  constexpr float little_work = 15;
  constexpr std::uint64_t least_work_to_learn_from = 8;
  constexpr float memory = 32;
  const std::uint64_t nodes_before = nodes_;
  float& usual_work = line_[ply].usual_work;
  if (ply == 0 || usual_work > little_work || !settles_quickly(node, ply, nodes_ + most_quick_work))
    search_by_numbers(node, ply, limits);
  const std::uint64_t work = nodes_ - nodes_before;
  const bool is_done = is_decided(node.numbers);
  usual_work += ((is_done ? std::min(static_cast<float>(work), much_work) : much_work) - usual_work) / memory;
  if (is_done && work >= least_work_to_learn_from) estimator_.learn(node.state, node.numbers[0] == 0);
  table_.remember(node.key, node.numbers, work);
}

GoalProof ProofSearch::decide(const State& state, int goal) {
  if (goal != goal_ && goal_ != no_goal) earlier_goal_ = goal_;
  goal_ = goal;
  salt_ = salt_for(goal);
  Child root;
  root.state = state.in(machine_.game().traits().vocabulary.get());
  root.key = key_of(root.state);
  look_at(root);
  if (root.outlook.ending != nullptr) return verdict_of(decided_by(*root.outlook.ending, 0));
  search(root, 0, {infinite, infinite});
  return verdict_of(root.numbers);
}

std::vector<std::optional<GoalProof>> ProofSearch::verdicts_after_moves() const {
  std::vector<std::optional<GoalProof>> verdicts;
  for (const Child& child : std::span(line_.front().children).first(line_.front().count))
    verdicts.push_back(is_decided(child.numbers) ? std::optional(verdict_of(child.numbers)) : std::nullopt);
  return verdicts;
}

}  // namespace ludex::proof
