#include "search/mcts/tree_policy.h"

#include <bit>

#include "base/assert.h"
#include "search/odds.h"

namespace ludex::mcts {
namespace {

constexpr std::uint32_t most_scored_arms = 512;

// sqrt(ln N), by a table of the first five binary digits of N.
constexpr unsigned dropped_bits = 19;
constexpr std::uint32_t digits_of_one = std::bit_cast<std::uint32_t>(1.0F) >> dropped_bits;
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is only arithmetic
const auto roots_of_logs = [] {
  std::array<float, 33 * 16> roots{};
  for (std::uint32_t index = 0; index < roots.size(); ++index)
    roots[index] = std::sqrt(rounded_log(std::bit_cast<float>((digits_of_one + index) << dropped_bits)));
  return roots;
}();

float root_of_log(std::uint32_t visits) {
  const std::uint32_t digits =
      std::bit_cast<std::uint32_t>(static_cast<float>(std::max(visits, 1U))) >> dropped_bits;
  return roots_of_logs[digits - digits_of_one];
}

void set_score(const RoleArms& side, std::uint32_t arm, float value, float doubt) {
  ScoreBlock& block = side.scores[arm / ScoreBlock::arms];
  block.value[arm % ScoreBlock::arms] = value;
  block.doubt[arm % ScoreBlock::arms] = doubt;
}

}  // namespace

TreePolicy::TreePolicy(const Game& game, const MctsSettings& settings, Random& random)
    : settings_(settings),
      margin_to_matter_(settings.ties_matter ? -reward_tolerance : reward_tolerance),
      looks_for_neglect_(game.traits().chance && settings.explores_for_playouts),
      random_(random) {}

[[gnu::always_inline]] inline Candidate TreePolicy::appraise(const RoleArms& side, std::uint32_t index,
                                                             std::span<const RewardSum> amaf) const {
  const Arm& arm = side.first_arm[index];
  const auto visits = static_cast<float>(arm.visits);
  const auto pending = static_cast<float>(arm.pending);
  Candidate move{index, arm.mean, visits + pending, arm.variance};
  if (!amaf.empty() && side.ids[index] < amaf.size() && amaf[side.ids[index]].count > 0) {
    const auto [later, later_sum] = amaf[side.ids[index]];
    const float own = visits * static_cast<float>(settings_.playouts);
    const float scheduled = 1 / (later + own + settings_.amaf_bias * later * own);
    const bool is_fixed = settings_.amaf == Amaf::amaf && arm.visits > 0;
    move.value += (is_fixed ? settings_.amaf_weight / later : scheduled) * (later_sum - later * move.value);
    move.visits = std::max(move.visits, 1.0F);
  }
  if (side.proofs != nullptr)
    move.value = std::min(std::max(move.value, side.proofs[index].lower), side.proofs[index].upper);
  if (arm.pending > 0) move.value -= std::abs(move.value) * pending / move.visits;
  if (side.priors == nullptr) return move;
  move.prior = side.priors[index];
  move.value += settings_.bias * move.prior / (visits + 1);
  return move;
}

bool TreePolicy::can_keep_scores(const RoleArms& side) const {
  return settings_.selection == &selection_rules().front() && settings_.widening == 0 &&
         settings_.reward == eval::RewardKind::goal && side.stakes == nullptr &&
         side.count <= most_scored_arms;
}

// Untried arms come first, in a random order, and those whose only visits are pending come last.
float TreePolicy::score_of_unknown(bool is_awaited) {
  constexpr float far_beyond_any_score = 1e5F;
  shuffle_ = shuffle_ * 0x5851'F42D'4C95'7F2DULL + 1;
  return (is_awaited ? -far_beyond_any_score : far_beyond_any_score) + static_cast<float>(shuffle_ >> 48U);
}

void TreePolicy::score_by_appraisal(const RoleArms& side, std::uint32_t index,
                                    std::span<const RewardSum> amaf) {
  const Arm& arm = side.first_arm[index];
  if (!can_matter(side, index)) return set_score(side, index, ScoreBlock::barred, 0);
  if (arm.visits == 0 && arm.pending > 0) return set_score(side, index, score_of_unknown(true), 0);
  const Candidate move = appraise(side, index, amaf);
  if (move.visits == 0) return set_score(side, index, score_of_unknown(false), 0);
  set_score(side, index, move.value, 1 / std::sqrt(move.visits));
}

// The usual case is done in place, since every step of every descent needs it twice.
[[gnu::always_inline]] inline void TreePolicy::score_arm(const RoleArms& side, std::uint32_t index,
                                                         std::span<const RewardSum> amaf) {
  const Arm& arm = side.first_arm[index];
  if (arm.visits == 0 || side.proofs != nullptr || side.priors != nullptr || !amaf.empty())
    return score_by_appraisal(side, index, amaf);
  const float share = 1 / static_cast<float>(arm.visits + arm.pending);
  set_score(side, index, arm.mean - arm.mean * static_cast<float>(arm.pending) * share, std::sqrt(share));
}

// Most arms have never been taken, and need no appraisal.
void TreePolicy::score_arms(const RoleArms& side, std::span<const RewardSum> amaf) {
  const bool is_plain = side.proofs == nullptr && side.priors == nullptr;
  for (std::uint32_t index = 0; index < side.count; ++index) {
    const Arm& arm = side.first_arm[index];
    if (!is_plain || arm.visits + arm.pending > 0) {
      score_arm(side, index, amaf);
    } else if (!amaf.empty() && side.ids[index] < amaf.size() && amaf[side.ids[index]].count > 0) {
      set_score(side, index, amaf[side.ids[index]].reward_sum / amaf[side.ids[index]].count, 1);
    } else {
      set_score(side, index, score_of_unknown(false), 0);
    }
  }
}

// Each score carries its arm in its lowest bits, so the highest is found with no branch.
[[gnu::always_inline]] inline std::uint32_t TreePolicy::best_scored(const RoleArms& side) {
  using Floats [[gnu::vector_size(sizeof(float) * ScoreBlock::arms)]] = float;
  using Integers [[gnu::vector_size(sizeof(Floats))]] = std::uint32_t;
  const float weight = bandit_.exploration * root_of_log(side.visits);
  Floats highest = Floats{} + 2 * ScoreBlock::barred;
  Integers arms = {0, 1, 2, 3};
  for (const ScoreBlock& block : std::span(side.scores, ScoreBlock::needed_for(side.count))) {
    const Floats scores = std::bit_cast<Floats>(block.value) + weight * std::bit_cast<Floats>(block.doubt);
    const auto marked =
        std::bit_cast<Floats>((std::bit_cast<Integers>(scores) & ~(most_scored_arms - 1)) | arms);
    highest = marked > highest ? marked : highest;
    arms += ScoreBlock::arms;
  }
  const float best = std::max(std::max(highest[0], highest[1]), std::max(highest[2], highest[3]));
  if (best < ScoreBlock::barred / 2) return static_cast<std::uint32_t>(random_.below(side.count));
  return std::bit_cast<std::uint32_t>(best) % most_scored_arms;
}

// Chance in the tree is drawn once for all of a leaf's playouts, so a move can look bad by more luck than
// their exploration allows for. As in UCB1-Normal, each then gets a least number of visits, here from a small
// share.
std::optional<std::uint32_t> TreePolicy::neglected_arm(const RoleArms& side) const {
  constexpr std::uint32_t visits_between_looks = 16;
  if (!looks_for_neglect_ || side.available != nullptr || side.visits % visits_between_looks != 0)
    return std::nullopt;
  auto fewest = static_cast<std::uint32_t>(2 * std::bit_width(side.visits));
  std::optional<std::uint32_t> neglected;
  for (std::uint32_t index = 0; index < side.count; ++index) {
    const Arm& arm = side.first_arm[index];
    if (arm.visits == 0 || arm.visits + arm.pending >= fewest || !can_matter(side, index)) continue;
    fewest = arm.visits + arm.pending;
    neglected = index;
  }
  return neglected;
}

void TreePolicy::list_candidates(const RoleArms& side, const Situation& situation) {
  const std::uint32_t* const listed = situation.legal.empty() ? side.order : situation.legal.data();
  const std::size_t count = situation.legal.empty() ? side.count : situation.legal.size();
  std::size_t room = count;
  if (side.order != nullptr)
    room = 1 + static_cast<std::size_t>(rounded_power(side.visits, settings_.widening));

  candidates_.clear();
  awaited_.clear();
  std::uint32_t least_pending = std::numeric_limits<std::uint32_t>::max();
  for (std::uint32_t place = 0; place < count && room > 0; ++place) {
    const std::uint32_t index = listed != nullptr ? listed[place] : place;
    const Arm& arm = side.first_arm[index];
    if (!can_matter(side, index)) continue;
    --room;
    if (arm.visits == 0 && arm.pending > 0) {
      if (arm.pending < least_pending) awaited_.clear();
      least_pending = std::min(least_pending, arm.pending);
      if (arm.pending == least_pending) awaited_.push_back(index);
      continue;
    }
    Candidate move = appraise(side, index, situation.amaf);
    if (move.visits == 0 && settings_.selection->tries_each_first) {
      untried_.push_back(index);
      continue;
    }
    // The rules take one count for the node, so each move's own, its availability, is folded into its visits.
    if (side.available != nullptr) {
      const float root = root_of_log(side.available[index] + 1);
      move.visits /= root * root;
    }
    candidates_.push_back(move);
  }
}

// Descents to an information set differ in their states, so they need no virtual loss to part them. With one,
// a short search would share out its visits evenly, whatever the priors.
void TreePolicy::list_by_priors(const RoleArms& side, std::span<const std::uint32_t> legal) {
  float visits = 0;
  float reward_sum = 0;
  for (const Arm& arm : side.arms()) {
    visits += static_cast<float>(arm.visits);
    reward_sum += static_cast<float>(arm.visits) * arm.mean;
  }
  candidates_.clear();
  for (const std::uint32_t index : legal) {
    const Arm& arm = side.first_arm[index];
    candidates_.push_back({index, arm.visits > 0 ? arm.mean : reward_sum / std::max(visits, 1.0F),
                           static_cast<float>(arm.visits + arm.pending), arm.variance, side.priors[index]});
  }
}

std::uint32_t TreePolicy::pick_by_rule(const RoleArms& side, const Situation& situation) {
  untried_.clear();
  if (!situation.legal.empty() && !settings_.selection->tries_each_first) {
    list_by_priors(side, situation.legal);
  } else {
    list_candidates(side, situation);
  }
  if (!untried_.empty()) return untried_[random_.below(untried_.size())];
  if (candidates_.empty() && awaited_.empty()) return static_cast<std::uint32_t>(random_.below(side.count));
  if (candidates_.empty()) return awaited_[random_.below(awaited_.size())];
  if (candidates_.size() == 1) return candidates_.front().arm;
  bandit_.candidates = candidates_;
  bandit_.log_visits = side.available != nullptr ? 1 : rounded_log(std::max(side.visits, 1U));
  return candidates_[settings_.selection->select(bandit_, random_)].arm;
}

Pick TreePolicy::pick(RoleArms& side, const Situation& situation) {
  if (side.stakes != nullptr) return pick_mixed(side);
  // The rules are mostly deterministic, so rivals can fall into step and never try some joint moves.
  if (situation.faces_a_rival && random_.fraction() < settings_.gamma) {
    if (!situation.legal.empty()) return {situation.legal[random_.below(situation.legal.size())]};
    return {static_cast<std::uint32_t>(random_.below(side.count))};
  }
  if (const std::optional<std::uint32_t> arm = neglected_arm(side)) return {*arm};
  if (side.scores == nullptr) return {pick_by_rule(side, situation)};
  if (std::exchange(side.has_stale_scores, false)) score_arms(side, situation.amaf);
  return {best_scored(side)};
}

Pick TreePolicy::take(RoleArms& side, const Situation& situation) {
  const bool is_plain = side.scores != nullptr && !side.has_stale_scores && !situation.faces_a_rival;
  const Pick taken = is_plain && !looks_for_neglect_ ? Pick{best_scored(side)} : pick(side, situation);
  take(side, taken.arm);
  if (side.scores != nullptr) score_arm(side, taken.arm, situation.amaf);
  return taken;
}

Pick TreePolicy::pick_mixed(const RoleArms& side) {
  const std::size_t count = side.count;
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

void TreePolicy::credit(RoleArms& side, Pick pick, float reward) {
  if (side.stakes != nullptr) {
    probabilities_.resize(side.count);
    settings_.mixing->strategy({side.stakes, side.count}, settings_.gamma, probabilities_);
    settings_.mixing->update(side, probabilities_, pick, reward);
  }
  Arm& arm = side.first_arm[pick.arm];
  LUDEX_ASSERT(arm.pending > 0);
  --arm.pending;
  arm.add_reward(reward);
  // The playouts of one iteration change the AMAF values of all arms.
  side.has_stale_scores |= settings_.amaf != Amaf::off;
  if (side.scores != nullptr && !side.has_stale_scores) score_arm(side, pick.arm, {});
}

// It is the strategy with its exploration that nears the equilibrium, so only moves near the floor are cut.
std::vector<double> TreePolicy::mean_strategy(const RoleArms& side) const {
  const std::span<const Stake> stakes(side.stakes, side.count);
  double total = 0;
  for (const Stake& stake : stakes) total += stake.probability_sum;
  const double floor = total * settings_.gamma / static_cast<double>(stakes.size());
  std::vector<double> weights;
  for (const Stake& stake : stakes)
    weights.push_back(std::clamp<double>(2 * (stake.probability_sum - floor), 0, stake.probability_sum));
  return weights;
}

}  // namespace ludex::mcts
