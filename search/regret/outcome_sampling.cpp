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
  for (const belief::Particle& world : targets) target_weights_[world.now->history_hash] += world.weight;
  for (const belief::HistoryNode* moment = targets.empty() ? nullptr : targets.front().now->before.get();
       moment != nullptr; moment = moment->before.get())
    ++target_depth_;
  std::uint64_t done = 0;
  try {
    for (; done < budget.iterations && !budget.deadline.passed(); done += walks_.size())
      run_batch(root, targets,
                std::min<std::uint64_t>({settings_.batch, game_.lanes(), budget.iterations - done}));
  } catch (const Cancelled&) {
    return done;
  }
  return done;
}

void OutcomeSampling::run_batch(const State& root, const belief::Particles& targets, std::size_t count) {
  Walk first;
  first.state = root;
  first.position = machine_->inspect(root);
  first.goes_on = !first.position.terminal;
  first.history_hash = quick_hash(root.facts());
  first.reach.assign(game_.role_count(), 1);
  for (Role role = 0; role < game_.role_count(); ++role)
    first.knowledge.push_back(knowledge_at_the_start(game_.traits(), role, root));
  walks_.assign(count, first);
  const belief::Particles routes =
      target_depth_ > 0 ? resample(targets, count, random_) : belief::Particles{};
  for (std::size_t index = 0; index < count; ++index) {
    walks_[index].learner = players_[random_.below(players_.size())];
    if (routes.empty() || random_.fraction() >= settings_.targeting) continue;
    for (const belief::HistoryNode* moment = routes[index].now.get(); moment->before;
         moment = moment->before.get())
      walks_[index].route.push_back(moment);
  }
  for (std::size_t depth = 0; depth < limits::match_steps && step(depth);) ++depth;

  std::vector<const State*> leaves;
  for (const Walk& walk : walks_) {
    if (!walk.faulty && !walk.position.terminal) leaves.push_back(&walk.state);
  }
  PlayoutPlan plan;
  plan.endings = plan.tolerant = true;
  const PlayoutResults results = machine_->play_out(leaves, plan, random_);
  std::size_t leaf = 0;
  for (const Walk& walk : walks_) {
    if (walk.faulty) continue;
    const int goal = walk.position.terminal ? walk.position.goals[walk.learner]
                                            : results.ending(leaf++, walk.learner).goal;
    // Any constant may be taken off, and the middle one leaves the least noise.
    learn(walk, goal == no_goal ? 0 : goal / 100.0 - 0.5);
  }
}

// Returns whether any game made a step.
bool OutcomeSampling::step(std::size_t depth) {
  std::vector<Walk*> moving;
  expander_.clear();
  for (Walk& walk : walks_) {
    if (!walk.goes_on) continue;
    walk.moves.clear();
    for (Role role = 0; role < game_.role_count(); ++role) walk.moves.push_back(choose(walk, role, depth));
    if (!walk.route.empty()) walk.route.pop_back();
    for (const Move move : walk.moves) walk.history_hash = hash_step(walk.history_hash, move);
    if (depth + 1 == target_depth_) {
      const auto target = target_weights_.find(walk.history_hash);
      walk.steered = target == target_weights_.end() ? 0 : target->second;
    }
    moving.push_back(&walk);
    expander_.from(walk.state.facts());
    expander_.add(walk.moves);
  }
  if (moving.empty()) return false;
  expander_.advance_and_inspect(Percepts::report);
  for (std::size_t index = 0; index < moving.size(); ++index) {
    Walk& walk = *moving[index];
    const StateInfo* position = expander_.position(index);
    walk.faulty = position == nullptr;
    walk.goes_on &= position != nullptr && !position->terminal;
    if (depth + 1 < target_depth_ && !walk.goes_on) walk.steered = 0;
    if (position == nullptr) continue;
    walk.state = expander_.state(index);
    walk.position = *position;
    for (const Role role : players_)
      walk.knowledge[role] = knowledge_after(game_.traits(), role, walk.knowledge[role], walk.moves[role],
                                             expander_.percepts(index, role), walk.state);
  }
  return true;
}

Move OutcomeSampling::choose(Walk& walk, Role role, std::size_t depth) {
  const Choices& choices = walk.position.choices[role];
  const std::size_t count = choices.moves.size();
  if (count == 1) return choices.moves.front();
  const bool is_player = !game_.is_chance(role);
  InformationSet* set = is_player ? strategy_.enter(walk.knowledge[role], choices.moves) : nullptr;
  std::vector<double> odds;
  if (set != nullptr) odds = set->current();
  while (odds.size() < count) odds.push_back(belief::probability_of(choices, odds.size()));

  const double exploration = role == walk.learner ? settings_.exploration : 0;
  std::size_t taken = 0;
  if (!walk.route.empty()) {
    taken = static_cast<std::size_t>(std::ranges::find(choices.moves, walk.route.back()->moves[role]) -
                                     choices.moves.begin());
  } else {
    taken = random_.fraction() < exploration ? random_.below(count) : pick_by_odds(odds, random_.fraction());
  }
  const double sampled = odds[taken] + exploration * (1 / static_cast<double>(count) - odds[taken]);
  if (set != nullptr)
    walk.decisions.push_back({role, set, odds, taken, walk.reach[role], walk.unsteered,
                              depth >= target_depth_ ? std::optional(walk.steered) : std::nullopt});
  walk.unsteered *= sampled;
  if (depth >= target_depth_) walk.steered *= sampled;
  walk.reach[role] *= odds[taken];
  if (is_player && depth >= target_depth_ && (set == nullptr || set->visits == 0)) walk.goes_on = false;

  return choices.moves[taken];
}

double OutcomeSampling::as_sampled(double steered, double unsteered) const {
  const double targeting = target_depth_ > 0 ? settings_.targeting : 0;
  return targeting * steered + (1 - targeting) * unsteered;
}

// Each update is divided by the probability that it was sampled, which makes it unbiased. The average
// strategy is left alone before the targets' depth, where the match has already been.
void OutcomeSampling::learn(const Walk& walk, double reward) const {
  const double sampled = as_sampled(walk.steered, walk.unsteered);
  if (sampled <= 0) return;
  double tail = reward / sampled;
  for (Role role = 0; role < walk.reach.size(); ++role) tail *= role == walk.learner ? 1 : walk.reach[role];
  for (auto decision = walk.decisions.rbegin(); decision != walk.decisions.rend(); ++decision) {
    InformationSet& set = *decision->set;
    ++set.visits;
    if (decision->role == walk.learner) {
      set.regrets[decision->taken] += tail;
      tail *= decision->odds[decision->taken];
      for (double& regret : set.regrets) regret -= tail;
    }
    if (!decision->steered || (decision->role == walk.learner && players_.size() > 1)) continue;
    const double weight =
        decision->own_reach / as_sampled(decision->steered.value_or(0), decision->unsteered);
    for (std::size_t move = 0; move < set.plays.size(); ++move)
      set.plays[move] += weight * decision->odds[move];
  }
}

}  // namespace ludex::regret
