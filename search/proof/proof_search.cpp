#include "search/proof/proof_search.h"

namespace ludex::proof {
namespace {

bool is_decided(ProofNumbers numbers) { return numbers[0] == 0 || numbers[1] == 0; }

ProofNumbers won_by(std::size_t side, std::uint32_t steps) {
  ProofNumbers numbers{};
  numbers[1 - side] = infinite + steps;
  return numbers;
}

GoalProof verdict_of(ProofNumbers numbers) {
  return {numbers[0] == 0, std::max(numbers[0], numbers[1]) - infinite};
}

}  // namespace

ProofSearch::ProofSearch(StateMachine& machine, Role prover, std::size_t table_bytes, GoalSums& sums)
    : machine_(machine),
      terms_(machine.game().terms()),
      prover_(prover),
      table_(table_bytes),
      sums_(sums),
      moves_(machine.game().role_count()) {}

void ProofSearch::start(const Budget& budget) {
  budget_ = budget;
  nodes_ = next_check_ = 0;
}

Role ProofSearch::mover_of(const StateInfo& position) const {
  Role mover = prover_;
  std::size_t movers = 0;
  for (Role role = 0; role < moves_.size(); ++role) {
    const bool has_choice = position.choices[role].moves.size() > 1;
    mover = has_choice ? role : mover;
    movers += has_choice ? 1 : 0;
  }
  if (movers > 1) throw Unsuitable();
  return mover;
}

ProofNumbers ProofSearch::first_guess(const StateInfo& position) {
  if (position.terminal) {
    sums_.note(machine_.game(), position);
    return won_by(position.goals[prover_] >= goal_ ? 0 : 1, 0);
  }
  const Role mover = mover_of(position);
  const auto replies =
      static_cast<std::uint32_t>(std::min<std::size_t>(position.choices[mover].moves.size(), 1024));
  return mover == prover_ ? ProofNumbers{1, replies} : ProofNumbers{replies, 1};
}

// Below the root it stops at the first child that wins for the mover. A win in the table may lead back
// through this state, so the root must see them all and take the shortest.
void ProofSearch::expand(const State& state, Expansion& node) {
  constexpr std::uint64_t nodes_between_checks = 128;
  if (nodes_ >= budget_.iterations) throw Cancelled();
  if (nodes_ >= next_check_) {
    next_check_ = nodes_ + nodes_between_checks;
    budget_.deadline.check();
  }
  machine_.inspect_into(state, node.position);
  const Role mover = mover_of(node.position);
  const std::vector<Move>& moves = node.position.choices[mover].moves;
  node.side = mover == prover_ ? 0 : 1;
  if (node.children.size() < moves.size()) node.children.resize(moves.size());
  for (Role role = 0; role < moves_.size(); ++role) moves_[role] = node.position.choices[role].moves.front();
  for (std::size_t index = 0; index < moves.size(); ++index) {
    Child& child = node.children[index];
    moves_[mover] = moves[index];
    machine_.advance_into(state, moves_, child.state);
    child.key = key_of(child.state);
    table_.prefetch(child.key);
  }
  nodes_ += moves.size();
  for (node.count = 0; node.count < moves.size();) {
    Child& child = node.children[node.count++];
    if (const ProofNumbers* known = table_.find(child.key)) {
      child.numbers = *known;
    } else {
      machine_.inspect_into(child.state, position_);
      child.numbers = first_guess(position_);
    }
    if (child.numbers[node.side] == 0 && &node != &line_.front()) return;
  }
}

// Returns once the node is decided, or one of its numbers reaches its limit.
ProofNumbers ProofSearch::search(const State& state, std::uint64_t key, std::size_t ply,
                                 ProofNumbers limits) {
  constexpr std::size_t longest_line = 1000;
  keys_on_line_.resize(ply);
  if (ply == longest_line || std::ranges::find(keys_on_line_, key) != keys_on_line_.end()) throw Unsuitable();
  keys_on_line_.push_back(key);
  if (line_.size() == ply) line_.emplace_back();
  Expansion& node = line_[ply];
  const std::uint64_t nodes_before = nodes_;
  expand(state, node);
  const std::size_t own = node.side;
  const std::size_t other = 1 - own;
  const std::span<Child> children = std::span(node.children).first(node.count);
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
    if (least == 0) {
      const auto length = [&](const Child& child) {
        return std::pair(child.numbers[own], child.numbers[other]);
      };
      numbers = won_by(own, std::ranges::min_element(children, {}, length)->numbers[other] - infinite + 1);
    } else if (for_all == 0) {
      const auto longest =
          std::ranges::max_element(children, {}, [&](const Child& child) { return child.numbers[own]; });
      numbers = won_by(other, longest->numbers[own] - infinite + 1);
    } else {
      numbers[own] = best->numbers[own];
      numbers[other] = static_cast<std::uint32_t>(std::min<std::uint64_t>(for_all, infinite - 1));
    }
    if (is_decided(numbers) || numbers[own] >= limits[own] || numbers[other] >= limits[other]) break;
    // Staying until the child is twice as bad as the next saves most of the returns to it.
    ProofNumbers below;
    below[own] =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(limits[own], 2 * std::uint64_t{second_least} + 1));
    below[other] = std::min(infinite, limits[other] - numbers[other] + best->numbers[other]);
    best->numbers = search(best->state, best->key, ply + 1, below);
  }
  table_.remember(key, numbers, nodes_ - nodes_before);
  return numbers;
}

GoalProof ProofSearch::decide(const State& state, int goal) {
  goal_ = goal;
  salt_ = static_cast<std::uint64_t>(goal) * 0x9E37'79B9'7F4A'7C15ULL;
  machine_.inspect_into(state, position_);
  if (position_.terminal) return verdict_of(first_guess(position_));
  return verdict_of(search(state, key_of(state), 0, {infinite, infinite}));
}

std::vector<std::optional<GoalProof>> ProofSearch::verdicts_after_moves() const {
  std::vector<std::optional<GoalProof>> verdicts;
  for (const Child& child : std::span(line_.front().children).first(line_.front().count))
    verdicts.push_back(is_decided(child.numbers) ? std::optional(verdict_of(child.numbers)) : std::nullopt);
  return verdicts;
}

}  // namespace ludex::proof
