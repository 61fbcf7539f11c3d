#include "protocols/http/server.h"

#include <algorithm>
#include <utility>

namespace ludex::http {
namespace {

constexpr std::size_t most_connections = 200;
constexpr std::size_t most_full_bodies = 4;
// Closing a socket with bytes unread resets it, which can destroy the reply. So it is drained for a while.
constexpr Seconds time_to_linger{1};

Seconds time_to_transfer(std::size_t bytes) {
  constexpr double slowest_bytes_per_second = 16 << 10;
  return Seconds(static_cast<double>(bytes) / slowest_bytes_per_second);
}

}  // namespace

Server::Server(EventLoop& loop, ServerSettings settings, OnRequest on_request, OnRefusal on_refusal)
    : loop_(loop),
      settings_(std::move(settings)),
      on_request_(std::move(on_request)),
      on_refusal_(std::move(on_refusal)),
      port_(loop.listen(settings_.host, settings_.port,
                        [this](std::unique_ptr<Stream> stream) { accept(std::move(stream)); })) {}

void Server::drop_connections() {
  for (auto& [id, connection] : connections_) connection.gone.request_stop();
  connections_.clear();
}

void Server::accept(std::unique_ptr<Stream> stream) {
  const Id id = ++last_id_;
  stream->receive([this, id](std::string_view bytes) { read(id, bytes); }, [this, id] { on_end(id); });
  connections_[id] = {std::move(stream), loop_.make_timer(),
                      std::make_unique<MessageReader<Request>>(settings_.most_body_bytes, settings_.framing)};
  await_more(id);
}

void Server::read(Id id, std::string_view bytes) {
  const Connection& connection = connections_.at(id);
  if (!connection.reader) return;
  try {
    connection.reader->feed(bytes);
  } catch (const Refusal& refusal) {
    return respond(id, on_refusal_(refusal));
  }
  if (connection.reader->ending() == BodyEnd::reached) return handle(id);
  if (connection.reader->expects_continue()) connection.stream->send("HTTP/1.1 100 Continue\r\n\r\n");
  await_more(id);
}

void Server::await_more(Id id) {
  const Connection& connection = connections_.at(id);
  const Clock::time_point earned =
      later(connection.arrival, time_to_transfer(connection.reader->bytes_read()));
  connection.timer->set(later(std::min(Clock::now(), earned), settings_.patience), [this, id] {
    handle_or_refuse(id, {Status::too_slow, "the request did not arrive in time"});
  });
  make_room();
}

// A client that has only finished sending looks like one that has left, so it still gets its reply.
void Server::on_end(Id id) {
  Connection& connection = connections_.at(id);
  connection.gone.request_stop();
  // A connection that carries nothing is only a check that the port is open.
  if (connection.sent || (connection.reader && connection.reader->bytes_read() == 0)) {
    connections_.erase(id);
  } else if (connection.reader) {
    handle_or_refuse(id, {Status::bad_request, "the request is cut short"});
  }
}

void Server::handle_or_refuse(Id id, const Refusal& refusal) {
  if (connections_.at(id).reader->ending() == BodyEnd::if_no_more_comes) return handle(id);
  respond(id, on_refusal_(refusal));
}

void Server::handle(Id id) {
  Connection& connection = connections_.at(id);
  connection.timer->cancel();
  Request request = std::exchange(connection.reader, nullptr)->take();
  on_request_(std::move(request), {connection.arrival, connection.gone.get_token(),
                                   [this, id](const Reply& reply) { respond(id, reply); }});
}

void Server::respond(Id id, const Reply& reply) {
  const auto found = connections_.find(id);
  if (found == connections_.end() || found->second.answered) return;
  Connection& connection = found->second;
  connection.answered = true;
  connection.reader.reset();
  connection.timer->set(later(Clock::now(), settings_.patience + time_to_transfer(reply.body.size())),
                        [this, id] { connections_.erase(id); });
  connection.stream->send(bytes_of(reply));
  connection.stream->finish_sending([this, id] { on_sent(id); });
}

void Server::on_sent(Id id) {
  Connection& connection = connections_.at(id);
  connection.sent = true;
  connection.timer->set(later(Clock::now(), connection.gone.stop_requested() ? Seconds() : time_to_linger),
                        [this, id] { connections_.erase(id); });
}

// Old connections give way to new ones, so that idle ones cannot lock a client out.
void Server::make_room() {
  const auto bytes_held = [](const auto& entry) {
    return entry.second.reader ? entry.second.reader->bytes_read() : 0;
  };
  std::size_t bytes = 0;
  for (const auto& entry : connections_) bytes += bytes_held(entry);
  if (bytes > most_full_bodies * settings_.most_body_bytes) {
    respond(std::ranges::max_element(connections_, {}, bytes_held)->first,
            on_refusal_({Status::busy, "too many large requests are arriving at once"}));
  }
  if (connections_.size() <= most_connections) return;
  const auto oldest = std::ranges::find_if(
      connections_, [](const auto& entry) { return entry.second.reader || entry.second.answered; });
  if (oldest != connections_.end()) connections_.erase(oldest);
}

}  // namespace ludex::http
