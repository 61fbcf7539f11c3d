#include "search/belief/repairer.h"

#include "search/odds.h"

namespace ludex::belief {

void Repairer::repair(Worlds& worlds, std::span<const Sighting> past, std::span<const Sighting> ahead,
                      Sites sites, bool with_setups) {
  constexpr std::size_t look_ahead = 64;
  constexpr int steps_between_checks = 8;
  const Sighting& next = ahead.front();
  wanted_ = std::make_shared<Hints>(stepper_.game().terms());
  wanted_->add(next);
  spoken_for_ = std::make_shared<Hints>(*all_seen_);
  for (const Sighting& sighting : ahead.first(std::min(ahead.size(), look_ahead))) spoken_for_->add(sighting);

  if (revisions_.size() != worlds.size() || revisions_.front().old.size() != past.size() + 1) {
    revisions_.clear();
    for (const World& world : worlds) revisions_.emplace_back(world.now);
  }
  // A world whose revision has ended starts another, so short ones don't wait for long ones.
  std::vector<bool> has_ended(worlds.size());
  while (std::ranges::count(has_ended, false) > 0) {
    std::vector<Revision*> begun;
    for (std::size_t index = 0; index < worlds.size(); ++index) {
      if (revisions_[index].is_running()) continue;
      follow_a_leader(worlds, worlds[index], next);
      begun.push_back(&(revisions_[index] = begin(worlds[index], next, sites, with_setups)));
    }
    replayer_.prepare(begun);
    for (int step = 0; step < steps_between_checks && replayer_.step(revisions_, past);) ++step;

    Worlds revised;
    for (std::size_t index = 0; index < worlds.size(); ++index) {
      if (!revisions_[index].is_running()) has_ended[index] = true;
      if (revisions_[index].is_complete()) revised.push_back({worlds[index].now = revisions_[index].now});
    }
    if (filter_.any_fits(revised, next)) return;
  }
}

// A move that was seen may be barred by others that are compulsory, as following suit is. The fewer moves a
// world has, the nearer it is to being rid of those.
void Repairer::follow_a_leader(Worlds& worlds, World& world, const Sighting& next) {
  if (random_.below(3) > 0) return;
  const World& other = worlds[random_.below(worlds.size())];
  const double ways = filter_.ways_on(*other.now, next);
  const double own_ways = filter_.ways_on(*world.now, next);
  if (ways > 0 && (ways < own_ways || own_ways == 0)) world.now = other.now;
}

std::shared_ptr<Hints> Repairer::moves_instead(const Moment& now, const Sighting& next) const {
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

Revision Repairer::begin(const World& world, const Sighting& next, Sites sites, bool with_setups) {
  using Lean = Hints::Lean;
  Revision revision(world.now);
  revision.is_repair = true;
  if (with_setups && (sites.empty() || random_.below(4) == 0)) {
    change_setup(revision, sites);
    return revision;
  }
  if (sites.empty()) return revision;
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
  const std::shared_ptr<Hints> blockers = moves_instead(*world.now, next);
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
  return revision;
}

}  // namespace ludex::belief
