#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "protocols/ggp/http.h"
#include "protocols/ggp/player/log.h"
#include "protocols/ggp/player/settings.h"
#include "protocols/http/event_loop.h"

namespace ludex::ggp {

struct Request {
  // When the connection was made, which is when some managers start the clock.
  Clock::time_point arrival;
  // Call it once, now or later. It closes the connection, without which some managers would go on waiting.
  std::function<void(Status, const std::string&)> respond;
};

// The HTTP side of a player. It reads many requests at once, in bounded memory, and refuses those that are
// malformed, too large or too slow.
class Listener {
 public:
  // It may throw InputError, to refuse the message.
  using Handler = std::function<void(std::string_view message, const Request&)>;

  // Throws InputError if the port cannot be had.
  Listener(http::EventLoop& loop, const PlayerSettings& settings, Log log, Handler handler);

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  using Id = std::uint64_t;
  struct Connection {
    std::unique_ptr<http::Stream> stream;
    std::unique_ptr<http::Timer> timer;
    std::unique_ptr<HttpReader> reader;  // null once the request has been read
    Clock::time_point arrival = Clock::now();
    bool answered = false;
  };

  void accept(std::unique_ptr<http::Stream> stream);
  void read(Id id, std::string_view bytes);
  void await_more(Id id);
  void on_end(Id id);
  void on_silence(Id id);
  void handle(Id id);
  void refuse(Id id, Status status, const std::string& cause);
  void respond(Id id, Status status, const std::string& body);
  void make_room();

  http::EventLoop& loop_;
  Seconds patience_;
  Log log_;
  Handler handler_;
  std::map<Id, Connection> connections_;  // the oldest first
  Id last_id_ = 0;
  std::uint16_t port_;
};

}  // namespace ludex::ggp
