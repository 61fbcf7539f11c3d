#include <gmock/gmock.h>

#include <condition_variable>
#include <semaphore>
#include <thread>

#include "tests/support/ggp_server.h"
#include "ui/web/server.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

// The path /wait is answered only when its token fires, /large with many bytes, and any other with the path
// and the host.
class PageServer : public testing::Test {
 protected:
  web::Reply answer(const web::Request& request, const std::stop_token& gone) {
    if (request.path == "/large") return {web::Status::ok, "text/plain", large};
    if (request.path == "/wait") {
      begun.release();
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait(lock, gone, [] { return false; });
      cancelled.release();
    }
    return {web::Status::ok, "text/plain", request.path + " at " + request.header("host")};
  }

  [[nodiscard]] std::string reply_to(std::string_view bytes) const {
    const Connection connection(server.port());
    connection.send(bytes);
    connection.finish_sending();
    return connection.read_all();
  }

  static constexpr Seconds patience{60};
  const std::string large = std::string(8 << 20, 'x');
  std::counting_semaphore<> begun{0};
  std::counting_semaphore<> cancelled{0};
  web::PageServer server{0};
  std::jthread serving{[this](const std::stop_token& stop) {
    server.run([this](const auto& request, const auto& gone) { return answer(request, gone); }, stop);
  }};
};

TEST_F(PageServer, SpeaksHttpAndForbidsForeignContent) {
  EXPECT_THAT(reply_to("GET /a?x=1 HTTP/1.1\r\nHOST: localhost\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.0 200 OK\r\n"), HasSubstr("default-src 'none'"),
                    EndsWith("\r\n\r\n/a at localhost")));
  EXPECT_EQ(body_of(reply_to("GET /large HTTP/1.1\r\n\r\n")).size(), large.size());
}

TEST_F(PageServer, ShowsTheHandlerEveryValueOfARepeatedHeader) {
  EXPECT_THAT(reply_to("GET / HTTP/1.1\r\nHost: localhost\r\nHost: other.invalid\r\n\r\n"),
              EndsWith("at localhost, other.invalid"));
}

TEST_F(PageServer, RefusesWhatIsNotAFitRequest) {
  EXPECT_THAT(reply_to("(info)\r\n\r\n"), StartsWith("HTTP/1.0 400"));
  EXPECT_THAT(reply_to("POST /api/check HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"),
              StartsWith("HTTP/1.0 413"));
}

TEST_F(PageServer, CancelsOnlyTheRequestWhoseClientHasGone) {
  const Connection patient(server.port());
  patient.send("GET /wait HTTP/1.1\r\n\r\n");
  ASSERT_TRUE(begun.try_acquire_for(patience));
  {
    const Connection impatient(server.port());
    impatient.send("GET /wait HTTP/1.1\r\n\r\n");
    ASSERT_TRUE(begun.try_acquire_for(patience));
  }
  EXPECT_TRUE(cancelled.try_acquire_for(patience));
  EXPECT_THAT(reply_to("GET / HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.0 200"));
  EXPECT_FALSE(cancelled.try_acquire());
  serving = {};
  EXPECT_TRUE(cancelled.try_acquire());
}

}  // namespace
}  // namespace ludex::test
