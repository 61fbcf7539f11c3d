#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include "protocols/http/event_loop.h"
#include "protocols/http/wire.h"

namespace ludex::http {

// Whoever waits for the reply to a request.
struct Caller {
  Clock::time_point arrival;  // of the connection
  std::stop_token gone;       // it has closed the connection
  // Call it on the loop's thread, now or later. Only the first call counts. It closes the connection.
  std::function<void(const Reply&)> respond;
};

struct ServerSettings {
  std::string host;
  std::uint16_t port = 0;  // 0 takes a free one
  std::size_t most_body_bytes = 0;
  Seconds patience{};  // with a request that stalls
  Framing framing = {};
};

// Reads many requests at once, in bounded memory. It starts no thread and never blocks its loop, so timers
// on that loop keep time, and the process may fork.
class Server {
 public:
  // It must not throw.
  using OnRequest = std::function<void(Request, const Caller&)>;
  // Gives the reply to a request that is malformed, too large or too slow.
  using OnRefusal = std::function<Reply(const Refusal&)>;

  // Throws InputError if the port cannot be had.
  Server(EventLoop& loop, ServerSettings settings, OnRequest on_request, OnRefusal on_refusal);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] std::uint16_t port() const { return port_; }
  // Answers none of the requests in hand, and tells their handlers that the callers have gone.
  void drop_connections();

 private:
  using Id = std::uint64_t;
  struct Connection {
    std::unique_ptr<Stream> stream;
    std::unique_ptr<Timer> timer;
    std::unique_ptr<MessageReader<Request>> reader;  // null once the request has been read
    Clock::time_point arrival = Clock::now();
    std::stop_source gone = {};
    bool answered = false;
    bool sent = false;
  };

  void accept(std::unique_ptr<Stream> stream);
  void read(Id id, std::string_view bytes);
  void await_more(Id id);
  void on_end(Id id);
  void handle_or_refuse(Id id, const Refusal& refusal);
  void handle(Id id);
  void respond(Id id, const Reply& reply);
  void on_sent(Id id);
  void make_room();

  EventLoop& loop_;
  ServerSettings settings_;
  OnRequest on_request_;
  OnRefusal on_refusal_;
  std::map<Id, Connection> connections_;  // the oldest first
  Id last_id_ = 0;
  std::uint16_t port_;
};

}  // namespace ludex::http
