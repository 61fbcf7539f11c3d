#include "search/regret/outcome_sampling.h"

#include <cmath>
#include <numeric>

#include "base/assert.h"
#include "base/limits.h"
#include "search/odds.h"

namespace ludex::regret {

OutcomeSampling::OutcomeSampling(const Game& game, const SamplingSettings& settings, Strategy& strategy,
                                 Random random)
    : game_(game),
      players_(game.traits().players()),
      machine_(game.make_machine()),
      settings_(settings),
      strategy_(strategy),
      random_(random),
      expander_(*machine_),
      mean_goals_(game.role_count()) {}

std::uint64_t OutcomeSampling::train(const State& root, const belief::Particles& targets,
                                     const Budget& budget) {
  machine_->set_deadline(budget.deadline);
  aim(root, targets);
  std::uint64_t done = 0;
  try {
    for (; done < budget.iterations && !budget.deadline.passed(); done += episodes_.size()) {
      begin_episodes(root, targets, std::min<std::uint64_t>(batch_size(budget), budget.iterations - done));
      for (std::size_t depth = 0; depth < limits::match_steps && step(depth);) ++depth;
      finish_episodes();
    }
  } catch (const Cancelled&) {
    return done;
  }
  return done;
}

void OutcomeSampling::aim(const State& root, const belief::Particles& targets) {
  const std::size_t depth = targets.empty() ? 0 : targets.front().now->moves.size() / game_.role_count();
  if (root != root_ || depth != target_depth_) episodes_here_ = 0;
  root_ = root;
  target_depth_ = depth;
  target_weights_.clear();
  for (const belief::Particle& target : targets) {
    const std::vector<Move>& moves = target.now->moves;
    target_weights_[std::accumulate(moves.begin(), moves.end(), root.hash(), hash_step)] += target.weight;
  }
}

// Regrets grow as the square root of the episodes, so a batch of this size moves the strategy only a little.
// On the clock, small batches would lose more in speed than they gain.
std::size_t OutcomeSampling::batch_size(const Budget& budget) const {
  constexpr std::size_t least_on_the_clock = 64;
  const auto size = static_cast<std::size_t>(std::sqrt(static_cast<double>(episodes_here_)) / 4);
  const std::size_t least = budget.iterations == Budget::unlimited ? least_on_the_clock : 1;
  return std::min({std::max(size, least), settings_.largest_batch, game_.lanes()});
}

void OutcomeSampling::begin_episodes(const State& root, const belief::Particles& targets, std::size_t count) {
  Episode first;
  first.state = root;
  first.position = machine_->inspect(root);
  first.goes_on = !first.position.terminal;
  first.history_hash = root.hash();
  for (Role role = 0; role < game_.role_count(); ++role)
    first.information_states.push_back(initial_information_state(game_.traits(), role, root));
  episodes_.assign(count, first);
  const belief::Particles routes =
      target_depth_ > 0 ? resample(targets, count, random_) : belief::Particles{};
  for (std::size_t index = 0; index < count; ++index) {
    episodes_[index].learner = players_[random_.below(players_.size())];
    if (!routes.empty() && random_.fraction() < settings_.targeting)
      episodes_[index].route = routes[index].now->moves;
  }
}

// Returns whether any episode made a step.
bool OutcomeSampling::step(std::size_t depth) {
  std::vector<Episode*> moving;
  expander_.clear();
  for (Episode& episode : episodes_) {
    if (!episode.goes_on) continue;
    episode.moves.clear();
    for (Role role = 0; role < game_.role_count(); ++role) episode.moves.push_back(choose(episode, role));
    if (!episode.route.empty()) episode.route = episode.route.subspan(game_.role_count());
    for (const Move move : episode.moves) episode.history_hash = hash_step(episode.history_hash, move);
    if (++episode.steps == target_depth_) {
      const auto target = target_weights_.find(episode.history_hash);
      episode.targeted = target == target_weights_.end() ? 0 : target->second;
    }
    moving.push_back(&episode);
    expander_.from(episode.state.view());
    expander_.add(episode.moves);
  }
  if (moving.empty()) return false;
  expander_.advance_and_inspect(Percepts::report);
  for (std::size_t index = 0; index < moving.size(); ++index) {
    Episode& episode = *moving[index];
    const StateInfo* position = expander_.position(index);
    episode.faulty = position == nullptr;
    episode.goes_on &= position != nullptr && !position->terminal;
    if (depth + 1 < target_depth_ && !episode.goes_on) episode.targeted = 0;
    if (position == nullptr) continue;
    episode.state = expander_.state(index);
    episode.position = *position;
    for (const Role role : players_) {
      InformationState& known = episode.information_states[role];
      known = information_state_after(game_.traits(), role, known, episode.moves[role],
                                      expander_.percepts(index, role), episode.state);
    }
  }
  return true;
}

Move OutcomeSampling::choose(Episode& episode, Role role) {
  // A move that the strategy comes to favour during the batch must have had a chance to be sampled.
  constexpr double rivals_exploration = 0.02;
  const Choices& choices = episode.position.choices[role];
  const std::size_t count = choices.moves.size();
  if (count == 1) return choices.moves.front();
  const bool is_player = !game_.is_chance(role);
  InformationSet* set =
      is_player ? strategy_.enter(episode.information_states[role], choices.moves) : nullptr;

  std::size_t taken = 0;
  double sampled = 0;
  if (set == nullptr) {
    taken = episode.route.empty() ? choices.draw(random_) : belief::index_of(episode.route[role], choices);
    sampled = belief::probability_of(choices, taken);
    if (role != episode.learner) episode.fixed_reach *= sampled;
  } else {
    const double exploration = role == episode.learner ? settings_.exploration : rivals_exploration;
    set->current(odds_);
    for (double& odds : odds_) odds += exploration * (1 / static_cast<double>(count) - odds);
    taken = episode.route.empty() ? pick_by_odds(odds_, random_.fraction())
                                  : belief::index_of(episode.route[role], choices);
    sampled = odds_[taken];
    episode.decisions.push_back({role, set, taken, episode.steps, episode.targeted, episode.untargeted});
  }
  LUDEX_ASSERT(taken < count);
  episode.untargeted *= sampled;
  if (episode.steps >= target_depth_) {
    episode.targeted *= sampled;
    if (is_player && (set == nullptr || set->visits == 0)) episode.goes_on = false;
  }
  return choices.moves[taken];
}

void OutcomeSampling::finish_episodes() {
  constexpr int goal_of_an_unfinished_game = 50;
  std::vector<const State*> leaves;
  for (const Episode& episode : episodes_) {
    if (!episode.faulty && !episode.position.terminal) leaves.push_back(&episode.state);
  }
  PlayoutPlan plan;
  plan.endings = plan.lengths = plan.tolerant = true;
  const PlayoutResults results =
      leaves.empty() ? PlayoutResults(0, 0) : machine_->play_out(leaves, plan, random_);
  std::size_t leaf = 0;
  std::vector<int> goals(game_.role_count());
  for (Episode& episode : episodes_) {
    if (episode.faulty) continue;
    for (const Role role : players_) {
      const int goal =
          episode.position.terminal ? episode.position.goals[role] : results.ending(leaf, role).goal;
      goals[role] = goal == no_goal ? goal_of_an_unfinished_game : goal;
    }
    if (!episode.position.terminal) episode.steps += results.lengths[leaf++];
    learn(episode, goals);
  }
}

double OutcomeSampling::as_sampled(double targeted, double untargeted) const {
  const double targeting = target_depth_ > 0 ? settings_.targeting : 0;
  return targeting * targeted + (1 - targeting) * untargeted;
}

// Returns the probability that chance and the learner's rivals make the episode's moves. The average strategy
// is left alone before the targets' depth, where the match has already been.
double OutcomeSampling::update_averages(Episode& episode) {
  double rivals_reach = episode.fixed_reach;
  reach_.assign(game_.role_count(), 1);
  for (Decision& decision : episode.decisions) {
    InformationSet& set = *decision.set;
    set.current(odds_);
    const bool is_learner = decision.role == episode.learner;
    if (decision.depth >= target_depth_ && (!is_learner || players_.size() == 1)) {
      const double weight = reach_[decision.role] / as_sampled(decision.targeted, decision.untargeted);
      for (std::size_t move = 0; move < odds_.size(); ++move) set.strategy_sum[move] += weight * odds_[move];
    }
    decision.probability = odds_[decision.taken];
    reach_[decision.role] *= decision.probability;
    if (!is_learner) rivals_reach *= decision.probability;
  }
  return rivals_reach;
}

// Each update is divided by the probability that it was sampled, which makes it unbiased.
void OutcomeSampling::learn(Episode& episode, std::span<const int> goals) {
  // Dividing by less, as after thousands of steps, could overflow.
  constexpr double least_probability = 1e-250;
  ++episodes_here_;
  for (const Role role : players_)
    mean_goals_[role] += (goals[role] - mean_goals_[role]) / static_cast<double>(episodes_here_);
  const double sampled = as_sampled(episode.targeted, episode.untargeted);
  if (sampled < least_probability) return;

  double weight = update_averages(episode) / sampled;
  LUDEX_ASSERT(std::isfinite(weight));
  for (auto decision = episode.decisions.rbegin(); decision != episode.decisions.rend(); ++decision) {
    InformationSet& set = *decision->set;
    const int goal = goals[decision->role];
    if (set.visits == 0) set.baseline = mean_goals_[decision->role];
    if (decision->role == episode.learner) {
      const double surprise = goal - set.baseline;
      set.regrets[decision->taken] += weight * surprise;
      weight *= decision->probability;
      for (double& regret : set.regrets) regret -= weight * surprise;
    }
    set.count_visit(decision->taken, goal, episode.steps - decision->depth);
  }
}

}  // namespace ludex::regret
