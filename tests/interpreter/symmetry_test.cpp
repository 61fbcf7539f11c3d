#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "interpreter/random_moves.h"
#include "interpreter/symmetry/symmetries.h"
#include "protocols/ggp/remote/scrambler.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"
#include "tests/support/game_generator.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

std::map<Move, std::uint32_t> odds_by_image(const Choices& choices, Role role, const Symmetry& symmetry) {
  std::map<Move, std::uint32_t> odds;
  for (std::size_t index = 0; index < choices.moves.size(); ++index)
    odds[symmetry.apply(role, choices.moves[index])] = choices.weights.empty() ? 1 : choices.weights[index];
  return odds;
}

// Plays a random game beside its image, and returns its states.
std::vector<State> play_mirrored(const Player& player, const Symmetry& symmetry, Random& random) {
  for (std::vector<State> states = {player.game->initial_state()};;) {
    const State image = symmetry.apply(states.back());
    const StateInfo position = player.machine->inspect(states.back());
    const StateInfo mirrored = player.machine->inspect(image);
    demand(position.terminal == mirrored.terminal, "the endings differ");
    for (Role role = 0; role < position.goals.size(); ++role)
      demand(position.goals[role] == mirrored.goals[symmetry.apply(role)], "the goals differ");
    if (position.terminal) return states;
    const JointMove moves = draw_joint_move(position.choices, random);
    JointMove images(moves.size());
    for (Role role = 0; role < moves.size(); ++role) {
      const Role heir = symmetry.apply(role);
      demand(odds_by_image(position.choices[role], role, symmetry) ==
                 odds_by_image(mirrored.choices[heir], heir, {}),
             "the moves differ");
      images[heir] = symmetry.apply(role, moves[role]);
    }
    states.push_back(player.machine->advance(states.back(), moves).state);
    demand(symmetry.apply(states.back()) == player.machine->advance(image, images).state,
           "the next states differ");
  }
}

std::size_t checked_among_players(const Player& player) {
  const std::vector<Symmetry> symmetries = symmetries_among_players(*player.game, {});
  Random random(1);
  for (const Symmetry& symmetry : std::span(symmetries).subspan(1)) play_mirrored(player, symmetry, random);
  return symmetries.size();
}

std::size_t checked_symmetries(const Player& player) {
  const Symmetries symmetries(*player.game);
  Random random(1);
  for (std::size_t index = 1; index < symmetries.size(); ++index) {
    for (const State& state : play_mirrored(player, symmetries[index], random)) {
      const State image = symmetries[index].apply(state);
      demand(symmetries.inverse_of(index).apply(image) == state, "the inverse does not lead back");
      const Symmetries::Canonical own = symmetries.canonical(state.view());
      const Symmetries::Canonical other = symmetries.canonical(image.view());
      demand(own.hash == other.hash &&
                 symmetries[own.symmetry].apply(state) == symmetries[other.symmetry].apply(image),
             "the canonical states differ");
    }
  }
  return symmetries.size();
}

TEST(Symmetries, OfTheBundledBoardsAreFound) {
  EXPECT_EQ(checked_symmetries(bundled("tic_tac_toe")), 8U);
  EXPECT_EQ(checked_symmetries(bundled("connect_four")), 2U);
  EXPECT_EQ(checked_symmetries(bundled("reversi", {{"size", "6"}})), 8U);
  EXPECT_EQ(checked_symmetries(bundled("breakthrough")), 2U);
}

TEST(Symmetries, MaySwapThePlayers) {
  EXPECT_EQ(checked_among_players(bundled("breakthrough")), 4U);
  EXPECT_EQ(checked_among_players(bundled("hex", {{"size", "4"}})), 2U);
  EXPECT_EQ(checked_among_players(Player(ruleset("tic_tac_toe"), circuit_runners().front())), 16U);
  // Its corners are counted by a short sum, and its swap tells both the players and the colours apart.
  const Player poly_y = bundled("poly_y");
  EXPECT_EQ(checked_among_players(poly_y), 10U);
  EXPECT_EQ(symmetries_among_players(*poly_y.game, {poly_y.parse("swap"), poly_y.parse("swap")}).size(), 40U);
}

TEST(Symmetries, OfPublicGamesAreFoundUnderOtherNames) {
  for (const auto& [name, count] : {std::pair("ticTacToe", 8U), {"connectFour", 2U}, {"reversi", 8U}}) {
    const std::filesystem::path path = shared_folder() / "corpus/gdl" / fmt::format("{}.kif", name);
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    std::ifstream file(path);
    ggp::Scrambler scrambler(1);
    std::string rules;
    for (std::string line; std::getline(file, line);) {
      std::istringstream words(line.substr(0, line.find(';')));
      for (std::string word; words >> word;) rules += scrambler.scramble(word) + ' ';
    }
    EXPECT_EQ(checked_symmetries(Player(rules, circuit_runners().front())), count) << name;
  }
}

// Chance marks one of three cells, and the player another. `more` may tell the cells apart.
std::size_t symmetries_of_three_cells(const std::string& more) {
  return checked_symmetries(Player(R"((role me) (role random) (cell a) (cell b) (cell c)
    (<= (legal ?r ?c) (role ?r) (cell ?c)) (<= (next (mark ?r ?c)) (does ?r ?c))
    (<= terminal (true (mark me ?c))) (<= won (true (mark me ?c)) (true (mark random ?c)))
    (<= (goal me 100) won) (<= (goal me 0) (not won)))" +
                                       more,
                                   circuit_runners().front()));
}

TEST(Symmetries, AreLostToAnyRuleThatTellsCellsApart) {
  EXPECT_EQ(symmetries_of_three_cells(""), 6U);
  EXPECT_EQ(symmetries_of_three_cells("(<= won (true (mark me a)))"), 2U);
  EXPECT_EQ(symmetries_of_three_cells("(<= terminal (true (mark random a)))"), 2U);
  EXPECT_EQ(symmetries_of_three_cells("(<= (next (mark me a)) (does random b))"), 1U);
  EXPECT_EQ(symmetries_of_three_cells("($weight random a 2)"), 2U);
}

TEST(Symmetries, OfALargeGroupAreASubgroup) {
  const std::size_t count = symmetries_of_three_cells("(cell d) (cell e) (cell f) (cell g)");
  EXPECT_GT(count, 1U);
  EXPECT_LE(count, Symmetries::most);
}

TEST(Symmetries, HoldInGeneratedGames) {
  std::size_t found = 0;
  for_all(50, [&] {
    const Player player(generate_game(GameSize::enumerable), circuit_runners().front());
    try {
      found += checked_symmetries(player) - 1;
      checked_among_players(player);
    } catch (const RuleFault&) {
      return;
    }
  });
  EXPECT_GT(found, 0U);
}

TEST(Symmetries, TellOtherStatesApart) {
  const Player player = bundled("tic_tac_toe");
  const Symmetries symmetries(*player.game);
  std::set<std::uint64_t> hashes;
  for (std::vector<State> open = {player.game->initial_state()}; !open.empty();) {
    const State state = open.back();
    open.pop_back();
    const StateInfo position = player.machine->inspect(state);
    if (!hashes.insert(symmetries.canonical(state.view()).hash).second || position.terminal) continue;
    for (const Move first : position.choices[0].moves) {
      for (const Move second : position.choices[1].moves)
        open.push_back(player.machine->advance(state, std::array{first, second}).state);
    }
  }
  EXPECT_EQ(hashes.size(), 765U);
}

}  // namespace
}  // namespace ludex::test
