#include "tournament/setup_pools.h"

#include "base/digest.h"
#include "match/seats.h"

namespace ludex::tournament {
namespace {

// A plain word that is no file is left to name a list of the rules' own pool.
std::string located(const std::string& list, const std::filesystem::path& folder) {
  std::error_code ignored;
  const bool is_path = list.find_first_of("/.") != std::string::npos || exists(folder / list, ignored);
  return is_path ? (folder / list).string() : list;
}

bool brings_a_list(const Game& game, Role role) {
  return !own_part(game.traits().setup_facts, game, role).empty();
}

}  // namespace

SetupPools::SetupPools(const Game& game, const GameEntry& entry, const std::filesystem::path& folder) {
  std::map<Role, std::vector<std::string>> lists;
  for (const auto& [role, names] : entry.setups) lists[player_named(game.traits(), role)] = names;
  for (const Role role : game.traits().players()) {
    if (!entry.pool.empty() && (game.traits().setup_facts.empty() || brings_a_list(game, role)))
      lists.try_emplace(role, entry.pool);
  }
  std::size_t longest = 1;
  for (const auto& [role, names] : lists) longest = std::max(longest, names.size());

  // Setups takes one file for each role, so they go through it a row at a time.
  for (std::size_t row = 0; row < longest; ++row) {
    std::map<std::string, std::string> one_each;
    for (const auto& [role, names] : lists)
      one_each[game.role_name(role)] = located(names[row % names.size()], folder);
    of_the_rules_ = Setups(game.traits().program, one_each);
    notices_.insert(of_the_rules_.notices().begin(), of_the_rules_.notices().end());
    for (const auto& [role, names] : lists) {
      if (row < names.size())
        std::ranges::copy(of_the_rules_.options_of(game.traits().roles[role]),
                          std::back_inserter(given_[role]));
    }
  }
  // This throws if some role has no list.
  static_cast<void>(of_the_rules_.first());
}

Setup SetupPools::draw(const Game& game, Random& random) const {
  Setup setup = of_the_rules_.draw(random);
  for (const auto& [role, lists] : given_) {
    const Term name = game.traits().roles[role];
    std::erase_if(setup, [&](Term fact) { return game.terms().arguments(fact).front() == name; });
    std::ranges::copy(lists[random.below(lists.size())], std::back_inserter(setup));
  }
  return setup;
}

std::uint64_t SetupPools::digest(const Game& game) const {
  Digest digest;
  for (const auto& [role, lists] : given_) {
    for (const Setup& list : lists) digest.add(State(list).key(game.terms()));
  }
  return digest.value();
}

}  // namespace ludex::tournament
