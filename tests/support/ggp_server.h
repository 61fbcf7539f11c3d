#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.h"

namespace ludex::test {

// A connection to a port on loopback, for bytes of the test's choosing.
class Connection {
 public:
  explicit Connection(std::uint16_t port);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void send(std::string_view bytes) const;
  void finish_sending() const;
  // Up to the end of the stream, as the Dresden manager reads.
  [[nodiscard]] std::string read_all() const;

 private:
  int socket_;
};

std::string post(std::string_view message);
std::string body_of(const std::string& reply);

// `ludex serve` in a process of its own, on a free port. Its agent is `random` unless the options name one.
// It also has the agent `rogue:does=WHAT`, which suggests its last legal move and then, for each WHAT:
//   obey     plays it             wait   plays it when told to stop    hang   never returns
//   throw    throws               crash  kills its process             hoard  takes memory without end
//   cheat    plays no legal move  count  plays the move whose index is the number of steps that it observed
// With `go=FILE`, it cannot be made on the circuit until that file exists.
class GgpServer {
 public:
  explicit GgpServer(std::vector<std::string> options = {});
  GgpServer(const GgpServer&) = delete;
  GgpServer& operator=(const GgpServer&) = delete;
  ~GgpServer() { stop(); }

  [[nodiscard]] std::uint16_t port() const { return port_; }
  // The whole reply to these bytes.
  [[nodiscard]] std::string exchange(std::string_view request) const;
  [[nodiscard]] std::string ask(std::string_view message) const { return body_of(exchange(post(message))); }
  // The match has the id m, and clocks that no test should reach.
  [[nodiscard]] std::string start(std::string_view role, std::string_view rules,
                                  std::string_view clocks = "60 60") const;

  // In JSON lines.
  [[nodiscard]] std::string log() const { return folder_.read("log"); }
  // Waits for the text to appear.
  [[nodiscard]] bool logs(std::string_view text) const;
  // Returns the exit status.
  int stop(int signal = SIGTERM);

 private:
  TemporaryFolder folder_;
  pid_t id_ = 0;
  std::uint16_t port_ = 0;
};

// Left and right take turns to climb one or two of five rungs, and whoever reaches the top wins.
inline constexpr std::string_view ladder = R"(
  (role Left) (role right) (init (rung 0)) (init (up Left)) (after Left right) (after right Left)
  (step 0 1 1) (step 1 1 2) (step 2 1 3) (step 3 1 4) (step 4 1 5)
  (step 0 2 2) (step 1 2 3) (step 2 2 4) (step 3 2 5)
  (<= (legal ?r (climbBy ?n)) (true (up ?r)) (true (rung ?a)) (step ?a ?n ?b))
  (<= (legal ?r Rest) (true (up ?s)) (after ?s ?r))
  (<= (next (rung ?b)) (does ?r (climbBy ?n)) (true (rung ?a)) (step ?a ?n ?b))
  (<= (next (up ?s)) (true (up ?r)) (after ?r ?s))
  (<= terminal (true (rung 5)))
  (<= (goal ?r 0) (true (up ?r)))
  (<= (goal ?s 100) (true (up ?r)) (after ?r ?s)))";

// Chance hides a key in a box. The finder may look, and can open only the box that holds it, or else give up.
inline constexpr std::string_view hidden_key = R"(
  (role finder) (role random) (box a) (box b) (box c) (init (time 0)) (then 0 1) (then 1 2) (then 2 3)
  (<= (legal random (hide ?b)) (true (time 0)) (box ?b))
  (<= (legal random idle) (not (true (time 0))))
  (<= (legal finder idle) (true (time 0)))
  (<= (legal finder look) (true (time 1)))
  (<= (legal finder shrug) (true (time 1)))
  (<= (legal finder (open ?b)) (true looked) (true (key ?b)))
  (<= (legal finder quit) (true (time 2)) (not (true looked)))
  (<= (sees finder (glint ?b)) (does finder look) (true (key ?b)))
  (<= (next (key ?b)) (does random (hide ?b)))
  (<= (next (key ?b)) (true (key ?b)))
  (<= (next looked) (does finder look))
  (<= (next (time ?u)) (true (time ?t)) (then ?t ?u))
  (<= terminal (true (time 3)))
  (goal finder 100))";

}  // namespace ludex::test
