#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <list>
#include <stop_token>

#include "protocols/http/server.h"
#include "ui/web/http.h"

namespace ludex::web {

// Serves on 127.0.0.1. Each request has a thread, since it may wait for an agent.
class PageServer {
 public:
  // It must not throw. The token fires when the client goes away, or the server is stopping.
  using Handler = std::function<Reply(const Request&, const std::stop_token&)>;

  // 0 takes a free port. Throws InputError if the port cannot be had.
  explicit PageServer(std::uint16_t port);

  [[nodiscard]] std::uint16_t port() const { return server_.port(); }
  // Call it once. It returns after `stop`, when no handler is running.
  void run(Handler handler, const std::stop_token& stop);

 private:
  void start_work(Request request, const http::Caller& caller);

  http::EventLoop loop_;
  http::Server server_;
  Handler handler_;
  std::list<std::future<void>> work_;
};

}  // namespace ludex::web
