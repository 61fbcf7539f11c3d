#include "search/net/turns/turn_tree.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace ludex::net {
namespace {

// Regret matching+ (Tammelin, 2014) for a step in which any number of roles choose at once.
class StageGame {
 public:
  StageGame(const TurnTree& tree, TurnTree::Id id) : roles_(tree.roles()), firsts_{0} {
    for (Role role = 0; role < roles_; ++role) {
      for (const TurnTree::Option& option : tree.options(id, role)) odds_.push_back(option.odds);
      firsts_.push_back(odds_.size());
    }
    for (std::size_t cell = 0; cell < tree[id].cells; ++cell) {
      for (std::size_t rest = cell, role = 0; role < roles_; ++role) {
        const std::size_t count = firsts_[role + 1] - firsts_[role];
        options_.push_back(firsts_[role] + rest % count);
        payoffs_.push_back(tree.values(tree.child(id, cell))[role]);
        rest /= count;
      }
    }
    regrets_.resize(odds_.size());
    gains_.resize(odds_.size());
  }

  // For each role and then each option. Chance keeps its odds.
  std::vector<float> solve(std::optional<Role> chance) {
    constexpr std::size_t rounds = 48;
    constexpr float weights = rounds * (rounds + 1) / 2.0F;
    std::vector<float> mean(odds_.size());
    for (std::size_t round = 1; round <= rounds; ++round) {
      for (Role role = 0; role < roles_; ++role) {
        if (role != chance && firsts_[role + 1] > firsts_[role] + 1) respond(role);
      }
      for (std::size_t option = 0; option < mean.size(); ++option)
        mean[option] += odds_[option] * static_cast<float>(round) / weights;
    }
    return mean;
  }

 private:
  void respond(Role role) {
    std::ranges::fill(gains_, 0);
    for (std::size_t first = 0; first < options_.size(); first += roles_) {
      float gain = payoffs_[first + role];
      for (Role other = 0; other < roles_; ++other)
        gain *= other == role ? 1 : odds_[options_[first + other]];
      gains_[options_[first + role]] += gain;
    }
    const float expected = std::inner_product(gains_.begin(), gains_.end(), odds_.begin(), 0.0F);
    float total = 0;
    for (std::size_t option = firsts_[role]; option < firsts_[role + 1]; ++option)
      total += regrets_[option] = std::max(regrets_[option] + gains_[option] - expected, 0.0F);
    for (std::size_t option = firsts_[role]; total > 0 && option < firsts_[role + 1]; ++option)
      odds_[option] = regrets_[option] / total;
  }

  std::size_t roles_;
  std::vector<std::size_t> firsts_;   // of each role's options
  std::vector<std::size_t> options_;  // for each cell and role
  std::vector<float> payoffs_;        // likewise
  std::vector<float> odds_, regrets_, gains_;
};

}  // namespace

void TurnTree::reset(StateView state, std::size_t roles, std::optional<Role> chance) {
  vocabulary_ = state.vocabulary;
  roles_ = roles;
  chance_ = chance;
  nodes_.clear();
  words_.clear();
  values_.clear();
  children_.clear();
  options_.clear();
  bounds_.clear();
  add_leaf(state);
}

TurnTree::Id TurnTree::add_leaf(StateView state) {
  nodes_.push_back(
      {static_cast<std::uint32_t>(words_.size()), static_cast<std::uint32_t>(state.words.size())});
  words_.insert(words_.end(), state.words.begin(), state.words.end());
  for (Role role = 0; role < roles_; ++role) values_.push_back(0);
  return static_cast<Id>(nodes_.size() - 1);
}

void TurnTree::open_up(Id id, Step step, Role mover, std::span<const Option> options,
                       std::span<const std::size_t> counts) {
  Node& node = nodes_[id];
  node.step = step;
  node.mover = static_cast<std::uint16_t>(mover);
  node.first_child = static_cast<std::uint32_t>(children_.size());
  node.first_bound = static_cast<std::uint32_t>(bounds_.size());
  node.cells = 1;
  bounds_.push_back(static_cast<std::uint32_t>(options_.size()));
  for (const std::size_t count : counts) {
    bounds_.push_back(static_cast<std::uint32_t>(bounds_.back() + count));
    node.cells *= static_cast<std::uint32_t>(count);
  }
  options_.insert(options_.end(), options.begin(), options.end());
  children_.resize(children_.size() + node.cells);
}

std::size_t TurnTree::bytes() const {
  return nodes_.size() * sizeof(Node) + words_.size() * sizeof(Word) + options_.size() * sizeof(Option) +
         (values_.size() + children_.size() + bounds_.size()) * sizeof(Id);
}

void TurnTree::moves_of(Id id, std::size_t cell, std::span<Move> moves) const {
  const Node& node = nodes_[id];
  for (Role role = 0; role < roles_; ++role) {
    const std::span<const Option> own = options(id, role);
    if (node.step == Step::choice) {
      moves[role] = own[role == node.mover ? cell : 0].move;
    } else {
      moves[role] = own[cell % own.size()].move;
      cell /= own.size();
    }
  }
}

float TurnTree::odds_of(Id id, std::size_t cell) const {
  float odds = 1;
  for (Role role = 0; role < roles_; ++role) {
    const std::span<const Option> own = options(id, role);
    odds *= own[cell % own.size()].odds;
    cell /= own.size();
  }
  return odds;
}

void TurnTree::back_up(Id id, float discount) {
  if (nodes_[id].cells == 0) return;
  if (nodes_[id].step == Step::choice) {
    back_up_choice(id);
  } else {
    back_up_odds(id);
  }
  for (float& value : values(id)) value *= discount;
}

void TurnTree::back_up_choice(Id id) {
  Node& node = nodes_[id];
  const std::uint32_t own = node.mover < 32 ? 1U << node.mover : 0;
  const auto rank = [&](Id child) {
    return std::tuple((nodes_[child].winners & own) != 0, !nodes_[child].is_open, values(child)[node.mover]);
  };
  bool all_settled = true;
  auto best_rank = rank(child(id, node.best = 0));
  for (std::uint32_t cell = 0; cell < node.cells; ++cell) {
    all_settled &= nodes_[child(id, cell)].is_settled;
    if (rank(child(id, cell)) <= best_rank) continue;
    best_rank = rank(child(id, cell));
    node.best = cell;
  }
  const Id best = child(id, node.best);
  node.is_settled = all_settled || (nodes_[best].winners & own) != 0;
  node.winners = node.is_settled ? nodes_[best].winners : 0;
  node.is_open = nodes_[best].is_open;
  std::ranges::copy(values(best), values(id).begin());
}

void TurnTree::back_up_odds(Id id) {
  Node& node = nodes_[id];
  if (node.step == Step::mixed) find_mixes(id);
  std::ranges::fill(values(id), 0);
  node.is_settled = true;
  node.winners = ~0U;
  for (std::uint32_t cell = 0; cell < node.cells; ++cell) {
    const float odds = odds_of(id, cell);
    const Id next = child(id, cell);
    for (Role role = 0; role < roles_; ++role) values(id)[role] += odds * values(next)[role];
    node.is_settled &= nodes_[next].is_settled;
    node.winners &= nodes_[next].winners;
  }
  node.is_open = node.step == Step::forced && nodes_[child(id, 0)].is_open;
}

void TurnTree::find_mixes(Id id) {
  const std::vector<float> odds = StageGame(*this, id).solve(chance_);
  for (std::size_t option = 0; option < odds.size(); ++option)
    options_[bounds_[nodes_[id].first_bound] + option].odds = odds[option];
}

TurnTree::Id TurnTree::most_urgent_child(Id id, float exploration) const {
  const Node& node = nodes_[id];
  const float bonus = exploration * std::sqrt(static_cast<float>(node.visits));
  // A cell that no mix reaches may still be the one that would change them.
  const float floor = node.step == Step::mixed ? 0.2F / static_cast<float>(node.cells) : 0;
  std::pair<float, Id> best(-1e9F, root);
  for (std::uint32_t cell = 0; cell < node.cells; ++cell) {
    const Id next = child(id, cell);
    if (nodes_[next].is_settled) continue;
    const auto tries = static_cast<float>(1 + nodes_[next].visits);
    const float urgency = node.step == Step::choice ? values(next)[node.mover] + bonus / tries
                                                    : (odds_of(id, cell) + floor) / tries;
    if (urgency > best.first) best = {urgency, next};
  }
  return best.second;
}

void TurnTree::select(float exploration, std::vector<Id>& path) {
  path.assign(1, root);
  for (Id id = root; ++nodes_[id].visits, nodes_[id].cells > 0; path.push_back(id)) {
    id = most_urgent_child(id, exploration);
    // All its children were settled by way of other parents, which backing the path up will find.
    if (id == root) return;
  }
}

}  // namespace ludex::net
