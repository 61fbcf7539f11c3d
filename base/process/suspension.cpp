#include "base/process/suspension.h"

#include <atomic>
#include <csignal>
#include <utility>

namespace ludex::process {
namespace {

std::atomic<std::uint32_t> resumptions = 0;

}  // namespace

void watch_for_suspensions() {
  struct sigaction action {};
  action.sa_handler = [](int) { ++resumptions; };
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGCONT, &action, nullptr);
}

Suspensions::Suspensions() : seen_(resumptions) {}

bool Suspensions::any_new() {
  const std::uint32_t now = resumptions;
  return std::exchange(seen_, now) != now;
}

}  // namespace ludex::process
