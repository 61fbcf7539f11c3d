#include "search/belief/filter.h"

#include <absl/hash/hash.h>

#include <cmath>
#include <numeric>

namespace ludex::belief {

Filter::Filter(RoleEvidence& evidence, Population& population, Stepper& stepper, const BeliefSize& size,
               Random& random)
    : evidence_(evidence),
      population_(population),
      stepper_(stepper),
      size_(size),
      random_(random),
      roles_(evidence.game().role_count()),
      choices_(roles_, std::vector<Choices>(stepper.width())),
      moves_(roles_, std::vector<Move>(stepper.width())),
      states_(stepper.width()),
      hinted_(roles_) {}

void Filter::begin(bool is_exact, std::size_t particles) {
  size_.particles = particles;
  population_.merge_copies();
  is_exact_ = is_exact;
  hints_.emplace(evidence_.game().terms(), evidence_.next().seen.percepts);
  ways_.assign(population_.size(), 0);
  has_other_moves_ = others_fit_ = false;
  alternatives_.assign(roles_, {});
  known_alternatives_.clear();
  heirs_.clear();
  places_.clear();
  places_.reserve(population_.size());
  const bool may_be_few = size_.exact > 0 && 4 * population_.size() <= size_.particles;
  plan(is_exact || may_be_few ? Pass::count : Pass::hinted);
}

// Every parent tries its hinted moves, so none is lost by luck where the percepts simply name the move.
void Filter::plan(Pass pass) {
  const Particles& parents = population_.particles();
  pass_ = pass;
  next_quota_ = next_try_ = 0;
  quotas_.clear();
  for (std::size_t parent = 0; parent < parents.size(); ++parent) {
    const std::size_t tries = pass == Pass::all    ? static_cast<std::size_t>(ways_[parent])
                              : pass < Pass::pilot ? 1
                                                   : 0;
    quotas_.push_back({parent, tries, parents[parent].weight});
  }
  if (pass < Pass::hinted) return;
  std::size_t draws = size_.particles;
  if (pass == Pass::hinted) draws -= std::min(draws, parents.size());
  if (pass == Pass::pilot) draws = draws / 4 + 1;
  if (draws > 0) for_each_draw(parents, draws, random_, [&](std::size_t parent) { ++quotas_[parent].tries; });
  for (Quota& quota : quotas_) {
    quota.weight = pass == Pass::hinted ? quota.weight / static_cast<double>(quota.tries)
                                        : 1 / static_cast<double>(draws);
  }
}

std::optional<Filter::Pass> Filter::next_pass() const {
  constexpr double ways_per_state = 16;
  constexpr double most_ways_to_prove = 1e6;
  const double ways = std::accumulate(ways_.begin(), ways_.end(), 0.0);
  const auto particles = static_cast<double>(size_.particles);
  if (pass_ == Pass::all) return std::nullopt;
  if (pass_ == Pass::count) {
    const double affordable = is_exact_ ? static_cast<double>(size_.exact) * ways_per_state : 0;
    return ways <= std::max(affordable, particles) ? Pass::all : Pass::hinted;
  }
  if (pass_ == Pass::hinted && has_other_moves_) return heirs_.empty() ? Pass::others : Pass::pilot;
  if (pass_ == Pass::pilot && others_fit_) return Pass::others;
  if (heirs_.empty() && ways <= (is_exact_ ? most_ways_to_prove : particles * ways_per_state))
    return Pass::all;
  return std::nullopt;
}

bool Filter::work() {
  load_attempts();
  if (attempts_.empty()) {
    const std::optional<Pass> next = next_pass();
    if (next) plan(*next);
    return next.has_value();
  }
  choose_moves();
  if (!stepper_.live().any()) return true;
  const RoleEvidence::Step& step = evidence_.next();
  for (Role role = 0; role < roles_; ++role) stepper_.play(role, moves_[role]);
  const Lanes alike = stepper_.shows(step.seen.percepts);
  if (step.reliability != Reliability::lost) stepper_.keep(alike);
  if (pass_ == Pass::pilot) {
    others_fit_ |= stepper_.live().any();
    return true;
  }
  stepper_.advance(step.seen.ended);
  if (!stepper_.live().any()) return true;
  std::array<State*, native::lane_count> reached{};
  stepper_.live().for_each([&](std::size_t lane) { reached[lane] = &states_[lane]; });
  stepper_.read(std::span(reached).first(attempts_.size()));
  stepper_.live().for_each([&](std::size_t lane) { note_fit(lane); });
  return true;
}

void Filter::load_attempts() {
  std::array<const State*, native::lane_count> states{};
  attempts_.clear();
  while (next_quota_ < quotas_.size() && attempts_.size() < stepper_.width()) {
    const Quota& quota = quotas_[next_quota_];
    if (next_try_ == quota.tries) {
      ++next_quota_;
      next_try_ = 0;
      continue;
    }
    states[attempts_.size()] = &population_[quota.parent].state;
    attempts_.push_back({quota.parent, next_try_++, quota.weight});
  }
  if (!attempts_.empty()) stepper_.load(std::span(states).first(attempts_.size()));
}

// A parent's attempts are side by side, so its moves are listed once.
void Filter::choose_moves() {
  const auto is_first = [&](std::size_t lane) {
    return lane == 0 || attempts_[lane].parent != attempts_[lane - 1].parent;
  };
  const Lanes lanes = stepper_.live();
  Lanes firsts;
  lanes.for_each([&](std::size_t lane) {
    if (is_first(lane)) firsts.add(lane);
  });
  for (Role role = 0; role < roles_; ++role) stepper_.list_choices(role, firsts, choices_[role]);
  std::size_t studied = 0;
  lanes.for_each([&](std::size_t lane) {
    if (is_first(lane)) study(studied = lane);
    if (pass_ == Pass::count || ways_[attempts_[lane].parent] == 0 || !choose_for(lane, studied))
      stepper_.drop(lane);
  });
}

void Filter::study(std::size_t lane) {
  double& ways = ways_[attempts_[lane].parent];
  ways = hinted_share_ = 1;
  for (Role role = 0; role < roles_ && ways > 0; ++role) {
    Choices& choices = choices_[role][lane];
    if (role == evidence_.observer()) evidence_.restrict(evidence_.next(), role, choices);
    ways *= static_cast<double>(choices.moves.size());
    if (choices.moves.size() < 2) continue;
    alternatives_[role].had_a_choice = true;
    if (pass_ < Pass::hinted) continue;
    hinted_share_ *= hints_->narrow(choices, hinted_[role]);
    if (alternatives_[role].hinted.empty()) alternatives_[role].hinted = hinted_[role].moves;
  }
  has_other_moves_ |= hinted_share_ < 1;
}

// Returns false if the moves that it drew belong to another pass.
bool Filter::choose_for(std::size_t lane, std::size_t studied) {
  Attempt& attempt = attempts_[lane];
  std::size_t way = attempt.number;
  bool is_hinted = true;
  for (Role role = 0; role < roles_; ++role) {
    const Choices& choices = choices_[role][studied];
    const Choices& hinted = hinted_[role];
    Move& move = moves_[role][lane] = choices.moves.front();
    if (choices.moves.size() == 1) continue;
    if (pass_ == Pass::all) {
      move = choices.moves[way % choices.moves.size()];
      way /= choices.moves.size();
    } else if (pass_ == Pass::hinted) {
      move = hinted.moves[hinted.draw(random_)];
    } else {
      move = choices.moves[choices.draw(random_)];
      is_hinted = is_hinted && index_of(move, hinted) < hinted.moves.size();
    }
    attempt.probability *= probability_of(choices, choices.weights.empty() ? 0 : index_of(move, choices));
  }
  if (pass_ > Pass::hinted) return !is_hinted;
  attempt.weight *= pass_ == Pass::all ? attempt.probability : hinted_share_;
  return true;
}

// A list of every state needs one history of each, which is drawn by their weights. A sample keeps them all.
void Filter::note_fit(std::size_t lane) {
  const Attempt& attempt = attempts_[lane];
  std::uint64_t key = attempt.parent;
  for (Role role = 0; role < roles_; ++role) {
    const Move move = moves_[role][lane];
    std::vector<Move>& known = alternatives_[role].moves;
    if ((known.empty() || move != known.front()) && known_alternatives_.emplace(role, move).second)
      known.push_back(move);
    key = absl::HashOf(key, move);
  }
  if (is_exact_ && pass_ == Pass::all) key = states_[lane].hash();
  const auto [place, is_new] = places_.try_emplace(key, heirs_.size());
  Population::Heir& heir = is_new ? heirs_.emplace_back() : heirs_[place->second];
  heir.weight += attempt.weight;
  if (!is_new && random_.fraction() * heir.weight >= attempt.weight) return;
  heir.parent = attempt.parent;
  Child& child = place->second < children_.size() ? children_[place->second] : children_.emplace_back();
  std::swap(child.state, states_[lane]);
  child.moves.resize(roles_);
  for (Role role = 0; role < roles_; ++role) child.moves[role] = moves_[role][lane];
  child.probability = attempt.probability;
}

// Kish's effective sample size, over the size.
double Filter::share_of_parents() const {
  std::vector<double> shares(population_.size());
  double total = 0;
  for (const auto& [parent, weight] : heirs_) {
    shares[parent] += weight;
    total += weight;
  }
  double spread = 0;
  for (std::size_t parent = 0; parent < shares.size(); ++parent) {
    const double share = shares[parent] / total;
    if (share > 0) spread += share * share / population_.particles()[parent].weight;
  }
  return std::min(1 / spread, 1.0);
}

double Filter::commit() {
  const double share = share_of_parents();
  std::vector<double> draws(heirs_.size());
  const bool is_too_many = !is_exact() && heirs_.size() > size_.particles;
  if (is_too_many) for_each_draw(heirs_, size_.particles, random_, [&](std::size_t heir) { ++draws[heir]; });
  std::vector<Population::Heir> kept;
  for (std::size_t index = 0; index < heirs_.size(); ++index) {
    const double weight = is_too_many ? draws[index] : heirs_[index].weight;
    if (weight == 0) continue;
    if (index != kept.size()) std::swap(children_[kept.size()], children_[index]);
    kept.push_back({heirs_[index].parent, weight});
  }
  population_.replace(kept);
  for (std::size_t index = 0; index < kept.size(); ++index) {
    History& history = population_[index];
    Child& child = children_[index];
    std::swap(history.state, child.state);
    history.moves.insert(history.moves.end(), child.moves.begin(), child.moves.end());
    history.log_likelihood += std::log(child.probability);
  }
  evidence_.follow(alternatives_, *hints_);
  keep_checkpoints();
  return share;
}

// Of the older ones, it keeps about one for each doubling of their age.
void Filter::keep_checkpoints() {
  constexpr std::size_t spacing = 64;
  const std::size_t now = evidence_.followed();
  if (now % spacing != 0) return;
  std::vector<std::size_t>& steps = evidence_.checkpoints;
  for (std::size_t place = steps.size() - 1; place > 0; --place) {
    if (now - steps[place] < std::size_t{2} << std::countr_zero(steps[place])) continue;
    const auto offset = static_cast<std::ptrdiff_t>(place);
    steps.erase(steps.begin() + offset);
    for (std::size_t index = 0; index < population_.size(); ++index)
      population_[index].checkpoints.erase(population_[index].checkpoints.begin() + offset);
  }
  steps.push_back(now);
  for (std::size_t index = 0; index < population_.size(); ++index)
    population_[index].checkpoints.push_back(static_cast<const HistoryPoint&>(population_[index]));
}

}  // namespace ludex::belief
