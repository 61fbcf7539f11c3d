#include "protocols/ggp/message.h"

#include <gmock/gmock.h>

#include "protocols/ggp/http.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using ggp::HttpReader;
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

// The body, which must be whole at the last byte and no sooner.
std::string read_bytewise(std::string_view bytes) {
  HttpReader reader(1000);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (reader.feed(bytes.substr(at, 1)) != (at + 1 == bytes.size())) return "wrong at " + std::to_string(at);
  }
  return reader.body();
}

TEST(GgpHttp, FindsTheEndOfABody) {
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\nReceiver: \r\ncontent-LENGTH: 4\r\n\r\nnoop"), "noop");
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\nContent-Length: 6\n\n(info)"), "(info)");
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\n\r\n(a ; )\n (b))"), "(a ; )\n (b))");
  EXPECT_EQ(
      read_bytewise("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n(i\r\n4\r\nnfo)\r\n0\r\n\r\n"),
      "(info)");
  EXPECT_EQ(read_bytewise("nonsense\r\nContent-Length: 0\r\n\r\n"), "");
}

TEST(GgpHttp, ReadsOnWhenTheLengthCountsCharacters) {
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\nContent-Length: 4\r\n\r\n(\xC3\xA9\xC3\xA9)"),
            "(\xC3\xA9\xC3\xA9)");
}

TEST(GgpHttp, EndsWithTheStreamOnlyIfNothingIsOwed) {
  const auto may_end = [](std::string_view bytes) {
    HttpReader reader(1000);
    return !reader.feed(bytes) && reader.may_end_here();
  };
  EXPECT_TRUE(may_end("HTTP/1.0 200 OK\r\n\r\nnoop"));
  EXPECT_FALSE(may_end("HTTP/1.0 200 OK\r\n\r\n(mark 1"));
  EXPECT_FALSE(may_end("HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\nno"));
  EXPECT_FALSE(may_end("HTTP/1.0 200 OK\r\n"));
}

TEST(GgpHttp, RefusesWhatIsTooLargeOrNotHttp) {
  const auto error = [](const std::string& bytes) {
    return thrown<ggp::HttpError>([&] { return HttpReader(1 << 20).feed(bytes); });
  };
  EXPECT_THAT(error("POST / HTTP/1.0\r\nContent-Length: 2000000\r\n\r\n"), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\n\r\n" + std::string(2'000'000, '(')), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\n" + repeat("X-Filler-#: #\r\n", 5000)),
              HasSubstr("header is too long"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\nContent-Length: -1\r\n\r\n"), HasSubstr("not HTTP"));
}

TEST(GgpHttp, DecodesTheMessageInAPath) {
  EXPECT_EQ(ggp::message_in_path("GET /%28+play%20m+a/b%29 HTTP/1.0"), "( play m a/b)");
  EXPECT_EQ(ggp::message_in_path("GET /100%+%zz%2 HTTP/1.1"), "100% %zz%2");
  EXPECT_EQ(ggp::message_in_path("GET / HTTP/1.1"), "");
}

}  // namespace
}  // namespace ludex::test
