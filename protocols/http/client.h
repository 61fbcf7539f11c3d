#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "base/deadline.h"
#include "protocols/http/wire.h"

namespace ludex::http {

struct Peer {
  std::string host;
  std::uint16_t port = 0;
  Framing framing = {};  // of its replies
};

// What came of one request.
struct Exchange {
  enum class Outcome : std::uint8_t { answered, refused, late, no_connection, broken };

  Outcome outcome = Outcome::late;
  std::string text = {};  // the body of the reply, or what went wrong
  Seconds time{};
};

// Sends a request and waits for the reply. The time allowed starts once it is connected. Any status but one
// of success is a refusal.
Exchange send_request(const Peer& peer, const Request& request, Seconds allowed,
                      const std::stop_token& stop = {});

}  // namespace ludex::http
