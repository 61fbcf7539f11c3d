#include "protocols/ggp/remote/client.h"

#include <optional>

#include "protocols/ggp/http.h"
#include "protocols/http/event_loop.h"

namespace ludex::ggp {
namespace {

constexpr Seconds time_to_connect{5};
constexpr std::size_t most_reply_bytes = 1 << 20;

class Exchange {
 public:
  using Outcome = Reply::Outcome;

  Reply run(const Address& player, const std::string& message, Seconds allowed, const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { loop_.stop(); });
    timer_->set(http::later(started_, time_to_connect),
                [this] { finish(Outcome::no_connection, "no answer"); });
    loop_.connect(
        player.host, player.port,
        [&](std::unique_ptr<http::Stream> stream) {
          stream_ = std::move(stream);
          send(format_request(player.host, message), allowed);
        },
        [this](const std::string& cause) { finish(Outcome::no_connection, cause); });
    loop_.run();
    return reply_.value_or(Reply{});
  }

 private:
  void send(std::string request, Seconds allowed) {
    started_ = Clock::now();
    timer_->set(http::later(started_, allowed), [this] { finish(Outcome::late, ""); });
    stream_->send(std::move(request));
    stream_->receive([this](std::string_view bytes) { read(bytes); },
                     [this] {
                       if (reader_.may_end_here()) return finish(Outcome::answered, reader_.body());
                       finish(Outcome::broken, "the connection closed without a whole reply");
                     });
  }

  void read(std::string_view bytes) {
    try {
      if (reader_.feed(bytes)) finish(Outcome::answered, reader_.body());
    } catch (const HttpError& error) {
      finish(Outcome::broken, error.what());
    }
  }

  void finish(Outcome outcome, const std::string& text) {
    if (!reply_) reply_ = {outcome, text, Clock::now() - started_};
    loop_.stop();
  }

  http::EventLoop loop_;
  std::unique_ptr<http::Timer> timer_ = loop_.make_timer();
  std::unique_ptr<http::Stream> stream_;
  HttpReader reader_{most_reply_bytes};
  Clock::time_point started_ = Clock::now();
  std::optional<Reply> reply_;
};

}  // namespace

Reply send_message(const Address& player, const std::string& message, Seconds allowed,
                   const std::stop_token& stop) {
  return Exchange().run(player, message, allowed, stop);
}

}  // namespace ludex::ggp
