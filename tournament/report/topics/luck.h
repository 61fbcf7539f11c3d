#pragma once

#include <filesystem>
#include <functional>

#include "interpreter/game.h"
#include "match/setups.h"
#include "tournament/report/table.h"
#include "tournament/store/store.h"

// Scores with the luck of chance's moves taken out by a network's values, as MIVAT does (White and Bowling,
// 2009), and AIVAT where the players' strategies are unknown (Burch and others, 2018).
namespace ludex::report {

struct LuckJudge {
  std::shared_ptr<const Game> game;  // with chance
  Setups setups;
  std::filesystem::path network;
};

// Given a game and one of its matches. With nothing, the game is left out.
using LuckJudges =
    std::function<std::optional<LuckJudge>(const tournament::PlannedGame&, const gdl::Source&)>;

// A row for each agent of each pairing. It replays every match. Throws InputError.
ReportTable luck_table(const tournament::Store& store, const LuckJudges& judges);

}  // namespace ludex::report
