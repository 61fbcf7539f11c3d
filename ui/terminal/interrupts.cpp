#include "ui/terminal/interrupts.h"

#include <atomic>
#include <chrono>

namespace ludex::terminal {
namespace {

std::atomic<bool> interrupted;

}  // namespace

Interrupts::Interrupts() {
  interrupted = false;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    sigaction(signals[index], nullptr, &former_[index]);
    if (former_[index].sa_handler == SIG_IGN) continue;  // as under nohup
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    sigaction(signals[index], &action, nullptr);
  }
  watcher_ = std::jthread([this](const std::stop_token& done) {
    while (!done.stop_requested() && !came()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop_.request_stop();
  });
}

Interrupts::~Interrupts() {
  for (std::size_t index = 0; index < signals.size(); ++index)
    sigaction(signals[index], &former_[index], nullptr);
}

bool Interrupts::came() { return interrupted; }

}  // namespace ludex::terminal
