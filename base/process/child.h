#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/process/channel.h"

namespace ludex::process {

// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;  // 0 if it ended by itself

  // By a signal that people and job schedulers send, and not by a fault of its own.
  [[nodiscard]] bool was_killed() const;
  // Such as "exited with status 3".
  [[nodiscard]] std::string describe() const;
};

// A process and a channel to it. It is killed with this object, or when the thread that started it ends,
// however that happens. Starting one throws InputError if the system refuses.
class Child {
 public:
  // A copy of this process, which should have one thread. It keeps only its standard streams open.
  explicit Child(const std::function<void(Channel&)>& work);

  struct Program {
    std::vector<std::string> arguments;  // the first is its path
    std::filesystem::path folder = {};
    // If so it has the channel as standard input and output, and no other descriptor but standard error. It
    // and all that it starts then end together, and last no longer than this process, but may outlive the
    // thread. If not it inherits all, and has the channel as standard input.
    bool isolated = true;
  };
  explicit Child(const Program& program);

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  [[nodiscard]] Channel& channel() { return *channel_; }
  // Gives it this long to end by itself, and then kills it.
  Exit stop(Seconds grace = {});

 private:
  void start(const std::function<void(int descriptor)>& in_child);

  std::optional<Channel> channel_;
  pid_t id_ = 0;
  bool is_reaper_ = false;
  std::optional<Exit> exit_;
};

}  // namespace ludex::process
