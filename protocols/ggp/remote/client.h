#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "base/deadline.h"

namespace ludex::ggp {

struct Address {
  std::string host;
  std::uint16_t port = 0;
};

struct Reply {
  enum class Outcome : std::uint8_t { answered, late, no_connection, broken };

  Outcome outcome = Outcome::late;
  std::string text;  // the body, or what went wrong
  Seconds time{};
};

// Sends one message to a player, and waits for the reply. The time allowed starts once it is connected.
Reply send_message(const Address& player, const std::string& message, Seconds allowed,
                   const std::stop_token& stop = {});

}  // namespace ludex::ggp
