#include "base/process/reaper.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstdlib>

// The parent may have had other threads at the fork, so nothing here allocates or takes a lock.
namespace ludex::process {
namespace {

constexpr int dismissal = SIGUSR1;
constexpr int parent_thread_ended = SIGUSR2;

// Reaps the orphans that have ended. `leader` is left, so that the number of its group cannot be reused.
bool has_exited(pid_t leader) {
  for (;;) {
    siginfo_t ended{};
    if (::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == leader) return true;
    if (ended.si_pid == 0) return false;
    ::waitpid(ended.si_pid, nullptr, 0);
  }
}

// 0 if there is none.
pid_t any_child() {
  std::array<char, 16> text{};
  pid_t child = 0;
  const int file = ::open("/proc/thread-self/children", O_RDONLY);
  if (::read(file, text.data(), text.size()) > 0) std::from_chars(text.begin(), text.end(), child);
  ::close(file);
  return child;
}

// Those that left the group pass to the reaper as their parents end. Returns the status of `leader`.
int kill_descendants(pid_t leader) {
  ::kill(-leader, SIGKILL);
  ::kill(leader, SIGKILL);
  int status = 0;
  ::waitpid(leader, &status, 0);
  for (pid_t orphan = any_child(); orphan > 0 && ::kill(orphan, SIGKILL) == 0; orphan = any_child())
    ::waitpid(orphan, nullptr, 0);
  return status;
}

[[noreturn]] void end_with(int status) {
  if (WIFSIGNALED(status)) {
    // A core file would be the reaper's, and replace the program's.
    ::prctl(PR_SET_DUMPABLE, 0);
    sigset_t cause;
    ::sigemptyset(&cause);
    ::sigaddset(&cause, WTERMSIG(status));
    std::signal(WTERMSIG(status), SIG_DFL);
    ::sigprocmask(SIG_UNBLOCK, &cause, nullptr);
    ::kill(::getpid(), WTERMSIG(status));
  }
  ::_exit(WEXITSTATUS(status));
}

}  // namespace

void fork_under_reaper(pid_t parent) {
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &before);
  std::signal(SIGCHLD, SIG_DFL);
  // A kill that is aimed at the parent's group or name must leave the reaper to do its work.
  ::setpgid(0, 0);
  ::prctl(PR_SET_NAME, "reaper");
  ::prctl(PR_SET_PDEATHSIG, parent_thread_ended);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);

  const pid_t reaper = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) ::_exit(EXIT_FAILURE);
  if (child == 0) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != reaper) ::_exit(EXIT_FAILURE);
    ::sigprocmask(SIG_SETMASK, &before, nullptr);
    return;
  }
  ::closefrom(0);
  while (::getppid() == parent && !has_exited(child) && ::sigwaitinfo(&all, nullptr) != dismissal) continue;
  end_with(kill_descendants(child));
}

void dismiss_reaper(pid_t reaper) {
  ::kill(reaper, dismissal);
  ::kill(reaper, SIGCONT);
}

}  // namespace ludex::process
