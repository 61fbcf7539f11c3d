#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "match/automatic_steps.h"
#include "tests/support/files.h"
#include "tests/ui/scene/scenes.h"
#include "ui/view/match_log.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// For that role, or with none for someone who sees all. What is no sentence is in brackets.
std::vector<std::string> log_for(Viewed& match, std::optional<Role> role) {
  std::vector<std::string> lines;
  for (const view::LogEntry& entry :
       view::MatchLog(role).entries(match.history, match.painter, 0, match.history.moves.size(), false))
    lines.push_back(entry.is_sentence ? entry.words : "[" + entry.words + "]");
  return lines;
}

std::string result_for(Viewed& match, std::optional<Role> role) {
  const std::vector<int>& goals = match.history.position().goals;
  return role ? match.painter.result(match.observations(*role), goals)
              : match.painter.result({match.history.last()}, goals);
}

constexpr std::string_view shop_game = R"(
  role(ann)
  var coins : 0..9 = 3
  var basket({nut, fig}) : 0..9 = 0
  phase shop by ann {
    name = "Shopping"  description = "Spend your {coins}."
    legal(buy({nut, fig}, 1..coins))  legal(wait)
    buy(K, N) :: coins -= N & basket(K) += N
  }
  terminal :- coins = 0
  goal(ann, 100)
  name = "Shop"
  description = "One" "line,\n" "\{two\} \"{letter(2)}\" 100% {ann}"
  name(ann) = "Ann"  name(nut) = "Big {nut}"  description(nut) = "{nut} is hard"
  name(buy(K, N)) = "spend it all on {K}" :- N = coins
  name(buy(fig, N)) = "buy {counted(N, fig)}"
  description(wait) = "Does nothing"
  prompt = "last coin, {mover}!" :- coins = 1
  prompt = "Buy."
  log(buy(fig, N)) = "{mover} buys {counted(N, fig)} with {coins}."
  log(wait) = ""
  log = "Nuts." :- next(basket(nut, N)) & N > basket(nut)
  log = "Broke." :- next(coins(0))
  result = "{P} has {basket(fig)}." :- goal(P, 100)
)";

TEST(GameText, NamesPromptsAndDescriptionsFollowTheState) {
  Viewed match{std::string(shop_game)};
  EXPECT_EQ(match.painter.caption(), (scene::Caption{"Shop", "One line,\n{two} \"b\" 100% Ann"}));
  const scene::Scene first = match.open(0);
  std::vector<std::string> labels;
  for (const scene::SceneMove& move : first.moves) labels.push_back(move.label);
  EXPECT_THAT(labels, ElementsAre("buy 1 fig", "buy 2 figs", "spend it all on fig", "buy Big nut 1",
                                  "buy Big nut 2", "spend it all on Big nut", "wait"));
  EXPECT_EQ(first.moves.back().description, "Does nothing");
  EXPECT_EQ(first.prompt, "Buy.");
  EXPECT_FALSE(first.advised);
  EXPECT_EQ(match.open().prompt, "");
  EXPECT_EQ(match.painter.move_called("buy big nut 7"), match.player.parse("(buy nut 7)").front());

  const scene::Scene later = match.play({"(buy fig 2)"}).open(0);
  EXPECT_EQ(later.prompt, "Last coin, Ann!");
  EXPECT_EQ(later.phase, (scene::Caption{"Shopping", "Spend your 1."}));
  EXPECT_EQ(later.moves.front().label, "spend it all on fig");
}

TEST(GameText, ACardBearsItsNameAndDescription) {
  Viewed match(std::string(shop_game) + "advice { display(zone(shelf))  display(piece(shelf, nut)) }");
  const scene::Piece card = match.open().zones.at(0).pieces.at(0);
  EXPECT_EQ(card.label, "Big nut");
  EXPECT_EQ(card.text, "Big nut is hard");
}

TEST(GameText, TheLogTellsEachStepFromTheStateBeforeIt) {
  Viewed match{std::string(shop_game)};
  match.play({"(buy fig 1)", "wait", "(buy nut 2)"});
  EXPECT_THAT(log_for(match, {}),
              ElementsAre("Ann buys 1 fig with 3.", "[spend it all on Big nut]", "Nuts.", "Broke."));
  EXPECT_EQ(result_for(match, {}), "Ann has 1.");
}

TEST(GameText, TheLogForgetsALineThatWasTakenBack) {
  Viewed match{std::string(shop_game)};
  view::MatchLog log({});
  const auto first_line = [&] { return log.entries(match.history, match.painter, 0, 1, false).at(0).words; };
  match.play({"(buy fig 1)"});
  EXPECT_THAT(first_line(), HasSubstr("1 fig"));
  match.history.cut_after(0);
  match.play({"(buy fig 2)"});
  EXPECT_THAT(first_line(), HasSubstr("2 figs"));
}

TEST(GameText, ANameThatGrowsWithoutEndIsCutShort) {
  Viewed match(std::string(shop_game) +
               R"(name(fig) = "{more(1)}"  name(more(N)) = "{more(up(N))}{more(down(N))}")");
  EXPECT_THAT(match.painter.words(match.player.parse("fig").front()), HasSubstr("more up up"));
}

// Every kind of text tries to give the coin away.
constexpr std::string_view blabbing_game = R"(
  role(north)  role(south)
  var coin : {heads, tails}
  var over
  phase tossing by random { legal(toss({heads, tails}))  toss(Side) :: coin := Side & goto(talking) }
  phase talking by south { legal(say({yes, no}))  say(_) :: over }
  hide toss(_)
  show toss(_) to north
  terminal :- over
  goal(P, 50) :- role(P)
  name(say(Word)) = "{Word} to {coin}"
  description(say(_)) = "It is {coin}"
  name(phase(talking)) = "Of {coin}"
  prompt = "Heads!" :- coin = heads
  prompt = "Not heads!" :- ~coin(heads)
  prompt = "Speak."
  log(toss(Side)) = "It falls {Side}."
  log(toss(_)) = "A coin is tossed."
  log = "Now {Side}." :- next(coin(Side))
  log = "There are {count{coin(heads)}} heads." :- coin
  result = "It was {coin}."
  result = "{P} draws." :- goal(P, 50) & P = north
)";

TEST(GameText, ASeatIsToldOnlyWhatItKnows) {
  for (const std::string side : {"heads", "tails"}) {
    Viewed match{std::string(blabbing_game)};
    match.play({"- - (toss " + side + ")"});
    const scene::Scene seen = match.seen_by(1);
    EXPECT_EQ(seen.prompt, "Speak.");
    EXPECT_EQ(seen.phase.name, "");
    EXPECT_EQ(seen.moves.front().label, "say no");
    EXPECT_EQ(seen.moves.front().description, "");
    EXPECT_EQ(match.open(1).moves.front().label, "no to " + side);

    match.play({"- (say no) -"});
    EXPECT_THAT(log_for(match, 1), ElementsAre("A coin is tossed.", "[say no]"));
    EXPECT_EQ(result_for(match, 1), "North draws.");
    EXPECT_EQ(log_for(match, 0), log_for(match, {}));
    EXPECT_EQ(log_for(match, 0).front(), "It falls " + side + ".");
    EXPECT_EQ(result_for(match, 0), "It was " + side + ".");
  }
}

TEST(GameText, MatchesThatASeatCannotTellApartAreToldAlike) {
  for (const char* file : {"kuhn_poker.gdl", "liars_dice.gdl"}) {
    Viewed match(bundled_text(file));
    Random random(1);
    std::map<std::string, std::set<std::vector<std::string>>> told;  // by what the first role saw
    std::set<std::vector<JointMove>> matches;
    for (int game = 0; game < 60; ++game) {
      match.history.cut_after(0);
      while (!match.history.position().terminal) match.play_at_random(random);
      for (std::size_t steps = match.history.moves.size(); steps > 0; match.history.cut_after(--steps)) {
        std::string seen;
        for (const Observation& step : match.observations(0).steps)
          seen += match.player.text({step.own_move}) + match.player.text(step.percepts) + ";";
        std::vector<std::string> words = log_for(match, 0);
        words.push_back(match.history.position().terminal ? result_for(match, 0) : match.seen_by(0).prompt);
        told[seen].insert(words);
        matches.insert(match.history.moves);
      }
    }
    EXPECT_GT(matches.size(), told.size());
    for (const auto& [seen, different] : told) EXPECT_EQ(different.size(), 1) << seen;
  }
}

// Whether an automatic step follows go depends on the secret.
constexpr std::string_view peeking_game = R"(
  role(ann)
  var secret : 0..1
  var n : 0..3 = 0
  var spare
  var hand : bag(2) of {nut, fig} = [nut]
  phase setting by random { legal(set(0..1))  set(N) :: secret := N & goto(playing) }
  phase playing by ann {
    legal({go, peek, rest})
    go :: secret = 1 ==> spare then ~spare
    peek :: n += 1 then sees(ann, hint(secret))
  }
  hide set(_)
  show n to all
  terminal :- n = 3
  goal(ann, 50)
  log(set(_)) = ""  log(go) = "Gone."  log(peek) = "Peeked."
  log = "Round {n}." :- phase = playing
)";

TEST(GameText, TheLogDoesNotCountAutomaticSteps) {
  for (const std::string secret : {"0", "1"}) {
    Viewed match{std::string(peeking_game)};
    match.play({"- (set " + secret + ")", "go -"});
    settle(match.history, *match.player.game->make_machine());
    EXPECT_EQ(match.history.moves.size(), secret == "1" ? 3 : 2);
    EXPECT_THAT(log_for(match, 0), ElementsAre("Gone.", "Round 0."));
    EXPECT_EQ(log_for(match, {}), log_for(match, 0));
  }
}

TEST(GameText, NoSentenceThatHoldsWhenNothingHappensIsToldInAnAutomaticStep) {
  for (const std::string condition : {"next(n(N))", "next(n(N)) & N >= n", "later(N)", "sees(ann, n(N))",
                                      "N = n & ~does(ann, rest)", "N = n & ~next(n(3))"}) {
    SCOPED_TRACE(condition);
    const std::string rules = std::string(peeking_game) + "later(N) :- next(n(N))\n" +
                              "log = \"Still {N}.\" :- phase = playing & " + condition;
    for (const std::string secret : {"0", "1"}) {
      Viewed match{rules};
      match.play({"- (set " + secret + ")", "go -"});
      settle(match.history, *match.player.game->make_machine());
      EXPECT_THAT(log_for(match, 0), ElementsAre("Gone.", "Round 0.", "Still 0."));
      EXPECT_EQ(log_for(match, {}), log_for(match, 0));
    }
  }
}

TEST(GameText, WhatAnAutomaticStepChangesIsTold) {
  Viewed match{std::string(peeking_game) + R"(rest :: spare then n += 2
    log = "Up to {N}." :- next(n(N)) & N > n)"};
  match.play({"- (set 0)", "rest -"});
  settle(match.history, *match.player.game->make_machine());
  EXPECT_THAT(log_for(match, 0), ElementsAre("[rest]", "Round 0.", "Up to 2."));
}

TEST(GameText, TheLogKeepsWhatAnEffectTellsAndNotWhatIsStillShown) {
  Viewed match{std::string(peeking_game)};
  match.play({"- (set 1)", "rest -", "peek -"});
  settle(match.history, *match.player.game->make_machine());
  EXPECT_THAT(log_for(match, 0), ElementsAre("[rest]", "Round 0.", "Peeked.", "Round 0.", "[hint 1]"));
}

TEST(GameText, TheViewLeavesOutEmptyCountsAndUndrawnPlaces) {
  Viewed match(R"(role(ann)  var over  legal(stop)  stop :: over  terminal :- over  goal(ann, 0)
    var hand : bag(2) of {nut, fig} = [nut]
    var row : list(1) of 0..1 = [0]
    var deck : list(2) of {nut, fig} = shuffled({nut, fig}))");
  std::map<std::string, std::size_t> rows;
  for (const scene::FactTable& table : match.open().facts) rows[table.name] = table.rows.size();
  EXPECT_EQ(rows["hand"], 1);
  EXPECT_EQ(rows["row"], 1);
  EXPECT_EQ(rows["deck size"], 1);
  EXPECT_EQ(rows["deck undrawn"], 0);
}

TEST(GameText, EveryBundledGameCanBeFollowedFromItsWords) {
  constexpr std::size_t most_steps = 250;
  for (const auto& entry : std::filesystem::directory_iterator(rulesets_folder())) {
    if (entry.path().extension() != ".gdl") continue;
    SCOPED_TRACE(entry.path());
    Viewed match(bundled_text(entry.path().filename()));
    EXPECT_NE(match.painter.caption().name, "");
    EXPECT_NE(match.painter.caption().description, "");
    Random random(2);
    const Game& game = *match.player.game;
    const std::optional<Role> seat = game.traits().hidden_information ? std::optional<Role>(0) : std::nullopt;
    for (std::size_t step = 0; !match.history.position().terminal && step < most_steps; ++step) {
      if (step % 5 == 0 && match.history.position().choices[0].moves.size() > 1) {
        EXPECT_NE((seat ? match.seen_by(0) : match.open(0)).prompt, "") << step;
      }
      match.play_at_random(random);
    }
    EXPECT_THAT(log_for(match, seat), testing::Each(testing::Not(testing::StartsWith("["))));
    if (match.history.position().terminal) {
      EXPECT_NE(result_for(match, seat), "");
    }
  }
}

}  // namespace
}  // namespace ludex::test
