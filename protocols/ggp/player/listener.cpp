#include "protocols/ggp/player/listener.h"

#include <algorithm>

#include "base/limits.h"

namespace ludex::ggp {
namespace {

constexpr std::size_t most_connections = 200;
constexpr std::size_t most_bytes_in_all = 4 * limits::file_bytes;
constexpr double slowest_bytes_per_second = 16 << 10;
// Closing a socket with bytes unread resets it, which can destroy the reply. So it is drained for a while.
constexpr Seconds time_to_linger{1};

}  // namespace

Listener::Listener(http::EventLoop& loop, const PlayerSettings& settings, Log log, Handler handler)
    : loop_(loop),
      patience_(settings.request_timeout),
      log_(std::move(log)),
      handler_(std::move(handler)),
      port_(loop.listen(settings.host, settings.port,
                        [this](std::unique_ptr<http::Stream> stream) { accept(std::move(stream)); })) {}

void Listener::accept(std::unique_ptr<http::Stream> stream) {
  const Id id = ++last_id_;
  stream->receive([this, id](std::string_view bytes) { read(id, bytes); }, [this, id] { on_end(id); });
  connections_[id] = {std::move(stream), loop_.make_timer(),
                      std::make_unique<HttpReader>(limits::file_bytes)};
  await_more(id);
  make_room();
}

void Listener::read(Id id, std::string_view bytes) {
  Connection& connection = connections_.at(id);
  if (!connection.reader) return;
  try {
    if (connection.reader->feed(bytes)) return handle(id);
  } catch (const HttpError& error) {
    return refuse(id, error.status, error.what());
  }
  if (connection.reader->expects_continue()) connection.stream->send("HTTP/1.1 100 Continue\r\n\r\n");
  await_more(id);
  make_room();
}

void Listener::await_more(Id id) {
  const Connection& connection = connections_.at(id);
  const Seconds earned(static_cast<double>(connection.reader->bytes_read()) / slowest_bytes_per_second);
  connection.timer->set(
      http::later(std::min(Clock::now(), http::later(connection.arrival, earned)), patience_),
      [this, id] { on_silence(id); });
}

void Listener::on_end(Id id) {
  Connection& connection = connections_.at(id);
  // A connection that carries nothing is only a check that the port is open.
  if (connection.answered || (connection.reader && connection.reader->bytes_read() == 0)) {
    connections_.erase(id);
  } else if (connection.reader) {
    connection.reader->may_end_here() ? handle(id)
                                      : refuse(id, Status::bad_request, "the request is cut short");
  }
}

void Listener::on_silence(Id id) {
  if (connections_.at(id).reader->may_end_here()) return handle(id);
  refuse(id, Status::too_slow, "the request did not arrive in time");
}

void Listener::handle(Id id) {
  Connection& connection = connections_.at(id);
  connection.timer->cancel();
  const std::unique_ptr<HttpReader> reader = std::move(connection.reader);
  const std::string& line = reader->first_line();
  if (line.starts_with("OPTIONS ") || line.starts_with("HEAD ")) return respond(id, Status::ok, "");
  const Request request{connection.arrival,
                        [this, id](Status status, const std::string& body) { respond(id, status, body); }};
  try {
    line.starts_with("GET ") ? handler_(message_in_path(line), request) : handler_(reader->body(), request);
  } catch (const InputError& error) {
    refuse(id, Status::bad_request, error.what());
  }
}

void Listener::refuse(Id id, Status status, const std::string& cause) {
  respond(id, status, "error: " + cause);
  log_({"refusal", "refused a request: " + cause});
}

void Listener::respond(Id id, Status status, const std::string& body) {
  const auto found = connections_.find(id);
  if (found == connections_.end() || found->second.answered) return;
  Connection& connection = found->second;
  connection.answered = true;
  connection.reader.reset();
  connection.stream->send(format_reply(status, body));
  connection.stream->finish_sending();
  connection.timer->set(http::later(Clock::now(), time_to_linger), [this, id] { connections_.erase(id); });
}

// Old connections give way to new ones, so that idle ones cannot lock the manager out.
void Listener::make_room() {
  const auto bytes_of = [](const auto& entry) {
    return entry.second.reader ? entry.second.reader->bytes_read() : 0;
  };
  std::size_t bytes = 0;
  for (const auto& entry : connections_) bytes += bytes_of(entry);
  if (bytes > most_bytes_in_all) {
    refuse(std::ranges::max_element(connections_, {}, bytes_of)->first, Status::busy,
           "too many large requests are arriving at once");
  }
  if (connections_.size() <= most_connections) return;
  const auto oldest = std::ranges::find_if(
      connections_, [](const auto& entry) { return entry.second.reader || entry.second.answered; });
  if (oldest != connections_.end()) connections_.erase(oldest);
}

}  // namespace ludex::ggp
