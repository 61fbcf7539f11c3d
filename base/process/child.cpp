#include "base/process/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "base/errors.h"
#include "base/process/reaper.h"

namespace ludex::process {
namespace {

constexpr int first_free_descriptor = 3;
constexpr int failed_in_child = 70;
constexpr int could_not_run = 127;

// Unlike dup2, this keeps it open across exec even if it is already in place.
void place(int descriptor, int target) {
  ::dup2(descriptor, target);
  ::fcntl(target, F_SETFD, 0);
}

}  // namespace

bool Exit::was_killed() const {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

std::string Exit::describe() const {
  if (signal != 0) return fmt::format("was killed by signal {} ({})", signal, ::strsignal(signal));
  return fmt::format("exited with status {}{}", status,
                     status == could_not_run ? ", as when a program or its interpreter is missing" : "");
}

Child::Child(const std::function<void(Channel&)>& work) {
  start([&](int descriptor) {
    place(descriptor, first_free_descriptor);
    ::closefrom(first_free_descriptor + 1);
    try {
      Channel channel(first_free_descriptor);
      work(channel);
    } catch (...) {
      ::_exit(failed_in_child);
    }
  });
}

Child::Child(const Program& program) : is_reaper_(program.isolated) {
  // Another thread may hold the allocator's lock at the fork, so all is made ready before it.
  std::vector<char*> arguments;
  for (const std::string& argument : program.arguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  const pid_t parent = ::getpid();
  start([&](int descriptor) {
    place(descriptor, STDIN_FILENO);
    if (program.isolated) {
      fork_under_reaper(parent);
      // Its group is in the background, and must not be stopped for writing to the terminal.
      std::signal(SIGTTOU, SIG_IGN);
      place(descriptor, STDOUT_FILENO);
      ::closefrom(first_free_descriptor);
    }
    if (program.folder.empty() || ::chdir(program.folder.c_str()) == 0)
      ::execv(arguments[0], arguments.data());
    ::_exit(could_not_run);
  });
}

void Child::start(const std::function<void(int descriptor)>& in_child) {
  auto [near_end, far_end] = Channel::connected_pair();
  const pid_t parent = ::getpid();
  id_ = ::fork();
  if (id_ < 0) throw InputError("cannot start a process: " + std::generic_category().message(errno));
  if (id_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() == parent) in_child(far_end.descriptor());
    // Destructors and buffered output are the parent's.
    ::_exit(0);
  }
  channel_.emplace(std::move(near_end));
}

Exit Child::stop(Seconds grace) {
  if (exit_) return *exit_;
  const auto has_ended = [&] {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  };
  for (const Deadline end = Deadline::after(grace); !end.passed() && !has_ended();)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  if (is_reaper_) {
    dismiss_reaper(id_);
  } else {
    ::kill(id_, SIGKILL);
  }
  int status = 0;
  while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  exit_ = WIFSIGNALED(status) ? Exit{0, WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
  return *exit_;
}

}  // namespace ludex::process
