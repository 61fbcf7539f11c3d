#include "tests/support/ggp_server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>
#include <utility>

#include "app/command_line.h"
#include "search/agent_spec.h"

namespace ludex::test {
namespace {

constexpr int patience_in_seconds = 30;

void pause_briefly() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

class Rogue final : public Agent {
 public:
  explicit Rogue(std::string deed) : deed_(std::move(deed)) {}

  Move choose(const Turn& turn, const Budget& budget) override {
    budget.suggest(turn.legal_moves.back());
    report_.playouts = 7;
    report_.value = 62.5;
    if (deed_ == "throw") throw RuleFault("a playout had no goal");
    if (deed_ == "crash") std::raise(SIGKILL);
    if (deed_ == "cheat") return integer_term(-1);
    if (deed_ == "count") return turn.legal_moves[steps_];
    while (deed_ == "hoard") hoard_.emplace_back().reserve(std::size_t{32} << 20U);
    while (deed_ == "hang" || (deed_ == "wait" && !budget.deadline.passed())) pause_briefly();
    return turn.legal_moves.back();
  }

  void observe(const Observation& /*observation*/) override { ++steps_; }

 private:
  std::string deed_;
  std::size_t steps_ = 0;
  std::vector<std::string> hoard_;
};

AgentKind rogue_kind() {
  const auto create = [](const Seat& seat, const OptionValues& options) {
    while (options.has("go") && seat.game.lanes() > 1 && !std::filesystem::exists(options.text("go")))
      pause_briefly();
    return std::make_unique<Rogue>(options.text("does"));
  };
  return {"rogue", "",   "", {AgentOption::text("does", "obey", ""), AgentOption::file("go", "")},
          create,  false};
}

}  // namespace

Connection::Connection(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  const timeval patience{patience_in_seconds, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::system_error(errno, std::generic_category(), "connect");
}

Connection::~Connection() { close(socket_); }

void Connection::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Connection::finish_sending() const { shutdown(socket_, SHUT_WR); }

std::string Connection::read_all() const {
  std::string all;
  std::array<char, 4096> bytes{};
  for (;;) {
    const ssize_t size = read(socket_, bytes.data(), bytes.size());
    if (size < 0) throw std::system_error(errno, std::generic_category(), "after reading '" + all + "'");
    if (size == 0) return all;
    all.append(bytes.data(), size);
  }
}

std::string post(std::string_view message) {
  return fmt::format("POST / HTTP/1.0\r\nContent-Length: {}\r\n\r\n{}", message.size(), message);
}

std::string body_of(const std::string& reply) { return reply.substr(reply.rfind("\r\n\r\n") + 4); }

GgpServer::GgpServer(std::vector<std::string> options) {
  if (std::ranges::count(options, "--agent") == 0) options.insert(options.end(), {"--agent", "random"});
  options.insert(options.begin(), {"serve", "--port", "0", "--json", "--seed", "1"});
  const std::string log_file = folder_.write("log", "");
  id_ = fork();
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    register_agent_kind(rogue_kind());
    std::ofstream out(log_file);
    Console console{out, out};
    const int status = app::run_command_line(options, console);
    out.flush();
    _exit(status);
  }
  constexpr std::string_view field = "\"port\":";
  if (!logs(field)) throw std::runtime_error("the server did not start: " + log());
  const std::string text = log();
  port_ = static_cast<std::uint16_t>(std::stoi(text.substr(text.find(field) + field.size())));
}

std::string GgpServer::exchange(std::string_view request) const {
  const Connection connection(port_);
  connection.send(request);
  return connection.read_all();
}

std::string GgpServer::start(std::string_view role, std::string_view rules, std::string_view clocks) const {
  return ask(fmt::format("(start m {} ({}) {})", role, rules, clocks));
}

bool GgpServer::logs(std::string_view text) const {
  const Deadline deadline = Deadline::after(Seconds(patience_in_seconds));
  for (; log().find(text) == std::string::npos; pause_briefly()) {
    if (deadline.passed()) return false;
  }
  return true;
}

int GgpServer::stop(int signal) {
  if (id_ <= 0) return -1;
  kill(id_, signal);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace ludex::test
