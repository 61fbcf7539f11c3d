#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>

#include "arena/ggp/event_loop.h"
#include "arena/ggp/player/link.h"

namespace ludex::ggp {

// A child process that plays one match within a memory limit. Whatever the rules or the agent do happens
// there, so they cannot stall or kill the server, and all their memory goes back when it ends. The child is
// forked and not executed anew, so the server must have only one thread.
class WorkerProcess {
 public:
  using OnReport = std::function<void(const Report&)>;
  // With the cause, if it failed. This callback may destroy the object.
  using OnExit = std::function<void(const std::string&)>;

  // Throws std::system_error if no process can be made.
  WorkerProcess(EventLoop& loop, const Assignment& assignment, OnReport on_report, OnExit on_exit);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  // Kills it.
  ~WorkerProcess() { end(); }

  void send(const Order& order) { stream_->send(encode(order)); }

 private:
  std::string end();

  pid_t id_ = 0;
  std::unique_ptr<Stream> stream_;
  LineBuffer lines_;
};

}  // namespace ludex::ggp
