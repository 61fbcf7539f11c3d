#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/process/child.h"
#include "protocols/ggp/player/link.h"
#include "protocols/http/event_loop.h"

namespace ludex::ggp {

// A child process that plays one match within a memory limit. Whatever the rules or the agent do happens
// there, so they cannot stall or kill the server, and all their memory goes back when it ends. The child is
// forked and not executed anew, so the server must have only one thread.
class WorkerProcess {
 public:
  using OnReport = std::function<void(const WorkerReport&)>;
  // With the cause, if it failed. This callback may destroy the object.
  using OnExit = std::function<void(const std::string&)>;

  // Throws InputError if no process can be made. The process is killed with the object.
  WorkerProcess(http::EventLoop& loop, const Assignment& assignment, OnReport on_report, OnExit on_exit);

  void send(const Order& order) { stream_->send(encode(order)); }

 private:
  process::Child child_;
  std::unique_ptr<http::Stream> stream_;
  Inbox<WorkerReport> inbox_;
};

}  // namespace ludex::ggp
