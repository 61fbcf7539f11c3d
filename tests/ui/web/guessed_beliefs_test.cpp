#include <gmock/gmock.h>

#include "tests/support/games.h"
#include "ui/web/belief_view.h"

namespace ludex::test {
namespace {

// Each side brings a bag of 6 tokens. West draws two that east does not see, and east's first three are
// shown.
constexpr std::string_view two_bags = R"(role(west)  role(east)
colour({red, green, blue})
setup bag(role, colour) : 0..6
require sum{bag(owner, C) : colour(C)} = 6
pool(even, {red, green, blue}, 2)
var drawn : 0..5 = 0
var hand(colour) : 0..2 = 0
var over
phase drawing by random {
  legal(take(C)) weight bag(west, C)
  take(C) :: bag(west, C) -= 1 & hand(C) += 1 & drawn += 1
  take(_) :: drawn = 1 ==> goto(showing)
}
hide take(_) as take
show take(_) to west
phase showing by random {
  legal(show(C)) weight bag(east, C)
  show(C) :: bag(east, C) -= 1 & drawn += 1
  show(_) :: drawn = 4 ==> goto(ending)
}
phase ending by west { legal(stop)  stop :: over }
terminal :- over
goal(R, 50) :- role(R))";

// Few of the lists that west first supposes hold three reds, so it draws them again on the way.
TEST(GuessedBeliefs, FollowTheListsThatAHistoryEndsWith) {
  const Player player(gdl::load_rules(gdl::Source("two_bags.gdl", std::string(two_bags))));
  const Game& game = *player.game;
  std::vector<Term> setup = player.parse(
      "(bag west red 2) (bag west green 2) (bag west blue 2) (bag east red 6) (bag east green 0) (bag east "
      "blue 0)");
  std::ranges::sort(setup);
  MatchHistory history(*player.machine, setup);
  for (const char* move : {"(take red)", "(take blue)", "(show red)", "(show red)", "(show red)"}) {
    JointMove moves(game.role_count(), no_move);
    moves[*game.traits().chance] = player.parse(move).front();
    history.add(*player.machine, moves);
  }

  scene::Painter painter(game);
  const web::BeliefView view =
      web::guess_beliefs(game, scene::observations_of(history, 0, 5), 1, painter, {});
  EXPECT_TRUE(view.found);
  EXPECT_THAT(view.places, testing::Not(testing::IsEmpty()));
}

}  // namespace
}  // namespace ludex::test
