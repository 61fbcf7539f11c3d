#include "protocols/ggp/player/worker_process.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "protocols/ggp/player/worker.h"

namespace ludex::ggp {
namespace {

std::uint64_t data_bytes_in_use() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmData:") continue;
  std::uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10U;
}

// The limit is on writable memory, and not on address space, of which malloc reserves far more than it uses.
void limit_memory(std::uint64_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, data_bytes_in_use() + bytes);
  setrlimit(RLIMIT_DATA, &limit);
  // If the whole machine runs short, this is the process to kill.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

[[noreturn]] void become_worker(const Assignment& assignment, int link) {
  // Ctrl-C goes to the whole group, but the server must first have the match saved.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  limit_memory(assignment.settings.memory_bytes);
  run_worker(assignment, link);
}

}  // namespace

WorkerProcess::WorkerProcess(http::EventLoop& loop, const Assignment& assignment, OnReport on_report,
                             OnExit on_exit)
    : child_([&](process::Channel& channel) { become_worker(assignment, channel.descriptor()); }),
      stream_(loop.adopt(child_.channel().descriptor())) {
  stream_->receive(
      [this, on_report = std::move(on_report)](std::string_view bytes) {
        inbox_.add(bytes);
        while (const std::optional<WorkerReport> report = inbox_.take()) on_report(*report);
      },
      [this, on_exit = std::move(on_exit)] {
        const process::Exit exit = child_.stop();
        on_exit(exit.status == 0 && exit.signal == 0 ? "" : "it " + exit.describe());
      });
}

}  // namespace ludex::ggp
