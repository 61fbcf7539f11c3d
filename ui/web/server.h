#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "ui/web/http.h"

namespace ludex::web {

// HTTP on 127.0.0.1. Each connection has a thread, since a request may wait for an agent, and makes one
// request.
class PageServer {
 public:
  // It must not throw. The token says when the server is stopping.
  using Handler = std::function<Reply(const Request&, const std::stop_token&)>;

  // 0 takes a free port. Throws InputError if the port cannot be had.
  explicit PageServer(std::uint16_t port);
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;
  ~PageServer();

  [[nodiscard]] std::uint16_t port() const { return port_; }
  void run(const Handler& handler, const std::stop_token& stop) const;

 private:
  int socket_;
  std::uint16_t port_ = 0;
};

}  // namespace ludex::web
