#pragma once

#include <functional>
#include <string>

#include "protocols/ggp/player/log.h"
#include "protocols/ggp/player/settings.h"
#include "protocols/http/server.h"

namespace ludex::ggp {

// A manager that waits for the answer to one message.
struct Asker {
  // When the connection was made, which is when some managers start the clock.
  Clock::time_point arrival;
  // Call it once, now or later. It closes the connection, without which some managers would go on waiting.
  std::function<void(http::Status, const std::string&)> respond;
  Dialect dialect = Dialect::kif;
};

// The HTTP side of a player. It passes on the messages that it is sent, and logs those that it refuses.
class Listener {
 public:
  // It may throw InputError, to refuse the message.
  using Handler = std::function<void(std::string_view message, const Asker&)>;

  // Throws InputError if the port cannot be had.
  Listener(http::EventLoop& loop, const PlayerSettings& settings, Log log, Handler handler);

  [[nodiscard]] std::uint16_t port() const { return server_.port(); }

 private:
  void handle(http::Request request, const http::Caller& caller) const;
  [[nodiscard]] http::Reply refuse(http::Status status, const std::string& cause,
                                   http::Headers headers = {}) const;

  AllowedOrigins origins_;
  std::string_view relay_window_;
  Log log_;
  Handler handler_;
  http::Server server_;
};

}  // namespace ludex::ggp
