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

// Plays a random game beside its image.
void play_mirrored(const Player& player, const Symmetries& symmetries, std::size_t index) {
  const Symmetry& symmetry = symmetries[index];
  Random random(index);
  for (State state = player.game->initial_state();;) {
    const State image = symmetry.apply(state);
    demand(symmetries.inverse_of(index).apply(image) == state, "the inverse does not lead back");
    const Symmetries::Canonical own = symmetries.canonical(state.view());
    const Symmetries::Canonical other = symmetries.canonical(image.view());
    demand(own.hash == other.hash &&
               symmetries[own.symmetry].apply(state) == symmetries[other.symmetry].apply(image),
           "the canonical states differ");
    const StateInfo position = player.machine->inspect(state);
    const StateInfo mirrored = player.machine->inspect(image);
    demand(position.terminal == mirrored.terminal && position.goals == mirrored.goals, "the endings differ");
    if (position.terminal) return;
    const JointMove moves = draw_joint_move(position.choices, random);
    JointMove images;
    for (Role role = 0; role < moves.size(); ++role) {
      demand(odds_by_image(position.choices[role], role, symmetry) ==
                 odds_by_image(mirrored.choices[role], role, {}),
             "the moves differ");
      images.push_back(symmetry.apply(role, moves[role]));
    }
    state = player.machine->advance(state, moves).state;
    demand(symmetry.apply(state) == player.machine->advance(image, images).state, "the next states differ");
  }
}

std::size_t checked_symmetries(const Player& player) {
  const Symmetries symmetries(*player.game);
  for (std::size_t index = 1; index < symmetries.size(); ++index) play_mirrored(player, symmetries, index);
  return symmetries.size();
}

TEST(Symmetries, OfTheBundledBoardsAreFound) {
  EXPECT_EQ(checked_symmetries(bundled("tic_tac_toe")), 8U);
  EXPECT_EQ(checked_symmetries(bundled("connect_four")), 2U);
  EXPECT_EQ(checked_symmetries(bundled("reversi", {{"size", "6"}})), 8U);
  EXPECT_EQ(checked_symmetries(bundled("breakthrough")), 2U);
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
