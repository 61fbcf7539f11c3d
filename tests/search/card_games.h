#pragma once

#include "tests/support/agents.h"
#include "tests/support/files.h"

// The games in card_games/ hide cards in other ways than the bundled ones do.
namespace ludex::test {

inline std::filesystem::path card_game_file(const std::string& name) {
  return rulesets_folder() / "../tests/search/card_games" / name;
}

// Versions whose states can all be listed.
inline std::vector<Player> small_card_games(const Runner& runner) {
  std::vector<Player> players;
  const auto add = [&](const gdl::Source& source, const std::map<std::string, std::string>& parameters) {
    players.emplace_back(
        gdl::load_rules(source, {gdl::Notation::automatic, parameters, rulesets_folder() / "library"}),
        runner);
  };
  add(gdl::Source::read(card_game_file("discards.gdl")),
      {{"kinds", "4"}, {"copies", "3"}, {"hand_size", "2"}, {"turns", "6"}});
  add(gdl::Source::read(card_game_file("fishing.gdl")),
      {{"highest_rank", "3"}, {"suits", "2"}, {"cards", "6"}, {"hand_size", "1"}, {"turns", "3"}});
  std::string whist(gdl::Source::read(card_game_file("whist.kif")).text());
  for (const auto& [from, to] : {std::pair<std::string, std::string>("(rank 5) (rank 6)", ""),
                                 {"(suit 4)", ""},
                                 {"(round 4)", "(round 2)"},
                                 {"(round 5)", "(round 3)"}})
    whist.replace(whist.find(from), from.size(), to);
  add(gdl::Source("whist.kif", whist), {});
  return players;
}

}  // namespace ludex::test
