#include "protocols/http/client.h"

#include <fmt/format.h>

#include <optional>

#include "base/process/suspension.h"
#include "protocols/http/event_loop.h"

namespace ludex::http {
namespace {

constexpr Seconds time_to_connect{5};
constexpr std::size_t most_reply_bytes = 1 << 20;

class Client {
 public:
  using Outcome = Exchange::Outcome;

  explicit Client(const Peer& peer) : peer_(peer), reader_(most_reply_bytes, peer.framing) {}

  Exchange run(const Request& request, Seconds allowed, const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { loop_.stop(); });
    allow(time_to_connect, Outcome::no_connection);
    loop_.connect(
        peer_.host, peer_.port,
        [&](std::unique_ptr<Stream> stream) {
          stream_ = std::move(stream);
          send(request, allowed);
        },
        [this](const std::string& cause) { finish(Outcome::no_connection, cause); });
    loop_.run();
    return result_.value_or(Exchange{});
  }

 private:
  // The time starts again if Ctrl-Z held this process up.
  void allow(Seconds time, Outcome otherwise) {
    started_ = Clock::now();
    timer_->set(later(started_, time), [this, time, otherwise] {
      if (suspensions_.any_new()) return allow(time, otherwise);
      finish(otherwise, otherwise == Outcome::late ? "" : "no answer");
    });
  }

  void send(const Request& request, Seconds allowed) {
    allow(allowed, Outcome::late);
    stream_->send(bytes_of(request));
    stream_->receive([this](std::string_view bytes) { read(bytes); },
                     [this] {
                       if (reader_.ending() == BodyEnd::if_no_more_comes) return take_reply();
                       finish(Outcome::broken, "the connection closed without a whole reply");
                     });
  }

  void read(std::string_view bytes) {
    try {
      if (reader_.feed(bytes) == BodyEnd::reached) take_reply();
    } catch (const Refusal& refusal) {
      finish(Outcome::broken, refusal.what());
    }
  }

  void take_reply() {
    const Reply reply = reader_.take();
    const auto status = static_cast<unsigned>(reply.status);
    if (status / 100 == 2) return finish(Outcome::answered, reply.body);
    finish(Outcome::refused, fmt::format("HTTP status {}: {}", status, reply.body));
  }

  void finish(Outcome outcome, const std::string& text) {
    if (!result_) result_ = {outcome, text, Clock::now() - started_};
    loop_.stop();
  }

  const Peer& peer_;
  EventLoop loop_;
  std::unique_ptr<Timer> timer_ = loop_.make_timer();
  std::unique_ptr<Stream> stream_;
  MessageReader<Reply> reader_;
  Clock::time_point started_;
  process::Suspensions suspensions_;
  std::optional<Exchange> result_;
};

}  // namespace

Exchange send_request(const Peer& peer, const Request& request, Seconds allowed,
                      const std::stop_token& stop) {
  return Client(peer).run(request, allowed, stop);
}

}  // namespace ludex::http
