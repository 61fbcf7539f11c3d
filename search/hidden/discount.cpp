#include "search/hidden/discount.h"

#include "search/eval/rounded_math.h"
#include "search/net/net_option.h"

namespace ludex::hidden {
namespace {

constexpr float level = 0.5F;

bool rewards_are_goals(const OptionValues& options) {
  return options.text("reward") == "goal" && !options.has("cutoff") && !options.has("material") &&
         !options.has("mobility") && !net::named_network(options);
}

// Otherwise the discount would trade points for speed.
bool is_win_draw_or_loss(const Ending& ending) { return ending.goal == no_goal || ending.goal % 50 == 0; }

}  // namespace

AgentOption Discount::option() {
  return AgentOption::number("discount", std::nullopt, 0, 3,
                             "how much a sooner end counts for more; by default 0.7 in long games without "
                             "partial goals, and otherwise 0");
}

std::optional<std::string> Discount::objection(const OptionValues& options) {
  if (!options.has("discount") || options.number("discount") == 0 || rewards_are_goals(options))
    return std::nullopt;
  return "discount needs reward=goal, with no cutoff, material, mobility or net";
}

Discount::Discount(eval::RolloutEvaluator& evaluator, const OptionValues& options, Role searcher)
    : evaluator_(evaluator), searcher_(searcher), is_automatic_(!options.has("discount")) {
  constexpr double usual_strength = 0.7;
  if (rewards_are_goals(options)) set_strength(is_automatic_ ? usual_strength : options.number("discount"));
}

// The longest playouts count for little anyway, so a batch need not wait for them.
void Discount::set_strength(double strength) {
  constexpr double stragglers = 0.2;
  strength_ = strength;
  evaluator_.plan().stragglers = strength > 0 && (has_measured_ || !is_automatic_) ? stragglers : 0;
}

void Discount::begin_search() {
  steps_ = playouts_ = 0;
  plain_ = discounted_ = {};
}

void Discount::measure() {
  // In a short game the search sees the true odds, which a discount would only distort.
  constexpr double steps_of_a_long_game = 100;
  const PlayoutResults& results = evaluator_.results();
  if (strength_ == 0 || results.lengths.empty()) return;
  steps_ += static_cast<double>(results.steps);
  playouts_ += static_cast<double>(results.lengths.size());
  if (!is_automatic_) return;
  const bool is_long = has_measured_ || steps_ >= steps_of_a_long_game * playouts_;
  has_measured_ = true;
  set_strength(is_long && std::ranges::all_of(results.endings, is_win_draw_or_loss) ? strength_ : 0);
}

// It is 1 for a playout of the mean length, so that exploration constants keep their scale.
float Discount::factor_after(std::size_t steps) const {
  if (steps_ == 0) return 1;
  return rounded_exp(strength_ * (1 - static_cast<double>(steps) * playouts_ / steps_));
}

void Discount::of_playouts(std::size_t leaf, std::size_t depth, std::span<float> rewards) {
  if (strength_ == 0) return;
  const PlayoutResults& results = evaluator_.results();
  const std::uint64_t count = evaluator_.plan().playouts_per_start;
  const std::vector<Role>& players = evaluator_.rewards().players();
  for (const Role role : players) rewards[role] = level;
  for (std::size_t playout = leaf * count; playout < (leaf + 1) * count; ++playout) {
    if (results.ending(playout, searcher_).goal == no_goal) continue;
    const auto reward_of = [&](Role role) {
      return static_cast<float>(results.ending(playout, role).goal) / 100;
    };
    const float weight = factor_after(depth + results.lengths[playout]) / static_cast<float>(count);
    for (const Role role : players) rewards[role] += weight * (reward_of(role) - level);
    plain_.samples += 1;
    plain_.reward_sum += reward_of(searcher_);
  }
  discounted_.samples += 1;
  discounted_.reward_sum += rewards[searcher_];
}

void Discount::of_terminal(std::size_t depth, std::span<float> rewards) {
  if (strength_ == 0) return;
  const auto playouts = static_cast<double>(evaluator_.plan().playouts_per_start);
  plain_.samples += playouts;
  plain_.reward_sum += playouts * rewards[searcher_];
  const float factor = factor_after(depth);
  for (const Role role : evaluator_.rewards().players())
    rewards[role] = level + factor * (rewards[role] - level);
  discounted_.samples += 1;
  discounted_.reward_sum += rewards[searcher_];
}

}  // namespace ludex::hidden
