#include "search/belief/reviser.h"

#include <bit>
#include <cmath>

#include "search/odds.h"

namespace ludex::belief {
namespace {

std::size_t index_of(Move move, const Choices& choices) {
  return static_cast<std::size_t>(std::ranges::find(choices.moves, move) - choices.moves.begin());
}

std::vector<Move> only_in(const Choices& some, const Choices& others) {
  std::vector<Move> moves = some.moves;
  std::erase_if(moves, [&](Move move) { return index_of(move, others) < others.moves.size(); });
  return moves;
}

std::vector<const Moment*> path_to(const Moment* moment) {
  std::vector<const Moment*> path;
  for (; moment != nullptr; moment = moment->before.get()) path.push_back(moment);
  std::ranges::reverse(path);
  return path;
}

double share_of(const std::vector<double>& odds, std::size_t index) {
  return odds[index] / std::accumulate(odds.begin(), odds.end(), 0.0);
}

}  // namespace

void Reviser::note_step(const Sighting& sighting, bool is_hidden) {
  ++steps_;
  if (is_hidden) hidden_steps_.push_back(steps_);
  all_seen_.add(sighting);
}

void Reviser::mix(Worlds& worlds, std::span<const Sighting> seen) { revise(worlds, seen, nullptr); }

void Reviser::steer_towards(const Sighting& next, Worlds& worlds, std::span<const Sighting> seen) {
  Hints hints(stepper_.game().terms());
  hints.add(next);
  revise(worlds, seen, &hints);
}

void Reviser::revise(Worlds& worlds, std::span<const Sighting> seen, Hints* hints) {
  // A round takes as long as its longest replay. So each reach, twice the last, comes half as often.
  const std::size_t nearest = hidden_steps_.empty() ? seen.size() : seen.size() - hidden_steps_.back();
  const std::size_t reach = (3 * nearest + 32) << std::countr_zero(++rounds_ | 1U << 16U);
  const auto in_reach =
      std::ranges::find_if(hidden_steps_, [&](std::size_t step) { return step + reach > seen.size(); });
  const bool with_setups = !setups_.is_known() && reach >= seen.size();

  const std::span<const std::size_t> sites(in_reach, hidden_steps_.end());
  std::vector<Revision> running;
  for (World& world : worlds) {
    if (auto revision = begin(world, sites, with_setups, hints)) running.push_back(std::move(*revision));
  }
  std::vector<Stepper::Attempt> attempts;
  while (!running.empty()) {
    attempts.clear();
    std::erase_if(running, [&](Revision& revision) {
      if (!revision.now) return true;
      if (revision.step == seen.size()) {
        if (hints != nullptr)
          revision.world->now = revision.now;
        else
          finish(revision, sites);
        return true;
      }
      const Sighting& sighting = seen[revision.step];
      std::optional<JointMove> moves = next_moves(revision, sighting, hints);
      if (moves) attempts.push_back({revision.now, std::move(*moves), &sighting});
      return !moves;
    });
    std::vector<MomentPointer> reached = stepper_.run(attempts);
    for (std::size_t index = 0; index < running.size(); ++index) {
      running[index].now = std::move(reached[index]);
      ++running[index].step;
    }
  }
}

std::optional<Reviser::Revision> Reviser::begin(World& world, std::span<const std::size_t> sites,
                                                bool with_setups, Hints* hints) {
  Revision revision;
  revision.world = &world;
  revision.old = path_to(world.now.get());

  const bool changes_setup = with_setups && (sites.empty() || random_.below(3) == 0);
  if (!sites.empty() && (!changes_setup || hints != nullptr)) {
    const bool takes_the_hint = hints != nullptr && random_.below(4) > 0;
    revision.seeks_loose_moves = !takes_the_hint && random_.below(4) > 0;
    std::vector<double> odds(sites.size(), 1);
    if (takes_the_hint) odds = hinted_sites(revision.old, sites, *hints);
    if (revision.seeks_loose_moves) odds = loose_sites(revision.old, sites);
    const std::size_t index = pick_by_odds(odds, random_.fraction());
    revision.site = sites[index];
    if (revision.seeks_loose_moves) revision.odds /= share_of(odds, index);
  }
  if (changes_setup) {
    std::optional<State> start = setups_.neighbour(revision.old.front()->state, hints);
    if (!start) return std::nullopt;
    revision.now = stepper_.start(std::move(*start));
  } else if (revision.site > 0) {
    revision.step = revision.site - 1;
    revision.now = revision.old[revision.site]->before;
  }
  return revision;
}

void Reviser::finish(Revision& revision, std::span<const std::size_t> sites) {
  if (revision.seeks_loose_moves) {
    const auto index = static_cast<std::size_t>(std::ranges::find(sites, revision.site) - sites.begin());
    revision.odds *= share_of(loose_sites(path_to(revision.now.get()), sites), index);
  }
  if (random_.fraction() < revision.odds) revision.world->now = revision.now;
}

// The odds of each, which are high where some move made is one of the least mentioned.
std::vector<double> Reviser::loose_sites(const Path& path, std::span<const std::size_t> sites) {
  constexpr double odds_if_pinned = 0.03;
  std::vector<double> odds;
  for (const std::size_t site : sites) {
    double& own = odds.emplace_back(odds_if_pinned);
    for (Role role = 0; role < path[site]->moves.size(); ++role) {
      const Choices& choices = path[site - 1]->choices[role];
      if (choices.moves.size() == 1) continue;
      const std::size_t made = all_seen_.affinity(path[site]->moves[role]);
      if (std::ranges::all_of(choices.moves, [&](Move move) { return all_seen_.affinity(move) >= made; }))
        own = 1;
    }
  }
  return odds;
}

// High where a move that the hints mention could have been made; less so if the one made is likely to be
// pinned.
std::vector<double> Reviser::hinted_sites(const Path& path, std::span<const std::size_t> sites,
                                          Hints& hints) {
  constexpr std::size_t highest_affinity = 16;
  std::vector<double> odds = loose_sites(path, sites);
  for (std::size_t index = 0; index < sites.size(); ++index) {
    std::size_t affinity = 0;
    for (const Choices& choices : path[sites[index] - 1]->choices) {
      if (choices.moves.size() == 1) continue;
      for (const Move move : choices.moves) affinity = std::max(affinity, hints.affinity(move));
    }
    odds[index] = std::sqrt(odds[index]) *
                  static_cast<double>(std::uint64_t{1} << std::min(affinity, highest_affinity));
  }
  return odds;
}

// A move drawn by its own probability leaves the odds as they are.
Move Reviser::draw_again(Revision& revision, const Choices& choices, Move old_move, Hints* hints) {
  if (revision.seeks_loose_moves) {
    const Hints::Draw draw = all_seen_.draw(choices, Hints::Lean::to_least_mentioned, random_);
    if (hints == nullptr)
      revision.odds *= draw.correction / all_seen_.correction(choices, Hints::Lean::to_least_mentioned,
                                                              index_of(old_move, choices));
    return choices.moves[draw.index];
  }
  return choices.moves[hints != nullptr ? hints->draw(choices, Hints::Lean::to_most_mentioned, random_).index
                                        : choices.draw(random_)];
}

std::optional<JointMove> Reviser::next_moves(Revision& revision, const Sighting& seen, Hints* hints) {
  const Moment& now = *revision.now;
  if (!stepper_.allows(now, seen)) return std::nullopt;
  const JointMove& old_moves = revision.old[revision.step + 1]->moves;
  std::vector<Role> choosing;
  for (Role role = 0; role < old_moves.size() && revision.step + 1 == revision.site; ++role) {
    if (!stepper_.is_known(role, seen) && now.choices[role].moves.size() > 1) choosing.push_back(role);
  }
  const Role drawing = choosing.empty() ? old_moves.size() : choosing[random_.below(choosing.size())];

  JointMove moves = old_moves;
  for (Role role = 0; role < moves.size(); ++role) {
    const Choices& choices = now.choices[role];
    if (stepper_.is_known(role, seen)) continue;
    if (role == drawing) {
      moves[role] = draw_again(revision, choices, old_moves[role], hints);
    } else if (const auto move = follow(revision.old[revision.step]->choices[role], old_moves[role], choices,
                                        revision.odds)) {
      moves[role] = *move;
    } else {
      return std::nullopt;
    }
  }
  const bool changes_nothing = revision.now.get() == revision.old[revision.step] && moves == old_moves;
  return changes_nothing ? std::nullopt : std::optional(std::move(moves));
}

std::optional<Move> Reviser::follow(const Choices& old, Move old_move, const Choices& now, double& odds) {
  Move move = old_move;
  if (index_of(move, now) == now.moves.size()) {
    const std::vector<Move> gained = only_in(now, old);
    if (gained.empty()) return std::nullopt;
    move = gained[random_.below(gained.size())];
    odds *= static_cast<double>(gained.size()) / static_cast<double>(only_in(old, now).size());
  }
  odds *= probability_of(now, index_of(move, now)) / probability_of(old, index_of(old_move, old));
  return move;
}

}  // namespace ludex::belief
