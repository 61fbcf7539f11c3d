#pragma once

#include <array>
#include <csignal>
#include <stop_token>
#include <thread>

namespace ludex::terminal {

// While it lasts, Ctrl-C, a hang-up, a closed pipe or a request to end does not kill the program. It breaks
// off a wait for input and stops the search.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  [[nodiscard]] static bool came();
  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  static constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

  std::array<struct sigaction, signals.size()> former_{};
  std::stop_source stop_;
  std::jthread watcher_;  // a handler may not call request_stop
};

}  // namespace ludex::terminal
