#include "protocols/ggp/message.h"

#include <gmock/gmock.h>

#include "tests/support/games.h"

namespace ludex::test {
namespace {

using ggp::Message;
using ggp::read_message;
using testing::HasSubstr;

TEST(GgpMessage, KeepsTheSpellingOfAStart) {
  const Message message =
      read_message("( Start Demo.1 Ann (( role Ann ) ; who (\r\n\t(init X)\n) 20 1.5 extra )\r\n");
  EXPECT_EQ(message.kind, Message::Kind::start);
  EXPECT_EQ(message.match, "Demo.1");
  EXPECT_EQ(message.start.role, "Ann");
  EXPECT_EQ(message.start.rules, "( role Ann ) (init X) ");
  EXPECT_EQ(message.start.start_clock, Seconds(20));
  EXPECT_EQ(message.start.play_clock, Seconds(1.5));
}

TEST(GgpMessage, ReadsEachFormOfPlayAndStop) {
  EXPECT_EQ(read_message("(PLAY m NIL)").news, ggp::News{"NIL"});
  EXPECT_EQ(read_message("(play m((a 1)b))").news, ggp::News{"((a 1)b)"});
  EXPECT_EQ(read_message("(STOP m 12 (GO 1) (P ))").news, (ggp::News{"(P )", 12, "(GO 1)"}));
  EXPECT_EQ(read_message("(stop m)").kind, Message::Kind::stop);
}

TEST(GgpMessage, TakesNothingOrABareWordAsInfo) {
  for (const char* text : {"", " \r\n", "info", "\xEF\xBB\xBF(INFO)"})
    EXPECT_EQ(read_message(text).kind, Message::Kind::info) << text;
}

TEST(GgpMessage, SaysWhatWasExpected) {
  const auto error = [](const std::string& text) {
    return thrown<InputError>([&] { return read_message(text); });
  };
  EXPECT_THAT(error("(dance m)"), HasSubstr("STOP or ABORT, not dance"));
  EXPECT_THAT(error("(start m r ((role r)) 10)"), HasSubstr("(START id role (rules) startclock playclock)"));
  EXPECT_THAT(error("(start m r ((role r)) 10 soon)"), HasSubstr("seconds, not soon"));
  EXPECT_THAT(error("(start m r ((role r)) nan -1)"), HasSubstr("a clock is a number"));
  EXPECT_THAT(error("(play m x nil nil)"), HasSubstr("(PLAY id turn move percepts)"));
  EXPECT_THAT(error("(abort (m))"), HasSubstr("(ABORT id)"));
  EXPECT_THAT(error("()"), HasSubstr("not ()"));
  EXPECT_THAT(error(")"), HasSubstr("closes nothing"));
  EXPECT_THAT(error(std::string(1'000'000, '(')), HasSubstr("never closed"));
}

TEST(GgpMessage, QuotesOnlyHarmlessText) {
  EXPECT_EQ(ggp::excerpt("a\x1B[2J\nb"), "a [2J b");
  EXPECT_EQ(ggp::excerpt("ab\xC3\xA9", 3), "ab...");
}

}  // namespace
}  // namespace ludex::test
