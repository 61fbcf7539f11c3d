#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/ggp_server.h"

// The names in these headers are never looked up.
namespace ludex::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string sent_with(const GgpServer& server, std::string_view line, std::string_view headers,
                      std::string_view body = "") {
  return server.exchange(
      fmt::format("{} HTTP/1.1\r\n{}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\r\n{}", line,
                  headers, body.size(), body));
}

TEST(GgpOrigins, NoWebPageCanStartAMatchByDefault) {
  const GgpServer server;
  const std::string start = fmt::format("(start m Left ({}) 60 60)", ladder);
  const auto is_refused =
      AllOf(StartsWith("HTTP/1.0 403"), HasSubstr("--allow-origin"), Not(HasSubstr("Access-Control")));
  for (const char* origin : {"Origin: http://other.invalid", "ORIGIN: null", "Origin: http://127.0.0.1:1"}) {
    EXPECT_THAT(sent_with(server, "POST /", origin, start), is_refused) << origin;
    EXPECT_THAT(sent_with(server, "OPTIONS /", origin), is_refused) << origin;
  }
  // As for an image, which has no Origin.
  for (const char* sign :
       {"Referer: http://other.invalid/page", "Sec-Fetch-Site: cross-site", "User-Agent: Mozilla/5.0"})
    EXPECT_THAT(sent_with(server, "GET /(abort+m)", sign), is_refused) << sign;
  EXPECT_EQ(server.ask("(ping)"), "ready");
  EXPECT_TRUE(server.logs("the origin http://other.invalid"));
}

TEST(GgpOrigins, ProgramsAndTheAddressBarNeedNoLeave) {
  const GgpServer server;
  EXPECT_THAT(sent_with(server, "POST /", "User-Agent: Mozilla/5.0", "(ping)"), EndsWith("ready"));
  EXPECT_THAT(sent_with(server, "GET /(ping)", "User-Agent: Mozilla/5.0\r\nSec-Fetch-Site: none"),
              EndsWith("ready"));
}

TEST(GgpOrigins, AnAllowedSiteCanSendMessagesAndReadTheReplies) {
  const GgpServer server(
      {"--allow-origin", "HTTP://Manager.invalid:80/page.php?id=1", "--allow-origin", "null"});
  const std::string origin = "Origin: http://manager.invalid";
  const auto may_be_read = HasSubstr("Access-Control-Allow-Origin: http://manager.invalid\r\n");
  EXPECT_THAT(sent_with(server, "OPTIONS /", origin), AllOf(StartsWith("HTTP/1.0 200"), may_be_read));
  EXPECT_THAT(sent_with(server, "POST /", origin, "(ping)"), AllOf(may_be_read, EndsWith("ready")));
  EXPECT_THAT(sent_with(server, "POST /", origin, "(dance)"), AllOf(StartsWith("HTTP/1.0 400"), may_be_read));
  EXPECT_THAT(sent_with(server, "POST /", "Origin: null", "(ping)"), EndsWith("ready"));
  for (const char* other : {"Origin: https://manager.invalid", "Origin: http://manager.invalid.invalid"})
    EXPECT_THAT(sent_with(server, "POST /", other, "(ping)"), StartsWith("HTTP/1.0 403")) << other;
}

TEST(GgpOrigins, AreNamedByAddresses) {
  const Outcome outcome = run({"serve", "--port", "0", "--allow-origin", "manager.invalid"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("such as http://example.org"));
}

}  // namespace
}  // namespace ludex::test
