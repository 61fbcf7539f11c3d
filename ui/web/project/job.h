#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/deadline.h"

namespace ludex::web {

struct JobPlan {
  std::filesystem::path program;
  std::string command;
  std::vector<std::string> options;
  std::filesystem::path game;
  // The command gets copies of these, so that it sees the edits and is safe from later ones. Paths are
  // absolute.
  std::map<std::filesystem::path, std::string> files;
  std::filesystem::path network = {};  // that it writes, if any
};

struct JobStatus {
  enum class Stage : std::uint8_t { running, done, failed, cancelled };

  Stage stage = Stage::running;
  std::string task;  // as in the command's own progress bar
  double share = 0;
  Seconds elapsed{};
  std::vector<std::string> notes;  // its standard error
  std::string output;              // its standard output
  std::string page;                // what it wrote to Job::page_name
};

// One of Ludex's commands, in a process of its own that gives way to the server's threads. It is killed with
// this object. Threads may share it.
class Job {
 public:
  static constexpr const char* page_name = "ludex-report.html";

  // `keep` gets the status of a job that is done, in the job's thread, before anyone else can see it.
  Job(JobPlan plan, std::function<void(const JobStatus&)> keep);

  [[nodiscard]] JobStatus status() const;
  void cancel() { thread_.request_stop(); }

 private:
  void run(const JobPlan& plan, const std::stop_token& stop);
  JobStatus::Stage follow(const JobPlan& plan, const std::filesystem::path& folder,
                          const std::stop_token& stop);
  void hear(std::string line);

  std::function<void(const JobStatus&)> keep_;
  Clock::time_point start_ = Clock::now();
  mutable std::mutex telling_;
  JobStatus status_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace ludex::web
