#include "arena/ggp/player/worker_process.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "arena/ggp/player/worker.h"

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
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A copy of a socket would keep a manager's connection, or the port, open.
  constexpr int own_link = STDERR_FILENO + 1;
  dup2(link, own_link);
  closefrom(own_link + 1);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  limit_memory(assignment.settings.memory_bytes);
  run_worker(assignment, own_link);
}

}  // namespace

WorkerProcess::WorkerProcess(EventLoop& loop, const Assignment& assignment, OnReport on_report,
                             OnExit on_exit) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category());
  id_ = fork();
  if (id_ == 0) become_worker(assignment, ends[1]);
  const int cause = errno;
  close(ends[1]);
  stream_ = loop.adopt(ends[0]);
  if (id_ < 0) throw std::system_error(cause, std::generic_category());
  stream_->receive(
      [this, on_report = std::move(on_report)](std::string_view bytes) {
        lines_.add(bytes);
        while (const std::optional<std::string> line = lines_.next_line()) on_report(decode_report(*line));
      },
      [this, on_exit = std::move(on_exit)] { on_exit(end()); });
}

std::string WorkerProcess::end() {
  if (id_ == 0) return "";
  kill(id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace ludex::ggp
