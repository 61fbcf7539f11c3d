#include <gmock/gmock.h>

#include <cmath>

#include "search/belief/belief.h"
#include "search/prior/prior.h"
#include "tests/support/agents.h"
#include "tests/support/bags.h"

namespace ludex::test {
namespace {

using prior::Counts;
using testing::DoubleNear;
using testing::Pointwise;

// How likely a list of blue, green and red is to give what was seen.
using Likelihood = std::function<double(int, int, int)>;

std::string with(std::string_view rules, const std::string& old_text, const std::string& new_text) {
  std::string text(rules);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

class BeliefsWithAPrior : public testing::Test {
 protected:
  void expect_bayes_rule(const std::string& rules, const std::vector<std::string>& percepts,
                         const Likelihood& likelihood) {
    const Player player(gdl::load_rules(gdl::Source("bags.gdl", rules)), circuit_runners().front());
    const Seat seat{*player.game, 0, 1, 1,
                    player.parse("(bag west red 6) (bag west green 0) (bag west blue 0)")};
    belief::Belief belief(seat, {3000, 0, 4}, &learned);
    for (const std::string& step : percepts) {
      belief.observe({no_move, player.parse(step)});
      ASSERT_TRUE(belief.catch_up({}));
      belief.rejuvenate({{}, 3});
    }
    std::vector<double> mean(3);
    for (const belief::Particle& particle : belief.particles()) {
      const Counts& list = particle.now->lists->front();
      ASSERT_GT(likelihood(list[0], list[1], list[2]), 0);
      for (std::size_t item = 0; item < 3; ++item) mean[item] += particle.weight * list[item];
    }
    EXPECT_THAT(mean, Pointwise(DoubleNear(0.12), exact_mean(likelihood)));
  }

  [[nodiscard]] std::vector<double> exact_mean(const Likelihood& likelihood) const {
    const auto model = prior::mixture_model(learned.lists, learned.blur, {{0, 0, 0}, 1});
    std::vector<double> mean(3);
    double total = 0;
    for (int blue = 0; blue <= 6; ++blue) {
      for (int red = 0; blue + red <= 6; ++red) {
        const Counts list = {blue, 6 - blue - red, red};
        const double weight = std::exp(model->log_odds(list)) * likelihood(list[0], list[1], list[2]);
        total += weight;
        for (std::size_t item = 0; item < 3; ++item) mean[item] += weight * list[item];
      }
    }
    for (double& count : mean) count /= total;
    return mean;
  }

  Random random{1};
  prior::Prior learned = prior::prior_of({{{0, 2, 4}}, {{4, 1, 1}}, {{0, 5, 1}}, {{3, 0, 3}}}, random);
};

TEST_F(BeliefsWithAPrior, FollowBayesRuleAsChanceDrawsFromAList) {
  expect_bayes_rule(std::string(bags), {"(did random (show red))", "(did random (show red))"},
                    [](int, int, int red) { return red * (red - 1); });
}

TEST_F(BeliefsWithAPrior, LearnNothingFromDrawsThatAreHidden) {
  expect_bayes_rule(std::string(bags) + "hide show(_) as show :- shown < 2",
                    {"(did random show)", "(did random show)", "(did random (show blue))"},
                    [](int blue, int, int) { return blue; });
}

// In the rest, what is left of a list cannot simply be drawn again.
TEST_F(BeliefsWithAPrior, KeepToACountThatWasShown) {
  expect_bayes_rule(std::string(bags) + "show bag(east, green) to west",
                    {"(did random (show red)) (bag east green 2)"},
                    [](int, int green, int red) { return green == 2 ? red : 0; });
}

TEST_F(BeliefsWithAPrior, FollowBayesRuleWhereDrawsAreNotByTheCounts) {
  expect_bayes_rule(with(bags, "weight bag(east, C)", ":- bag(east, C) > 0"), {"(did random (show red))"},
                    [](int blue, int green, int red) {
                      return red > 0 ? 1.0 / (1 + std::min(blue, 1) + std::min(green, 1)) : 0;
                    });
}

TEST_F(BeliefsWithAPrior, FollowBayesRuleWhereItemsAreNotUsedUp) {
  expect_bayes_rule(with(bags, "bag(east, C) -= 1 & shown", "shown"),
                    {"(did random (show red))", "(did random (show red))"},
                    [](int, int, int red) { return red * red; });
}

class BeliefsAboutLists : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, BeliefsAboutLists, testing::Values("magic", "stratego"),
                         [](const auto& ruleset) { return ruleset.param; });

// Its prior knows one list, which is not the one that is played.
TEST_P(BeliefsAboutLists, HoldOnlyWorldsThatGiveWhatWasSeen) {
  constexpr std::size_t most_steps = 100;
  const Player player = bundled(GetParam());
  const GameTraits& game = player.game->traits();
  const Setups pool(game.program, {});
  Random random(1);
  const prior::Prior wrong =
      prior::prior_of({{prior::counts_of(game, pool.options_of(game.roles[1]).back())}}, random);
  const std::vector<Term> own = pool.options_of(game.roles[0]).front();
  belief::Belief belief({*player.game, 0, 1, 1, own}, {32, 0}, &wrong);

  std::vector<std::vector<Term>> seen;
  State state = with_setup(game.initial_state, pool.first());
  for (StateInfo position = player.machine->inspect(state); !position.terminal && seen.size() < most_steps;) {
    JointMove moves;
    for (const Choices& choices : position.choices) moves.push_back(choices.moves[choices.draw(random)]);
    const Successor next = player.machine->advance(state, moves, Percepts::report);
    position = player.machine->inspect(state = next.state);
    belief.observe({moves[0], seen.emplace_back(next.percepts[0]), {}, position.terminal});
    ASSERT_TRUE(belief.catch_up({{}, 200})) << seen.size();
  }
  belief.rejuvenate({{}, 4});

  const belief::History* last = belief.particles().back().now;
  std::vector<JointMove> steps;
  for (auto move = last->moves.begin(); move != last->moves.end(); move += std::ssize(game.roles))
    steps.emplace_back(move, move + std::ssize(game.roles));
  state = with_setup(game.initial_state, belief.setup_of(belief.particles().back()));
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const StateInfo position = player.machine->inspect(state);
    for (Role role = 0; role < game.roles.size(); ++role)
      ASSERT_THAT(position.choices[role].moves, testing::Contains(steps[step][role]));
    const Successor next = player.machine->advance(state, steps[step], Percepts::report);
    ASSERT_EQ(next.percepts[0], seen[step]);
    state = next.state;
  }
  EXPECT_EQ(state, last->state);
}

}  // namespace
}  // namespace ludex::test
