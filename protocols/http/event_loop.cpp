#include "protocols/http/event_loop.h"

#include <fmt/format.h>

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <optional>
#include <tuple>
#include <utility>

#include "base/errors.h"

namespace ludex::http {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Socket = asio::generic::stream_protocol::socket;
using Tcp = asio::ip::tcp;

// Pending operations share it, so it lasts until they have all come back.
struct SocketState : std::enable_shared_from_this<SocketState> {
  explicit SocketState(Socket connected) : socket(std::move(connected)) {}

  void read() {
    socket.async_read_some(asio::buffer(input),
                           [self = shared_from_this()](error_code error, std::size_t size) {
                             if (!self->socket.is_open()) return;
                             if (error) return self->on_end();
                             self->on_bytes({self->input.data(), size});
                             if (self->socket.is_open()) self->read();
                           });
  }

  void write() {
    if (writing) return;
    if (output.empty()) output.swap(queued);
    if (output.empty()) {
      if (!on_sent) return;
      error_code ignored;
      std::ignore = socket.shutdown(Socket::shutdown_send, ignored);
      return std::exchange(on_sent, nullptr)();
    }
    writing = true;
    socket.async_write_some(asio::buffer(output),
                            [self = shared_from_this()](error_code error, std::size_t size) {
                              if (error || !self->socket.is_open()) return;
                              self->writing = false;
                              self->output.erase(0, size);
                              self->write();
                            });
  }

  Socket socket;
  std::function<void(std::string_view)> on_bytes;
  std::function<void()> on_end;
  std::function<void()> on_sent;
  std::array<char, 16 << 10> input{};
  std::string output;
  std::string queued;
  bool writing = false;
};

class SocketStream final : public Stream {
 public:
  explicit SocketStream(Socket socket) : channel_(std::make_shared<SocketState>(std::move(socket))) {}
  ~SocketStream() override {
    error_code ignored;
    std::ignore = channel_->socket.close(ignored);
  }

  void receive(std::function<void(std::string_view)> on_bytes, std::function<void()> on_end) override {
    channel_->on_bytes = std::move(on_bytes);
    channel_->on_end = std::move(on_end);
    channel_->read();
  }
  void send(std::string bytes) override {
    channel_->queued += bytes;
    channel_->write();
  }
  void finish_sending(std::function<void()> on_sent) override {
    channel_->on_sent = std::move(on_sent);
    channel_->write();
  }

 private:
  std::shared_ptr<SocketState> channel_;
};

std::unique_ptr<Stream> stream_of(Tcp::socket socket) {
  error_code ignored;
  std::ignore = socket.set_option(Tcp::no_delay(true), ignored);
  return std::make_unique<SocketStream>(std::move(socket));
}

class SteadyTimer final : public Timer {
 public:
  explicit SteadyTimer(asio::io_context& context) : timer_(context) {}

  // Asio cannot cancel a wait that has just expired, so the action is held weakly.
  void set(Clock::time_point time, std::function<void()> action) override {
    action_ = std::make_shared<std::function<void()>>(std::move(action));
    timer_.expires_at(time);
    timer_.async_wait([weak = std::weak_ptr(action_)](error_code /*error*/) {
      if (const auto held = weak.lock()) (*held)();
    });
  }
  void cancel() override { action_.reset(); }

 private:
  asio::steady_timer timer_;
  std::shared_ptr<std::function<void()>> action_;
};

}  // namespace

struct EventLoop::Parts {
  void accept() {
    acceptor.async_accept([this](error_code error, Tcp::socket socket) {
      // With no descriptor left, trying again at once would only spin.
      if (error) return pause.set(Clock::now() + std::chrono::milliseconds(20), [this] { accept(); });
      on_connection(stream_of(std::move(socket)));
      accept();
    });
  }

  void await_signal() {
    signals->async_wait([this](error_code error, int /*number*/) {
      if (error) return;
      on_interrupt();
      await_signal();
    });
  }

  asio::io_context context{1};
  Tcp::acceptor acceptor{context};
  SteadyTimer pause{context};
  std::optional<asio::signal_set> signals;
  OnStream on_connection;
  std::function<void()> on_interrupt;
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() { parts_->context.run(); }
void EventLoop::stop() { parts_->context.stop(); }
void EventLoop::post(std::function<void()> action) { asio::post(parts_->context, std::move(action)); }

std::unique_ptr<Timer> EventLoop::make_timer() { return std::make_unique<SteadyTimer>(parts_->context); }

std::unique_ptr<Stream> EventLoop::adopt(int descriptor) {
  const int copy = dup(descriptor);
  if (copy < 0) throw InputError(std::generic_category().message(errno));
  return std::make_unique<SocketStream>(
      Socket(parts_->context, asio::generic::stream_protocol(AF_UNIX, 0), copy));
}

std::uint16_t EventLoop::listen(const std::string& host, std::uint16_t port, OnStream on_connection) {
  Tcp::acceptor& acceptor = parts_->acceptor;
  try {
    const auto found =
        Tcp::resolver(parts_->context).resolve(host, std::to_string(port), Tcp::resolver::passive);
    // Java managers try IPv4 first.
    const auto ipv4 = std::find_if(found.begin(), found.end(),
                                   [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    const Tcp::endpoint endpoint = (ipv4 != found.end() ? ipv4 : found.begin())->endpoint();
    acceptor.open(endpoint.protocol());
    acceptor.set_option(Tcp::acceptor::reuse_address(true));
    acceptor.bind(endpoint);
    acceptor.listen();
  } catch (const boost::system::system_error& failure) {
    throw InputError(fmt::format("cannot listen on {} port {}: {}; --port 0 takes a free one", host, port,
                                 failure.code().message()));
  }
  parts_->on_connection = std::move(on_connection);
  parts_->accept();
  return acceptor.local_endpoint().port();
}

void EventLoop::connect(const std::string& host, std::uint16_t port, OnStream on_connection,
                        std::function<void(const std::string&)> on_failure) {
  error_code unresolved;
  const auto found = Tcp::resolver(parts_->context)
                         .resolve(host, std::to_string(port), Tcp::resolver::numeric_service, unresolved);
  if (unresolved) return on_failure(unresolved.message());
  const auto socket = std::make_shared<Tcp::socket>(parts_->context);
  asio::async_connect(*socket, found,
                      [socket, on_connection = std::move(on_connection), on_failure = std::move(on_failure)](
                          error_code error, const Tcp::endpoint& /*endpoint*/) {
                        if (error) return on_failure(error.message());
                        on_connection(stream_of(std::move(*socket)));
                      });
}

void EventLoop::on_interrupt(std::function<void()> action) {
  parts_->on_interrupt = std::move(action);
  parts_->signals.emplace(parts_->context, SIGINT, SIGTERM);
  parts_->await_signal();
}

}  // namespace ludex::http
