#include "tournament/run/rerun.h"

#include <fmt/format.h>

#include "match/record_header.h"
#include "tournament/run/play.h"

namespace ludex::tournament {
namespace {

// All that decides its matches.
std::string identity_of(const Plan& plan, const Pairing& pairing) {
  const PlannedGame& game = plan.games[pairing.game];
  std::string identity = fmt::format("{}\n{}\n{}", game.name, as_lines(game.definition), pairing.network);
  for (const std::size_t agent : pairing.lineup)
    identity += fmt::format("\n{}\n{}", plan.agents[agent].name, as_lines(plan.agents[agent].definition));
  return identity;
}

}  // namespace

Rerun rerun(const Tournament& tournament, const Store& store, const RowId& id) {
  Rerun result{store.match(id), {}};
  const Plan& plan = tournament.plan;
  const std::string identity = identity_of(store.plan(), store.plan().pairings[result.stored.id.pairing]);
  const auto pairing = std::ranges::find(plan.pairings, identity,
                                         [&](const Pairing& planned) { return identity_of(plan, planned); });
  if (pairing == plan.pairings.end()) {
    throw InputError(fmt::format(
        "the game, agents, budget or seed of {} are not those of this tournament; `ludex report` lists them",
        id.text()));
  }
  Watch watch;
  result.fresh = play(tournament, {static_cast<std::size_t>(pairing - plan.pairings.begin()), id.match},
                      *tournament.games[pairing->game].game->make_machine(), watch);
  result.is_same =
      result.fresh.goals() == result.stored.goals() &&
      without_record_header({"", result.fresh.moves}) == without_record_header({"", result.stored.moves});
  result.is_timed = tournament.is_timed(*pairing);
  return result;
}

}  // namespace ludex::tournament
