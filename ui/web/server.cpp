#include "ui/web/server.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <future>
#include <list>

#include "base/deadline.h"
#include "base/limits.h"
#include "base/spelling.h"

namespace ludex::web {
namespace {

namespace beast = boost::beast::http;

constexpr std::size_t most_connections = 64;
// Rules and a saved match, with room for JSON's escapes.
constexpr std::size_t most_body_bytes = 3 * limits::file_bytes;
// Other programs on this machine share the name localhost, and their cookies are sent here too.
constexpr std::uint32_t most_header_bytes = 64 << 10;
constexpr Seconds patience{20};

// The page may load only its own files, and no other site may load or frame it. CodeMirror writes its own
// styles.
constexpr std::string_view usual_headers =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "
    "'none'\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: strict-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cache-Control: no-store\r\n"
    "Connection: close\r\n";

bool wait_for(int socket, short event, const Deadline& deadline) {
  constexpr int milliseconds_between_looks = 50;
  for (pollfd watched{socket, event, 0}; !deadline.passed();) {
    if (poll(&watched, 1, milliseconds_between_looks) > 0) return true;
  }
  return false;
}

class Connection {
 public:
  Connection(int socket, std::stop_token stop) : socket_(socket), stop_(std::move(stop)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(socket_); }

  void serve(const PageServer::Handler& handler) {
    try {
      if (const std::optional<Request> request = read_request()) send_reply(handler(*request, stop_));
    } catch (const Refusal& refusal) {
      send_reply({refusal.status, "text/plain; charset=utf-8", refusal.what()});
      // Closing with bytes unread would lose the reply.
      const Deadline soon{Deadline::after(Seconds(1)).time, stop_};
      for (std::string rest; receive(rest, soon);) rest.clear();
    }
  }

 private:
  bool receive(std::string& bytes, const Deadline& deadline) const {
    std::array<char, 1U << 16U> block{};
    const ssize_t count =
        wait_for(socket_, POLLIN, deadline) ? recv(socket_, block.data(), block.size(), 0) : 0;
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    return count > 0;
  }

  // Nothing if the other side goes away or stalls.
  std::optional<Request> read_request() {
    beast::request_parser<beast::string_body> parser;
    parser.body_limit(most_body_bytes);
    parser.header_limit(most_header_bytes);
    const Deadline deadline{Deadline::after(patience).time, stop_};
    std::string unread;
    for (bool needs_more = true; !parser.is_done();) {
      if (needs_more && !receive(unread, deadline)) return std::nullopt;
      boost::beast::error_code error;
      unread.erase(0, parser.put(boost::asio::buffer(unread), error));
      if (error == beast::error::body_limit || error == beast::error::header_limit)
        throw Refusal(Status::too_large, "the request is too large");
      if (error && error != beast::error::need_more)
        throw Refusal(Status::bad_request, "this is not HTTP: " + error.message());
      needs_more = error || unread.empty();
    }
    beast::request<beast::string_body> message = parser.release();
    const std::string target(message.target());
    Request request{std::string(message.method_string()),
                    target.substr(0, target.find('?')),
                    {},
                    std::move(message.body())};
    for (const auto& field : message) {
      std::string& value = request.headers[gdl::lower_case(std::string(field.name_string()))];
      value += (value.empty() ? "" : ", ") + std::string(field.value());
    }
    return request;
  }

  void send_reply(const Reply& reply) const {
    const auto code = static_cast<unsigned>(reply.status);
    const std::string bytes =
        fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n{}\r\n{}", code,
                    std::string(beast::obsolete_reason(beast::int_to_status(code))), reply.type,
                    reply.body.size(), usual_headers, reply.body);
    const Deadline deadline{Deadline::after(patience).time, stop_};
    for (std::string_view rest = bytes; !rest.empty() && wait_for(socket_, POLLOUT, deadline);) {
      const ssize_t count = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (count < 0 && errno != EAGAIN && errno != EINTR) return;
      rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    shutdown(socket_, SHUT_WR);
  }

  int socket_;
  std::stop_token stop_;
};

}  // namespace

PageServer::PageServer(std::uint16_t port)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  const int yes = 1;
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  socklen_t size = sizeof address;
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  if (socket_ < 0 || setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(socket_, general, size) != 0 || listen(socket_, SOMAXCONN) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    const std::string cause = std::generic_category().message(errno);
    if (socket_ >= 0) close(socket_);
    throw InputError(fmt::format("cannot listen on port {}: {}; --port 0 takes a free one", port, cause));
  }
  port_ = ntohs(address.sin_port);
}

PageServer::~PageServer() { close(socket_); }

void PageServer::run(const Handler& handler, const std::stop_token& stop) const {
  std::list<std::future<void>> connections;
  while (wait_for(socket_, POLLIN, {Clock::time_point::max(), stop})) {
    connections.remove_if(
        [](const auto& one) { return one.wait_for(Seconds(0)) == std::future_status::ready; });
    const int client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) continue;
    auto connection = std::make_unique<Connection>(client, stop);
    if (connections.size() >= most_connections) continue;
    connections.push_back(std::async(std::launch::async, [&handler, held = std::move(connection)]() mutable {
      // The future keeps this function, and so would keep the socket open.
      const std::unique_ptr<Connection> own = std::move(held);
      own->serve(handler);
    }));
  }
}

}  // namespace ludex::web
