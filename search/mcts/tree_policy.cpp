#include "search/mcts/tree_policy.h"

#include <bit>

#include "base/assert.h"
#include "search/odds.h"

namespace ludex::mcts {
namespace {

constexpr std::uint32_t most_scored_arms = 256;

// sqrt(ln N), by a table of the first five binary digits of N.
float root_of_log(std::uint32_t visits) {
  constexpr unsigned dropped_bits = 19;
  constexpr std::uint32_t of_one = std::bit_cast<std::uint32_t>(1.0F) >> dropped_bits;
  static const auto table = [] {
    std::array<float, 33 * 16> roots{};
    for (std::uint32_t index = 0; index < roots.size(); ++index)
      roots[index] = std::sqrt(rounded_log(std::bit_cast<float>((of_one + index) << dropped_bits)));
    return roots;
  }();
  return table[(std::bit_cast<std::uint32_t>(static_cast<float>(std::max(visits, 1U))) >> dropped_bits) -
               of_one];
}

}  // namespace

bool TreePolicy::faces_a_rival(const Node& node, Role role) const {
  for (Role other = 0; node.simultaneous && other < game_.role_count(); ++other) {
    if (other != role && node.sides[other].moves.size() > 1 && !game_.is_chance(other)) return true;
  }
  return false;
}

inline Candidate TreePolicy::appraise(const Arm& arm, std::span<const RewardSum> amaf) const {
  const auto visits = static_cast<float>(arm.visits);
  Candidate move{0, arm.mean, visits + static_cast<float>(arm.pending), arm.variance, arm.prior};
  if (arm.id < amaf.size() && amaf[arm.id].count > 0) {
    const float later = amaf[arm.id].count;
    const float own = visits * static_cast<float>(settings_.playouts);
    const float scheduled = later / (later + own + settings_.amaf_bias * later * own);
    const float share = settings_.amaf == Amaf::amaf && arm.visits > 0 ? settings_.amaf_weight : scheduled;
    move.value += share * (amaf[arm.id].reward_sum / later - move.value);
    move.visits = std::max(move.visits, 1.0F);
  }
  move.value = std::min(std::max(move.value, arm.lower), arm.upper);
  if (arm.pending > 0) move.value -= std::abs(move.value) * static_cast<float>(arm.pending) / move.visits;
  if (settings_.bias > 0) move.value += settings_.bias * arm.prior / (visits + 1);
  return move;
}

bool TreePolicy::can_keep_scores(const RoleArms& side) const {
  return settings_.selection == &selection_rules().front() && settings_.amaf == Amaf::off &&
         !settings_.uses_priors() && settings_.reward == eval::RewardKind::goal && side.stakes == nullptr &&
         side.moves.size() <= most_scored_arms;
}

// Untried arms come first, in a random order, and those whose only visits are pending come last.
void TreePolicy::score_arm(const RoleArms& side, std::uint32_t index, float worthless) {
  const Arm& arm = side.first_arm[index];
  float value = ScoreBlock::barred;
  float doubt = 0;
  if (arm.upper > worthless && arm.solved == 0 && arm.visits > 0) {
    const Candidate move = appraise(arm, {});
    value = move.value;
    doubt = 1 / std::sqrt(move.visits);
  } else if (arm.upper > worthless && arm.solved == 0) {
    constexpr float far_beyond_any_score = 1e5F;
    shuffle_ = shuffle_ * 0x5851'F42D'4C95'7F2DULL + 1;
    value = (arm.pending == 0 ? far_beyond_any_score : -far_beyond_any_score) +
            static_cast<float>(shuffle_ >> 48U);
  }
  ScoreBlock& block = side.scores[index / ScoreBlock::arms];
  block.value[index % ScoreBlock::arms] = value;
  block.doubt[index % ScoreBlock::arms] = doubt;
}

void TreePolicy::score_arms(const Node& node, const RoleArms& side) {
  if (side.scores == nullptr) return;
  const float worthless = worthless_at(node, side);
  for (std::uint32_t arm = 0; arm < side.moves.size(); ++arm) score_arm(side, arm, worthless);
}

// Each score carries its arm in its lowest bits, so the highest is found with no branch.
std::uint32_t TreePolicy::best_scored(const Node& node, const RoleArms& side) const {
  using Floats [[gnu::vector_size(sizeof(float) * ScoreBlock::arms)]] = float;
  using Integers [[gnu::vector_size(sizeof(Floats))]] = std::uint32_t;
  const float weight = bandit_.exploration * root_of_log(node.visits);
  Floats highest = Floats{} + 2 * ScoreBlock::barred;
  Integers arms = {0, 1, 2, 3};
  for (const ScoreBlock& block : std::span(side.scores, ScoreBlock::needed_for(side.moves.size()))) {
    const Floats scores = std::bit_cast<Floats>(block.value) + weight * std::bit_cast<Floats>(block.doubt);
    const auto marked =
        std::bit_cast<Floats>((std::bit_cast<Integers>(scores) & ~(most_scored_arms - 1)) | arms);
    highest = marked > highest ? marked : highest;
    arms += ScoreBlock::arms;
  }
  const float best = std::max(std::max(highest[0], highest[1]), std::max(highest[2], highest[3]));
  return std::bit_cast<std::uint32_t>(best) % most_scored_arms;
}

// Chance in the tree is drawn once for all of a leaf's playouts, so a move can look bad by more luck than
// their exploration allows for. As in UCB1-Normal, each then gets a least number of visits, here from a small
// share.
std::optional<std::uint32_t> TreePolicy::neglected_arm(const Node& node, const RoleArms& side) const {
  constexpr std::uint32_t visits_between_looks = 16;
  if (!game_.traits().chance || !settings_.explores_for_playouts || node.visits % visits_between_looks != 0)
    return std::nullopt;
  const float worthless = worthless_at(node, side);
  auto fewest = static_cast<std::uint32_t>(2 * std::bit_width(node.visits));
  std::optional<std::uint32_t> neglected;
  for (std::uint32_t index = 0; index < side.moves.size(); ++index) {
    const Arm& arm = side.first_arm[index];
    if (arm.visits == 0 || arm.visits + arm.pending >= fewest || arm.upper <= worthless || arm.solved != 0)
      continue;
    fewest = arm.visits + arm.pending;
    neglected = index;
  }
  return neglected;
}

void TreePolicy::list_candidates(const Node& node, const RoleArms& side, std::span<const RewardSum> amaf) {
  const std::span<const Arm> arms = side.arms();
  const float worthless = worthless_at(node, side);
  std::size_t room = arms.size();
  if (side.order != nullptr)
    room = 1 + static_cast<std::size_t>(rounded_power(node.visits, settings_.widening));

  candidates_.clear();
  untried_.clear();
  awaited_.clear();
  for (std::uint32_t place = 0; place < arms.size() && room > 0; ++place) {
    const std::uint32_t index = side.order != nullptr ? side.order[place] : place;
    const Arm& arm = arms[index];
    if (arm.upper <= worthless || arm.solved != 0) continue;
    --room;
    if (arm.visits == 0 && arm.pending > 0) {
      awaited_.push_back(index);
      continue;
    }
    Candidate move = appraise(arm, amaf);
    move.arm = index;
    if (move.visits == 0 && settings_.selection->tries_each_first) {
      untried_.push_back(index);
    } else {
      candidates_.push_back(move);
    }
  }
}

Pick TreePolicy::pick(const Node& node, Role role, std::span<const RewardSum> amaf) {
  const RoleArms& side = node.sides[role];
  if (side.stakes != nullptr) return pick_mixed(side);
  const auto any_of = [&](std::size_t count) { return static_cast<std::uint32_t>(random_.below(count)); };
  // The rules are mostly deterministic, so rivals can fall into step and never try some joint moves.
  if (faces_a_rival(node, role) && random_.fraction() < settings_.gamma) return {any_of(side.moves.size())};
  if (const std::optional<std::uint32_t> arm = neglected_arm(node, side)) return {*arm};
  if (side.scores != nullptr) {
    const std::uint32_t arm = best_scored(node, side);
    const bool is_barred =
        side.scores[arm / ScoreBlock::arms].value[arm % ScoreBlock::arms] == ScoreBlock::barred;
    return {is_barred ? any_of(side.moves.size()) : arm};
  }

  list_candidates(node, side, amaf);
  if (!untried_.empty()) return {untried_[any_of(untried_.size())]};
  if (candidates_.empty())
    return {awaited_.empty() ? any_of(side.moves.size()) : awaited_[any_of(awaited_.size())]};
  if (candidates_.size() == 1) return {candidates_.front().arm};
  bandit_.candidates = candidates_;
  bandit_.log_visits = rounded_log(std::max(node.visits, 1U));
  return {candidates_[settings_.selection->select(bandit_, random_)].arm};
}

Pick TreePolicy::pick_mixed(const RoleArms& side) {
  const std::size_t count = side.moves.size();
  probabilities_.resize(count);
  settings_.mixing->strategy({side.stakes, count}, settings_.gamma, probabilities_);
  for (std::size_t arm = 0; arm < count; ++arm) {
    float& probability = probabilities_[arm];
    probability += settings_.gamma * (1 / static_cast<float>(count) - probability);
    side.stakes[arm].probability_sum += probability;
  }
  const std::size_t arm = pick_by_odds(probabilities_, random_.fraction());
  return {static_cast<std::uint32_t>(arm), probabilities_[arm]};
}

void TreePolicy::credit(const Node& node, const RoleArms& side, Pick pick, float reward) {
  if (side.stakes != nullptr) {
    probabilities_.resize(side.moves.size());
    settings_.mixing->strategy({side.stakes, side.moves.size()}, settings_.gamma, probabilities_);
    settings_.mixing->update(side, probabilities_, pick, reward);
  }
  Arm& arm = side.first_arm[pick.arm];
  LUDEX_ASSERT(arm.pending > 0);
  add_reward(arm, reward);
  change_pending(node, side, pick.arm, -1);
}

// It is the strategy with its exploration that nears the equilibrium, so only moves near the floor are cut.
std::vector<double> TreePolicy::mean_strategy(const RoleArms& side) const {
  const std::span<const Stake> stakes(side.stakes, side.moves.size());
  double total = 0;
  for (const Stake& stake : stakes) total += stake.probability_sum;
  const double floor = total * settings_.gamma / static_cast<double>(stakes.size());
  std::vector<double> weights;
  for (const Stake& stake : stakes)
    weights.push_back(std::clamp<double>(2 * (stake.probability_sum - floor), 0, stake.probability_sum));
  return weights;
}

}  // namespace ludex::mcts
