#pragma once

#include <functional>
#include <memory>
#include <string>

#include "arena/ggp/event_loop.h"
#include "arena/ggp/player/link.h"
#include "arena/process/child.h"

namespace ludex::ggp {

// A child process that plays one match within a memory limit. Whatever the rules or the agent do happens
// there, so they cannot stall or kill the server, and all their memory goes back when it ends. The child is
// forked and not executed anew, so the server must have only one thread.
class WorkerProcess {
 public:
  using OnReport = std::function<void(const Report&)>;
  // With the cause, if it failed. This callback may destroy the object.
  using OnExit = std::function<void(const std::string&)>;

  // Throws InputError if no process can be made. The process is killed with the object.
  WorkerProcess(EventLoop& loop, const Assignment& assignment, OnReport on_report, OnExit on_exit);

  void send(const Order& order) { stream_->send(encode(order)); }

 private:
  process::Child child_;
  std::unique_ptr<Stream> stream_;
  Inbox<Report> inbox_;
};

}  // namespace ludex::ggp
