#include "search/belief/rejuvenator.h"

#include <cmath>

#include "search/odds.h"

namespace ludex::belief {

Rejuvenator::Rejuvenator(RoleEvidence& evidence, Population& population, Stepper& stepper, SetupSpace& setups,
                         Random& random)
    : evidence_(evidence),
      population_(population),
      stepper_(stepper),
      setups_(setups),
      random_(random),
      proposer_(evidence, setups, random),
      revisions_(stepper.width()),
      moves_(stepper.width()),
      choices_(stepper.width()) {}

ReplayWindow Rejuvenator::window_from(std::size_t checkpoint) const {
  const std::size_t step = evidence_.checkpoints[checkpoint];
  const auto later = [&](const std::vector<MoveSite>& sites) {
    return std::span(std::ranges::lower_bound(sites, step, {}, &MoveSite::step), sites.end());
  };
  return {checkpoint, later(evidence_.sites), later(evidence_.weighted_sites),
          !setups_.is_known() && (step == 0 || (are_bags_ && step <= bags_checked_))};
}

// Each window gets time by how densely it holds sites. A repair needs the long ones sooner.
std::optional<ReplayWindow> Rejuvenator::pick_window(const Deadline& deadline) {
  constexpr double overhead = 16;
  const Seconds time_left = deadline.time - Clock::now();
  std::vector<double> odds;
  for (const std::size_t start : evidence_.checkpoints) {
    const ReplayWindow window = window_from(odds.size());
    const double length = static_cast<double>(evidence_.followed() - start) + overhead;
    const auto sites = static_cast<double>(window.weighted_sites.size() + (window.has_lists ? 1 : 0));
    odds.push_back(length * time_per_step_ > time_left ? 0 : sites / length / (is_repair_ ? 1 : length));
  }
  if (std::ranges::max(odds) > 0) return window_from(pick_by_odds(odds, random_.fraction()));
  return is_repair_ ? std::optional(window_from(evidence_.checkpoints.size() - 1)) : std::nullopt;
}

bool Rejuvenator::begin(std::size_t first, const Deadline& deadline, bool is_repair) {
  is_repair_ = is_repair;
  const std::optional<ReplayWindow> window = pick_window(deadline);
  if (!window) {
    // One slow step must not put it off for good.
    time_per_step_ *= 0.9;
    return false;
  }
  first_ = first;
  count_ = std::min(stepper_.width(), population_.size() - first);
  step_ = evidence_.checkpoints[window->checkpoint];
  next_checkpoint_ = window->checkpoint + 1;
  proposer_.prepare(*window, is_repair);
  std::array<const State*, native::lane_count> starts{};
  Lanes begun;
  for (std::size_t lane = 0; lane < count_; ++lane) {
    Revision& revision = revisions_[lane];
    copy_history(population_[first + lane], revision.draft);
    HistoryPoint& start = revision.draft.checkpoints[window->checkpoint];
    if ((proposer_.propose(revision) || is_repair) && setups_.rebase(start, revision.draft.lists))
      begun.add(lane);
    revision.draft.log_likelihood = start.log_likelihood;
    starts[lane] = &start.state;
  }
  stepper_.load(std::span(starts).first(count_));
  stepper_.keep(begun);
  odds_.assign(count_, 1);
  return true;
}

bool Rejuvenator::work() {
  constexpr std::size_t steps_before_underflow = 8;
  const bool is_over = step_ == evidence_.followed() || !stepper_.live().any();
  if (is_over || step_ % steps_before_underflow == 0) {
    stepper_.live().for_each([&](std::size_t lane) {
      if (odds_[lane] != 1) revisions_[lane].draft.log_likelihood += std::log(std::exchange(odds_[lane], 1));
    });
  }
  if (next_checkpoint_ < evidence_.checkpoints.size() && evidence_.checkpoints[next_checkpoint_] == step_)
    read_points(next_checkpoint_++);
  if (is_over) {
    read_points(std::nullopt);
    fitting_ = stepper_.live();
    return false;
  }
  const Clock::time_point start = Clock::now();
  const RoleEvidence::Step& step = evidence_.steps[step_];
  for (Role role = 0; role < step.open_moves.size(); ++role) replay(step, role);
  const Lanes alike = stepper_.shows(step.seen.percepts);
  if (step.reliability != Reliability::lost) stepper_.keep(alike);
  stepper_.advance(step.seen.ended);
  ++step_;
  time_per_step_ += (Seconds(Clock::now() - start) - time_per_step_) / 32;
  return true;
}

void Rejuvenator::replay(const RoleEvidence::Step& step, Role role) {
  const std::optional<Move>& open = step.open_moves[role];
  if (open) {
    stepper_.keep(stepper_.play(role, {&*open, 1}));
  } else {
    const std::size_t place = step_ * step.open_moves.size() + role;
    Lanes drawing;
    stepper_.live().for_each([&](std::size_t lane) {
      const Revision& revision = revisions_[lane];
      moves_[lane] = revision.draft.moves[place];
      if (revision.redrawn && revision.redrawn->step == step_ && revision.redrawn->role == role)
        drawing.add(lane);
    });
    if (is_repair_) drawing = drawing | (stepper_.live() & ~stepper_.play(role, moves_));
    draw_again(step, role, drawing);
    stepper_.keep(stepper_.play(role, moves_));
  }
  if (evidence_.is_unconfirmed(step, role)) {
    weigh_by_listing(step, role);
  } else if (!evidence_.is_given(step, role)) {
    stepper_.weigh(role, odds_);
  }
}

// It is drawn uniformly, so the way back is as likely.
void Rejuvenator::draw_again(const RoleEvidence::Step& step, Role role, const Lanes& lanes) {
  if (!lanes.any()) return;
  stepper_.list_choices(role, lanes, choices_);
  lanes.for_each([&](std::size_t lane) {
    std::vector<Move>& others = choices_[lane].moves;
    std::erase(others, moves_[lane]);
    if (others.empty()) return stepper_.drop(lane);
    moves_[lane] = others[random_.below(others.size())];
    revisions_[lane].draft.moves[step_ * step.open_moves.size() + role] = moves_[lane];
  });
}

void Rejuvenator::weigh_by_listing(const RoleEvidence::Step& step, Role role) {
  const Lanes lanes = stepper_.live();
  stepper_.list_choices(role, lanes, choices_);
  lanes.for_each([&](std::size_t lane) {
    Choices& choices = choices_[lane];
    evidence_.restrict(step, role, choices);
    const std::size_t index =
        index_of(revisions_[lane].draft.moves[step_ * step.open_moves.size() + role], choices);
    if (index == choices.moves.size()) return stepper_.drop(lane);
    odds_[lane] *= probability_of(choices, index);
  });
}

void Rejuvenator::read_points(std::optional<std::size_t> checkpoint) {
  std::array<State*, native::lane_count> states{};
  stepper_.live().for_each([&](std::size_t lane) {
    History& draft = revisions_[lane].draft;
    HistoryPoint& point = checkpoint ? draft.checkpoints[*checkpoint] : draft;
    point.lists = draft.lists;
    point.log_likelihood = draft.log_likelihood;
    states[lane] = &point.state;
  });
  stepper_.read(std::span(states).first(count_));
}

void Rejuvenator::check_bags() {
  constexpr std::size_t enough = 4;
  constexpr double rounding = 1e-6;
  std::size_t checks = 0;
  for (std::size_t lane = 0; lane < count_; ++lane) {
    Revision& revision = revisions_[lane];
    if (!revision.expected) continue;
    ++checks;
    const bool fits = (fitting_.words[lane / 64] >> lane % 64) % 2 != 0;
    if (fits && revision.draft.state == revision.expected->state &&
        std::abs(revision.draft.log_likelihood - revision.expected->log_likelihood) < rounding)
      continue;
    are_bags_ = false;
    // Other items have come out, so there is no way back.
    if (!setups_.have_equal_bags(revision.draft.state, revision.expected->state))
      revision.log_odds = -std::numeric_limits<double>::infinity();
  }
  if (checks >= enough) bags_checked_ = evidence_.followed();
}

double Rejuvenator::finish() {
  check_bags();
  std::array<double, native::lane_count> gains{};
  fitting_.for_each([&](std::size_t lane) {
    Revision& revision = revisions_[lane];
    History& old = population_[first_ + lane];
    if (random_.fraction() >=
        std::exp(revision.log_odds + revision.draft.log_likelihood - old.log_likelihood))
      return;
    if (revision.draft.state != old.state) gains[lane] = revision.reach;
    std::swap(old, revision.draft);
  });
  for (std::size_t lane = 0; lane < count_ && !is_repair_; ++lane)
    proposer_.learn(revisions_[lane], gains[lane]);
  return std::accumulate(gains.begin(), gains.end(), 0.0) / static_cast<double>(count_);
}

}  // namespace ludex::belief
