#include "search/belief/rejuvenator.h"

#include <bit>

#include "search/odds.h"

namespace ludex::belief {

void Rejuvenator::rejuvenate(Particles& particles, std::span<const Observation> seen, Sites sites,
                             bool with_setups) {
  // A round takes as long as its longest replay. So each reach, twice the last, comes half as often.
  const std::size_t nearest = sites.empty() ? seen.size() : seen.size() - sites.back();
  const std::size_t reach = (3 * nearest + 32) << std::countr_zero(++rounds_ | 1U << 16U);
  sites_ = sites;
  in_reach_ = {std::ranges::find_if(sites, [&](std::size_t step) { return step + reach > seen.size(); }),
               sites.end()};
  with_setups &= reach >= seen.size();
  if (in_reach_.empty() && !with_setups) return;

  std::vector<Change> changes;
  std::vector<Revision> revisions;
  for (const Particle& particle : particles)
    revisions.push_back(begin(particle, changes.emplace_back(pick_a_change(with_setups))));
  std::vector<Revision*> begun;
  for (Revision& revision : revisions) begun.push_back(&revision);
  replayer_.prepare(begun);
  do {
    for (std::size_t index = 0; index < particles.size(); ++index) {
      Revision& revision = revisions[index];
      if (!revision.is_complete()) continue;
      if (accepts(revision, changes[index])) particles[index].now = revision.now;
      revision.now = nullptr;
    }
  } while (replayer_.step(revisions, seen));
}

Rejuvenator::Change Rejuvenator::pick_a_change(bool with_setups) {
  if (with_setups && (in_reach_.empty() || random_.below(3) == 0)) return Change::setup;
  if (random_.below(6) == 0) return Change::any;
  // Lists have items in copies, so one that has been seen may well come again.
  const bool has_lists = !stepper_.game().traits().setup_facts.empty();
  return random_.below(4) < (has_lists ? 3U : 1U) ? Change::unspent : Change::loose;
}

std::vector<double> Rejuvenator::shares_of(Change change, const Path& path) {
  std::vector<double> odds(in_reach_.size(), 1);
  if (change == Change::loose) odds = loose_sites(path, in_reach_, *all_seen_);
  if (change == Change::unspent) odds = unspent_sites(path, sites_, stepper_);
  odds.erase(odds.begin(), odds.end() - std::ssize(in_reach_));
  const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
  for (double& share : odds) share /= total;
  return odds;
}

Revision Rejuvenator::begin(const Particle& particle, Change change) {
  Revision revision(particle.now);
  if (change == Change::setup) {
    replayer_.change_setup(revision);
    return revision;
  }
  const std::vector<double> shares = shares_of(change, revision.old);
  const std::size_t index = pick_by_odds(shares, random_.fraction());
  Replayer::change_move(revision, in_reach_[index]);
  revision.odds /= shares[index];
  if (change == Change::loose) revision.hints = all_seen_;
  return revision;
}

bool Rejuvenator::accepts(const Revision& revision, Change change) {
  double odds = revision.odds;
  if (change != Change::setup)
    odds *= shares_of(
        change, path_to(revision.now.get()))[std::ranges::find(in_reach_, revision.site) - in_reach_.begin()];
  return random_.fraction() < odds;
}

}  // namespace ludex::belief
