#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "search/prior/prior_file.h"
#include "tests/app/run_command.h"
#include "tests/support/bags.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

// Decks of 24 from 150 cards, with at most four copies of each.
constexpr std::string_view many_cards = R"(role(north)  role(south)
kind(card(1..150))
setup library(role, kind) : 0..24
require sum{library(owner, K) : kind(K)} = 24
require count{K : library(owner, K) > 4} = 0
var over  legal(stop)  stop :: over  terminal :- over  goal(P, 50) :- role(P))";

// Archetype a has four each of the cards 10a + 1 to 10a + 5, and of one of its next five.
std::string archetypes(int decks) {
  std::string text = "Deck,Card,Count\n";
  for (int deck = 0; deck < decks; ++deck) {
    const int first = 10 * (deck % 10);
    for (int card = 1; card <= 5; ++card) text += fmt::format("deck {},Card {},4\n", deck, first + card);
    text += fmt::format("deck {},Card {},4\n", deck, first + 6 + deck / 10 % 5);
  }
  return text;
}

class ManyCards : public testing::Test {
 protected:
  Json learn() {
    const Outcome outcome =
        run({"learn", game, folder.write("decks.csv", archetypes(100)), "--test",
             folder.write("later.csv", archetypes(50)), "--output", prior, "--seed", "1", "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }

  TemporaryFolder folder;
  std::string game = folder.write("cards.gdl", many_cards);
  std::string prior = folder.path("cards.prior");
};

// Given the list itself, the loss would be a little under log 6.
TEST_F(ManyCards, CostNeitherPredictionNorSpace) {
  const Json found = learn();
  const Json& after_ten = found["log_losses"][2];
  EXPECT_LT(after_ten["mixture"]["log_loss"], std::log(6.0));
  EXPECT_LT(after_ten["covariance"]["log_loss"], std::log(6.0) + 0.3);
  EXPECT_LT(folder.read("cards.prior").size(), 15'000U);
  EXPECT_THAT(folder.read("cards.prior.svg"), HasSubstr("for the 64 of 150 items that vary most"));

  const Player player(gdl::load_rules(gdl::Source::read(game)));
  const prior::Prior read = prior::read_prior(prior, player.game->traits());
  EXPECT_NEAR(read.moments.covariance[0][1], 16 * 0.1 * 0.9, 1e-9);
  EXPECT_NEAR(read.moments.covariance[0][10], -16 * 0.1 * 0.1, 1e-9);
  EXPECT_EQ(read.moments.covariance[149][149], 0);
}

TEST_F(ManyCards, AreLikelyIfTheyGoWithThoseSeen) {
  learn();
  const Json found =
      run({"likely", game, "Card 21", "2x card 22", "--prior", prior, "--top", "10", "--json"}).json();
  EXPECT_EQ(found["seen"], Json({{"(card 21)", 1}, {"(card 22)", 2}}));
  ASSERT_EQ(found["items"].size(), 10U);
  for (std::size_t place = 0; place < 10; ++place) {
    const Json& item = found["items"][place];
    EXPECT_THAT(item["item"].get<std::string>(),
                testing::MatchesRegex(place < 5 ? "\\(card 2[1-5]\\)" : "\\(card (2[6-9]|30)\\)"));
    EXPECT_LE(item["count"], 4);
    EXPECT_EQ(item["probability"] > 0.9, place < 5);
  }

  // No known list has these two, so only a blurred one can hold them within the limit of copies.
  const Json odd =
      run({"likely", game, "3 card 21", "card 150", "--prior", prior, "--top", "1", "--json"}).json();
  EXPECT_THAT(odd["items"][0]["item"].get<std::string>(), testing::MatchesRegex("\\(card 2[1-5]\\)"));

  EXPECT_THAT(run({"likely", game, "cart 150", "--prior", prior}).err, HasSubstr("'cart 150' names nothing"));
  EXPECT_THAT(run({"likely", game, "5 card 21", "--prior", prior}).err,
              HasSubstr("no list within the rules' limits"));
  EXPECT_EQ(run({"likely", game, "card 21"}).status, 2);
}

TEST(RealDecks, AreReadCompressedAndPredictedWell) {
  const std::filesystem::path decks = shared_folder() / "decks";
  if (!exists(decks)) GTEST_SKIP() << "needs " << decks;
  TemporaryFolder folder;
  const Json found =
      run({"learn", decks / "standard-four-copies.gdl", decks / "standard-2025-january-february.csv.gz",
           "--test", decks / "standard-2025-march.csv.gz", "--output", folder.path("real.prior"), "--seed",
           "1", "--json"})
          .json();
  EXPECT_EQ(found["lists"], 2630);
  EXPECT_LT(found["log_losses"][2]["mixture"]["log_loss"], 3.3);
  EXPECT_LT(folder.read("real.prior").size() + folder.read("real.prior.svg").size(), 2'000'000U);
}

TEST(ListFile, IsRefusedIfItsCompressedDataStopsShort) {
  using namespace std::string_view_literals;
  constexpr std::string_view six_red =
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x33\x53\x28\x4a\x4d\xe1\x02\x00\x76\x4c\x4e\xcc\x06\x00\x00\x00"sv;
  TemporaryFolder folder;
  const auto learn = [&](std::string_view bytes) {
    return run({"learn", folder.write("bags.gdl", bags), folder.write("list.gz", bytes), "--output",
                folder.path("prior"), "--json"});
  };
  EXPECT_EQ(learn(six_red).json()["mean"], Json({0, 0, 6}));
  EXPECT_THAT(learn(six_red.substr(0, six_red.size() - 4)).err, HasSubstr("damaged or cut short"));
}

TEST(Centres, BlendAListWithItsNearestOfTheSameSize) {
  const std::vector<prior::WeightedList> lists = {{{4, 0, 0}}, {{2, 2, 0}}, {{0, 0, 4}}, {{5, 0, 0}}};
  const std::vector<prior::Centre> centres = prior::centres_of(lists, 0.5, {{0, 0, 0}, 1});
  ASSERT_EQ(centres[0].size(), 2U);
  EXPECT_EQ(centres[0][0].count, 3);
  EXPECT_EQ(centres[0][1].count, 1);
  ASSERT_EQ(centres[3].size(), 1U);
  EXPECT_EQ(centres[3][0].count, 5);
}

TEST(PriorFile, OfEveryFormatGivesTheSamePrior) {
  TemporaryFolder folder;
  const Player player(gdl::load_rules(gdl::Source("bags.gdl", std::string(bags))));
  const GameTraits& game = player.game->traits();
  const std::string dense =
      "setup\tbag\nitems\tblue\tgreen\tred\nmean\t3\t0\t3\ncovariance\t1\t0\t-1\ncovariance\t0\t0\t0\n"
      "covariance\t-1\t0\t1\nsample\t2\nblur\t4\t0.1\nlist\t1\t2\t0\t4\nlist\t1\t4\t0\t2\nend\n";
  for (const std::string version : {"1", "2"}) {
    const prior::Prior old =
        prior::read_prior(folder.write("old", fmt::format("ludex prior {}\n{}", version, dense)), game);
    prior::save_prior(old, game, folder.path("new"));
    const prior::Prior again = prior::read_prior(folder.path("new"), game);
    EXPECT_EQ(again.lists, old.lists);
    EXPECT_EQ(again.moments.covariance, old.moments.covariance);
  }
  for (const char* damage : {"list\t1\t1\t2\t4\t4\n", "list\t1\t3\t2\t1\t4\n", "list\t1\t1\n", "list\n"}) {
    std::string text = folder.read("new");
    text.insert(text.find("list"), damage);
    EXPECT_THAT(thrown<InputError>([&] { return prior::read_prior(folder.write("bad", text), game); }),
                HasSubstr("bad:10: the prior is damaged"));
  }
}

// Each side shows two of its tokens, and a pair of one colour scores. So a bag should be of one colour.
TEST(Pipeline, BreedsAnArchetypeForEachGoodKindOfList) {
  TemporaryFolder folder;
  const std::string game =
      folder.write("pairs.gdl", R"(role(west)  role(east)  rival(west) = east  rival(east) = west
    colour({red, green, blue})
    setup bag(role, colour) : 0..12
    require sum{bag(owner, C) : colour(C)} = 12
    pool(even, {red, green, blue}, 4)
    var shown : 0..4 = 0
    var drawn(role, colour) : 0..2 = 0
    side = west :- shown < 2
    side = east :- shown >= 2
    phase showing by random {
      legal(show(C)) weight bag(side, C)
      show(C) :: bag(side, C) -= 1 & drawn(side, C) += 1 & shown += 1
    }
    terminal :- shown = 4
    pairs(P) = count{C : drawn(P, C) = 2} :- role(P)
    goal(P, 50 + 50 * (pairs(P) - pairs(rival(P)))) :- role(P))");
  const Json found =
      run({"learn", game, "--pipeline", "--generate", "1000", "--archetypes", "3", "--keep", "60", "--policy",
           "uniform", "--output", folder.path("pairs.prior"), "--seed", "1", "--json"})
          .json();
  EXPECT_GT(found["mean_goal_of_the_kept"], found["mean_goal_of_all"].get<double>() + 10);
  std::set<std::ptrdiff_t> colours;
  for (const std::vector<double> counts : found["archetypes"]) {
    EXPECT_GT(std::ranges::max(counts), 10);
    colours.insert(std::ranges::max_element(counts) - counts.begin());
  }
  EXPECT_EQ(colours.size(), 3U);
}

}  // namespace
}  // namespace ludex::test
