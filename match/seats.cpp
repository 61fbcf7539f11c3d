#include "match/seats.h"

#include <fmt/format.h>

#include "base/spelling.h"

namespace ludex {

Role player_named(const GameTraits& game, const std::string& name) {
  std::string names;
  for (const Role role : game.players()) {
    const std::string known = game.terms->text(game.roles[role]);
    if (known == lower_case(name)) return role;
    names += (names.empty() ? "" : ", ") + known;
  }
  throw UsageError(fmt::format("there is no player '{}'; the players are {}", name, names));
}

Result result_of(const std::vector<int>& goals, std::size_t seat) {
  const int best = std::ranges::max(goals);
  if (goals.size() == 1 ? best == 0 : goals[seat] < best) return Result::loss;
  return (goals.size() == 1 ? best == 100 : std::ranges::count(goals, best) == 1) ? Result::win
                                                                                  : Result::draw;
}

}  // namespace ludex
