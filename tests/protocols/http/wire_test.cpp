#include "protocols/http/wire.h"

#include <gmock/gmock.h>

#include "protocols/ggp/transport.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using http::BodyEnd;
using http::MessageReader;
using testing::HasSubstr;

// The body, which must be whole at the last byte and no sooner.
std::string read_bytewise(std::string_view bytes, const http::Framing& framing = ggp::term_framing()) {
  MessageReader<http::Request> reader(1000, framing);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if ((reader.feed(bytes.substr(at, 1)) == BodyEnd::reached) != (at + 1 == bytes.size()))
      return "wrong at " + std::to_string(at);
  }
  return reader.take().body;
}

TEST(HttpReader, FindsTheEndOfABody) {
  for (const http::Framing& framing : {http::Framing(), ggp::term_framing()}) {
    EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\nReceiver: \r\ncontent-LENGTH: 4\r\n\r\nnoop", framing),
              "noop");
    EXPECT_EQ(read_bytewise("\nPOST / HTTP/1.0\nContent-Length: 6\n\n(info)", framing), "(info)");
    EXPECT_EQ(read_bytewise(
                  "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n(i\r\n4\r\nnfo)\r\n0\r\n\r\n",
                  framing),
              "(info)");
    EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\nContent-Length: 0\r\n\r\n", framing), "");
    EXPECT_EQ(read_bytewise("GET / HTTP/1.0\r\n\r\n", framing), "");
  }
}

TEST(HttpReader, EndsATermAtItsParenthesisIfTheLengthIsMissingOrCountsCharacters) {
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\n\r\n(a ; )\n (b))"), "(a ; )\n (b))");
  EXPECT_EQ(read_bytewise("POST / HTTP/1.0\r\nContent-Length: 4\r\n\r\n(\xC3\xA9\xC3\xA9)"),
            "(\xC3\xA9\xC3\xA9)");
}

TEST(HttpReader, EndsAReplyWithTheStreamOnlyIfNothingIsOwed) {
  const auto ending = [](std::string_view bytes, const http::Framing& framing = ggp::term_framing()) {
    return MessageReader<http::Reply>(1000, framing).feed(bytes);
  };
  EXPECT_EQ(ending("HTTP/1.0 200 OK\r\n\r\nnoop"), BodyEnd::if_no_more_comes);
  EXPECT_EQ(ending("HTTP/1.0 200 OK\r\n\r\n(mark 1", {}), BodyEnd::if_no_more_comes);
  EXPECT_EQ(ending("HTTP/1.0 200 OK\r\n\r\n(mark 1"), BodyEnd::not_yet);
  EXPECT_EQ(ending("HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\nno"), BodyEnd::not_yet);
  EXPECT_EQ(ending("HTTP/1.0 200 OK\r\n"), BodyEnd::not_yet);
}

TEST(HttpReader, RefusesWhatIsTooLargeOrNotHttp) {
  const auto error = [](const std::string& bytes) {
    return thrown<http::Refusal>(
        [&] { return MessageReader<http::Request>(1 << 20, ggp::term_framing()).feed(bytes); });
  };
  EXPECT_THAT(error("POST / HTTP/1.0\r\nContent-Length: 2000000\r\n\r\n"), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\n\r\n" + std::string(2'000'000, '(')), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\n" + repeat("X-Filler-#: #\r\n", 5000)),
              HasSubstr("header is too long"));
  EXPECT_THAT(error("POST / HTTP/1.0\r\nContent-Length: -1\r\n\r\n"), HasSubstr("not HTTP"));
  EXPECT_THAT(error("(info)\r\n\r\n"), HasSubstr("not HTTP"));
}

TEST(HttpWire, CarriesARequestAndAReplyWhole) {
  MessageReader<http::Request> requests(1000);
  ASSERT_EQ(requests.feed(bytes_of(http::Request{"POST", "/a", {{"X-Y", "z"}}, "text", "?b"})),
            BodyEnd::reached);
  const http::Request request = requests.take();
  EXPECT_EQ(std::tie(request.method, request.path, request.query, request.body),
            std::tuple("POST", "/a", "?b", "text"));
  EXPECT_EQ(request.header("x-y"), "z");
  EXPECT_EQ(bytes_of(http::Reply{http::Status::not_found, "text/plain", "no"}),
            "HTTP/1.0 404 Not Found\r\nContent-Type: text/plain\r\nConnection: close\r\n"
            "Content-Length: 2\r\n\r\nno");
}

TEST(GgpTransport, DecodesTheMessageInAPath) {
  const auto message = [](const std::string& path, const std::string& query = "") {
    return ggp::message_in({"GET", path, {}, "", query});
  };
  EXPECT_EQ(message("/%28+play%20m+a/b%29"), "( play m a/b)");
  EXPECT_EQ(message("/100%+%zz%2"), "100% %zz%2");
  EXPECT_EQ(message("/(p+", "?x)"), "(p ?x)");
  EXPECT_EQ(message("/"), "");
}

}  // namespace
}  // namespace ludex::test
