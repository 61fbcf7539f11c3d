#pragma once

#include <string_view>

namespace ludex::test {

// Kuhn poker for three, with four cards. After a bet, each of the others calls or folds.
inline constexpr std::string_view kuhn_for_three = R"(role(1..3)  rank(1..4)
after(1) = 2  after(2) = 3  after(3) = 1
var turn : role = 1
var card(role) : rank
var stake(role) : 1..2 = 1
var bettor : role
var over
phase dealing by random {
  legal(deal(turn, Card)) :- rank(Card) & ~card(_, Card)
  deal(P, Card) :: card(P) := Card & turn := after(P)
  deal(3, _) :: goto(betting)
}
hide deal(P, _) as deal(P)
show deal(P, _) to P
phase betting by turn {
  legal({check, bet}) :- ~bettor
  legal({call, fold}) :- bettor
  check :: turn := after(turn)
  check :: turn = 3 ==> over
  bet :: stake(turn) := 2 & bettor := turn & turn := after(turn)
  call :: stake(turn) := 2 & go_on
  fold :: go_on
}
go_on :: turn := after(turn)
go_on :: after(turn) = bettor ==> over
stays(P) :- role(P) & (~bettor | stake(P) = 2)
beaten(P) :- stays(Q) & card(Q) > card(P)
won(P) :- stays(P) & ~beaten(P)
score(P) = sum{stake(Q) : role(Q)} - stake(P) :- won(P)
score(P) = -stake(P) :- role(P) & ~won(P)
terminal :- over
goal(P, 50 + 10 * score(P)) :- role(P))";

// Both choose at once, from 1 and 2. The goals are given as goal(row, G) :- pick(row) = 1 & ...
inline constexpr std::string_view two_by_two = R"(role({row, column})
var pick(role) : 1..2
phase choosing by all { legal(take({1, 2}))  take(N) :: pick(mover) := N }
terminal :- pick(row)
both(R, C) :- pick(row) = R & pick(column) = C
)";

}  // namespace ludex::test
