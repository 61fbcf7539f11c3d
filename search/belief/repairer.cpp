#include "search/belief/repairer.h"

#include "search/odds.h"

namespace ludex::belief {

void Repairer::repair(Particles& particles, std::span<const Observation> past,
                      std::span<const Observation> ahead, Sites sites, bool with_setups) {
  constexpr std::size_t look_ahead = 64;
  constexpr int steps_between_checks = 8;
  const Observation& next = ahead.front();
  wanted_ = std::make_shared<Hints>(stepper_.game().terms());
  wanted_->add(next);
  spoken_for_ = std::make_shared<Hints>(*all_seen_);
  for (const Observation& observation : ahead.first(std::min(ahead.size(), look_ahead)))
    spoken_for_->add(observation);

  if (revisions_.size() != particles.size() || revisions_.front().old.size() != past.size() + 1) {
    revisions_.clear();
    for (const Particle& particle : particles) revisions_.emplace_back(particle.now);
  }
  // A particle whose revision has ended starts another, so short ones don't wait for long ones.
  std::vector<bool> has_ended(particles.size());
  while (std::ranges::count(has_ended, false) > 0) {
    std::vector<Revision*> begun;
    for (std::size_t index = 0; index < particles.size(); ++index) {
      if (revisions_[index].is_running()) continue;
      std::optional<Revision> sequel = go_on_from(revisions_[index], past, sites);
      if (!sequel) follow_a_leader(particles, particles[index], next);
      revisions_[index] = sequel ? std::move(*sequel) : begin(particles[index], next, sites, with_setups);
      begun.push_back(&revisions_[index]);
    }
    replayer_.prepare(begun);
    for (int step = 0; step < steps_between_checks && replayer_.step(revisions_, past);) ++step;

    Particles revised;
    for (std::size_t index = 0; index < particles.size(); ++index) {
      if (!revisions_[index].is_running()) has_ended[index] = true;
      if (revisions_[index].is_complete()) revised.push_back({particles[index].now = revisions_[index].now});
    }
    if (filter_.any_fits(revised, next)) return;
  }
}

// A move that was seen may be barred by others that are compulsory, as following suit is. The fewer moves a
// particle has, the nearer it is to being rid of those.
void Repairer::follow_a_leader(Particles& particles, Particle& particle, const Observation& next) {
  if (random_.below(3) > 0) return;
  const Particle& other = particles[random_.below(particles.size())];
  const double ways = filter_.ways_on(*other.now, next);
  const double own_ways = filter_.ways_on(*particle.now, next);
  if (ways > 0 && (ways < own_ways || own_ways == 0)) particle.now = other.now;
}

std::shared_ptr<Hints> Repairer::moves_instead(const HistoryNode& now, const Observation& next) const {
  auto hints = std::make_shared<Hints>(stepper_.game().terms());
  for (Role role = 0; role < now.choices.size(); ++role) {
    if (!stepper_.is_known(role, next)) hints->add(now.choices[role].moves);
  }
  return hints;
}

// Left to itself, a new item would take the place of the last copy of the old one, which may be pinned down.
void Repairer::change_setup(Revision& revision, Sites sites) {
  replayer_.change_setup(revision, random_.below(2) == 0 ? wanted_.get() : nullptr);
  if (!revision.now || sites.empty() || random_.below(4) == 0) return;
  const std::vector<Term> items = prior::items_of(stepper_.game().traits());
  Hints lost(stepper_.game().terms());
  revision.hints = std::make_shared<Hints>(lost);
  for (std::size_t list = 0; list < revision.now->lists->size(); ++list) {
    for (std::size_t item = 0; item < items.size(); ++item) {
      const int change = (*revision.now->lists)[list][item] - (*revision.old_end->lists)[list][item];
      if (change != 0) (change > 0 ? *revision.hints : lost).add({&items[item], 1});
    }
  }
  revision.lean = Hints::Lean::to_most_mentioned;
  revision.site = sites[pick_by_odds(sites_that_made(revision.old, sites, lost), random_.fraction())];
}

Revision Repairer::begin(const Particle& particle, const Observation& next, Sites sites, bool with_setups) {
  Revision revision(particle.now);
  revision.is_repair = true;
  if (with_setups && (sites.empty() || random_.below(4) == 0)) {
    change_setup(revision, sites);
    return revision;
  }
  if (sites.empty()) return revision;

  // Older moves are likely to be pinned down by what was seen since.
  constexpr std::size_t recent_steps = 4;
  const auto is_recent = [&](std::size_t site) { return site + recent_steps >= revision.old.size(); };
  revision.open_steps = {std::ranges::find_if(sites, is_recent), sites.end()};
  revision.wanted = wanted_;
  const std::shared_ptr<Hints> blockers = moves_instead(*particle.now, next);
  const bool tries_a_trade = random_.fraction() < (revision.open_steps.empty() ? 0.67 : 0.1);
  if (!tries_a_trade || !trade(revision, *blockers, sites)) change_move(revision, blockers, sites);
  return revision;
}

// Three cards may have to go round, where any trade of two contradicts the past. So a trade that failed is
// itself repaired, at the observation that it failed at.
std::optional<Revision> Repairer::go_on_from(const Revision& failed, std::span<const Observation> past,
                                             Sites sites) {
  constexpr std::size_t most_trades = 4;
  if (!failed.dead_end || failed.trades == 0 || failed.trades == most_trades) return std::nullopt;
  Revision revision(failed.dead_end);
  revision.is_repair = true;
  revision.trades = failed.trades;
  const Sites earlier = {sites.begin(), std::ranges::upper_bound(sites, failed.step)};
  if (!trade(revision, *moves_instead(*failed.dead_end, past[failed.step]), earlier)) return std::nullopt;
  revision.old.insert(revision.old.end(), failed.old.begin() + std::ssize(revision.old), failed.old.end());
  revision.borrowed = failed.borrowed;
  revision.borrowed.push_back(failed.old_end);
  return revision;
}

// Swaps two draws of things that the role has never seen: the card that is shown, or one that could be played
// instead, for another. Returns false if there are no such two.
bool Repairer::trade(Revision& revision, const Hints& blockers, Sites sites) {
  const std::vector<Term> things = things_drawn(revision.old, sites, stepper_.game());
  const auto pick = [&](const auto& odds_of) -> std::optional<std::size_t> {
    std::vector<double> odds;
    for (const Term thing : things)
      odds.push_back(thing == no_term || all_seen_->mentions(thing) ? 0 : odds_of(thing));
    if (std::ranges::count(odds, 0) == std::ssize(odds)) return std::nullopt;
    return pick_by_odds(odds, random_.fraction());
  };
  // A sequel mends an earlier step, and must leave the card that is shown where it now is.
  const auto is_missing = [&](Term thing) {
    return revision.trades == 0 && wanted_->mentions(thing) && !blockers.mentions(thing);
  };
  const auto is_in_the_way = [&](Term thing) {
    return blockers.mentions(thing) && !wanted_->mentions(thing);
  };
  const auto culprit = pick([&](Term thing) {
    if (is_missing(thing)) return 2.0;
    if (is_in_the_way(thing)) return 1.0;
    // The moves at an earlier step need not name what decides them.
    return revision.trades > 0 && !wanted_->mentions(thing) ? 0.01 : 0.0;
  });
  if (!culprit) return false;
  const bool brings = is_missing(things[*culprit]);
  const auto partner = pick([&](Term thing) {
    if (thing == things[*culprit] || (!brings && blockers.mentions(thing))) return 0.0;
    if (!brings && is_missing(thing)) return 8.0;
    return (spoken_for_->mentions(thing) ? 0.1 : 1.0) * (blockers.mentions(thing) ? 8 : 1);
  });
  if (!partner) return false;

  Replayer::change_move(revision, sites[std::min(*culprit, *partner)]);
  revision.hints = std::make_shared<Hints>(stepper_.game().terms());
  revision.hints->add({&things[std::max(*culprit, *partner)], 1});
  revision.lean = Hints::Lean::to_most_mentioned;
  ++revision.trades;
  return true;
}

void Repairer::change_move(Revision& revision, const std::shared_ptr<Hints>& blockers, Sites sites) {
  using Lean = Hints::Lean;
  revision.swaps_with_a_copy = random_.below(4) == 0;

  const auto aim = [&](std::vector<double> odds, std::shared_ptr<Hints> hints, Lean lean) {
    // Nearer sites are quicker to try.
    constexpr std::size_t overhead = 32;
    for (std::size_t index = 0; index < odds.size(); ++index)
      odds[index] /= static_cast<double>(revision.old.size() - sites[index] + overhead);
    Replayer::change_move(revision, sites[pick_by_odds(odds, random_.fraction())]);
    revision.hints = std::move(hints);
    revision.lean = lean;
  };
  const Path& path = revision.old;
  switch (random_.below(11)) {
    case 0:  // anything
      aim(std::vector<double>(sites.size(), 1), nullptr, {});
      break;
    case 1:  // anything that is not pinned down
      aim(loose_sites(path, sites, *all_seen_), spoken_for_, Lean::to_least_mentioned);
      break;
    case 2:  // take the card that is shown from wherever it went
      aim(sites_that_made(path, sites, *wanted_), spoken_for_, Lean::to_least_mentioned);
      break;
    case 3:  // swap it with one that could be played instead, whichever was dealt first
      aim(sites_that_made(path, sites, *wanted_), blockers, Lean::to_most_mentioned);
      break;
    case 4: aim(sites_that_made(path, sites, *blockers), wanted_, Lean::to_most_mentioned); break;
    case 5:
    case 6:  // take away one that could be played instead
      aim(sites_that_made(path, sites, *blockers), random_.below(2) == 0 ? blockers : spoken_for_,
          Lean::to_least_mentioned);
      break;
    case 7:
    case 8:  // deal the card that is shown, in place of one that was never used
      aim(unspent_sites(path, sites, stepper_), wanted_, Lean::to_most_mentioned);
      break;
    default:  // the same, where it was still there to be dealt
      aim(sites_that_could_make(path, sites, *wanted_, stepper_), wanted_, Lean::to_most_mentioned);
  }
}

}  // namespace ludex::belief
