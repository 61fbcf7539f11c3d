#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "match/setups.h"
#include "tournament/spec/spec.h"

namespace ludex::tournament {

// The lists, such as decks, from which each role draws one for a round.
class SetupPools {
 public:
  // Throws InputError or UsageError, as Setups does.
  SetupPools(const Game& game, const GameEntry& entry, const std::filesystem::path& folder);
  explicit SetupPools(Setups setups) : of_the_rules_(std::move(setups)) {
    static_cast<void>(of_the_rules_.first());
  }

  [[nodiscard]] Setup draw(const Game& game, Random& random) const;
  // Of the lists that the tournament gives, by what they hold.
  [[nodiscard]] std::uint64_t digest(const Game& game) const;
  // About the files that were read, such as that a sideboard was left out.
  [[nodiscard]] const Notices& notices() const { return notices_; }

 private:
  Setups of_the_rules_;
  std::map<Role, std::vector<Setup>> given_;
  Notices notices_;
};

}  // namespace ludex::tournament
