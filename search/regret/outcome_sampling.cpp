#include "search/regret/outcome_sampling.h"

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
      expander_(*machine_) {}

std::uint64_t OutcomeSampling::train(const State& root, const belief::Particles& targets,
                                     const Budget& budget) {
  machine_->set_deadline(budget.deadline);
  target_weights_.clear();
  target_depth_ = 0;
  for (const belief::Particle& particle : targets)
    target_weights_[particle.now->history_hash] += particle.weight;
  for (const belief::HistoryNode* node = targets.empty() ? nullptr : targets.front().now->before.get();
       node != nullptr; node = node->before.get())
    ++target_depth_;
  std::uint64_t done = 0;
  try {
    for (; done < budget.iterations && !budget.deadline.passed(); done += episodes_.size())
      run_batch(root, targets,
                std::min<std::uint64_t>({settings_.batch, game_.lanes(), budget.iterations - done}));
  } catch (const Cancelled&) {
    return done;
  }
  return done;
}

void OutcomeSampling::run_batch(const State& root, const belief::Particles& targets, std::size_t count) {
  Episode first;
  first.state = root;
  first.position = machine_->inspect(root);
  first.goes_on = !first.position.terminal;
  first.history_hash = quick_hash(root.facts());
  first.reach.assign(game_.role_count(), 1);
  for (Role role = 0; role < game_.role_count(); ++role)
    first.information_states.push_back(initial_information_state(game_.traits(), role, root));
  episodes_.assign(count, first);
  const belief::Particles routes =
      target_depth_ > 0 ? resample(targets, count, random_) : belief::Particles{};
  for (std::size_t index = 0; index < count; ++index) {
    episodes_[index].learner = players_[random_.below(players_.size())];
    if (routes.empty() || random_.fraction() >= settings_.targeting) continue;
    for (const belief::HistoryNode* node = routes[index].now.get(); node->before; node = node->before.get())
      episodes_[index].route.push_back(node);
  }
  for (std::size_t depth = 0; depth < limits::match_steps && step(depth);) ++depth;

  std::vector<const State*> leaves;
  for (const Episode& episode : episodes_) {
    if (!episode.faulty && !episode.position.terminal) leaves.push_back(&episode.state);
  }
  PlayoutPlan plan;
  plan.endings = plan.tolerant = true;
  const PlayoutResults results = machine_->play_out(leaves, plan, random_);
  std::size_t leaf = 0;
  for (const Episode& episode : episodes_) {
    if (episode.faulty) continue;
    const int goal = episode.position.terminal ? episode.position.goals[episode.learner]
                                               : results.ending(leaf++, episode.learner).goal;
    // Any constant may be taken off, and the middle one leaves the least noise.
    learn(episode, goal == no_goal ? 0 : goal / 100.0 - 0.5);
  }
}

// Returns whether any game made a step.
bool OutcomeSampling::step(std::size_t depth) {
  std::vector<Episode*> moving;
  expander_.clear();
  for (Episode& episode : episodes_) {
    if (!episode.goes_on) continue;
    episode.moves.clear();
    for (Role role = 0; role < game_.role_count(); ++role)
      episode.moves.push_back(choose(episode, role, depth));
    if (!episode.route.empty()) episode.route.pop_back();
    for (const Move move : episode.moves) episode.history_hash = hash_step(episode.history_hash, move);
    if (depth + 1 == target_depth_) {
      const auto target = target_weights_.find(episode.history_hash);
      episode.targeted = target == target_weights_.end() ? 0 : target->second;
    }
    moving.push_back(&episode);
    expander_.from(episode.state.facts());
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
    for (const Role role : players_)
      episode.information_states[role] =
          information_state_after(game_.traits(), role, episode.information_states[role], episode.moves[role],
                                  expander_.percepts(index, role), episode.state);
  }
  return true;
}

Move OutcomeSampling::choose(Episode& episode, Role role, std::size_t depth) {
  const Choices& choices = episode.position.choices[role];
  const std::size_t count = choices.moves.size();
  if (count == 1) return choices.moves.front();
  const bool is_player = !game_.is_chance(role);
  InformationSet* set =
      is_player ? strategy_.enter(episode.information_states[role], choices.moves) : nullptr;
  std::vector<double> odds;
  if (set != nullptr) odds = set->current();
  while (odds.size() < count) odds.push_back(belief::probability_of(choices, odds.size()));

  const double exploration = role == episode.learner ? settings_.exploration : 0;
  std::size_t taken = 0;
  if (!episode.route.empty()) {
    taken = static_cast<std::size_t>(std::ranges::find(choices.moves, episode.route.back()->moves[role]) -
                                     choices.moves.begin());
  } else {
    taken = random_.fraction() < exploration ? random_.below(count) : pick_by_odds(odds, random_.fraction());
  }
  const double sampled = odds[taken] + exploration * (1 / static_cast<double>(count) - odds[taken]);
  if (set != nullptr)
    episode.decisions.push_back({role, set, odds, taken, episode.reach[role], episode.untargeted,
                                 depth >= target_depth_ ? std::optional(episode.targeted) : std::nullopt});
  episode.untargeted *= sampled;
  if (depth >= target_depth_) episode.targeted *= sampled;
  episode.reach[role] *= odds[taken];
  if (is_player && depth >= target_depth_ && (set == nullptr || set->visits == 0)) episode.goes_on = false;

  return choices.moves[taken];
}

double OutcomeSampling::as_sampled(double targeted, double untargeted) const {
  const double targeting = target_depth_ > 0 ? settings_.targeting : 0;
  return targeting * targeted + (1 - targeting) * untargeted;
}

// Each update is divided by the probability that it was sampled, which makes it unbiased. The average
// strategy is left alone before the targets' depth, where the match has already been.
void OutcomeSampling::learn(const Episode& episode, double reward) const {
  const double sampled = as_sampled(episode.targeted, episode.untargeted);
  if (sampled <= 0) return;
  double tail = reward / sampled;
  for (Role role = 0; role < episode.reach.size(); ++role)
    tail *= role == episode.learner ? 1 : episode.reach[role];
  for (auto decision = episode.decisions.rbegin(); decision != episode.decisions.rend(); ++decision) {
    InformationSet& set = *decision->set;
    ++set.visits;
    if (decision->role == episode.learner) {
      set.regrets[decision->taken] += tail;
      tail *= decision->odds[decision->taken];
      for (double& regret : set.regrets) regret -= tail;
    }
    if (!decision->targeted || (decision->role == episode.learner && players_.size() > 1)) continue;
    const double weight =
        decision->own_reach / as_sampled(decision->targeted.value_or(0), decision->untargeted);
    for (std::size_t move = 0; move < set.strategy_sum.size(); ++move)
      set.strategy_sum[move] += weight * decision->odds[move];
  }
}

}  // namespace ludex::regret
