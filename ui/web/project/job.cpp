#include "ui/web/project/job.h"

#include <charconv>

#include "base/process/child.h"
#include "base/spelling.h"
#include "base/write_file.h"
#include "ui/web/project/writing.h"
#include "ui/web/token.h"

namespace ludex::web {
namespace {

namespace fs = std::filesystem;

constexpr const char* job_output_name = "ludex-output.json";

// Beneath `root` the files lie as they do beneath /, so their includes still find each other.
fs::path copy_of(const fs::path& file, const fs::path& root) {
  return root / file.lexically_normal().relative_path();
}

}  // namespace

Job::Job(JobPlan plan, std::function<void(const JobStatus&)> keep)
    : keep_(std::move(keep)),
      thread_([this, plan = std::move(plan)](const std::stop_token& stop) { run(plan, stop); }) {}

JobStatus Job::status() const {
  const std::scoped_lock lock(telling_);
  JobStatus status = status_;
  if (status.stage == JobStatus::Stage::running) status.elapsed = Clock::now() - start_;
  return status;
}

void Job::run(const JobPlan& plan, const std::stop_token& stop) {
  JobStatus::Stage stage = JobStatus::Stage::failed;
  fs::path root;
  try {
    root = fs::absolute(fs::temp_directory_path()) / ("ludex-job-" + random_token());
    fs::create_directory(root);
    fs::permissions(root, fs::perms::owner_all);
    for (const auto& [file, text] : plan.files) {
      fs::create_directories(copy_of(file, root).parent_path());
      write_new_file(copy_of(file, root), text);
    }
    stage = follow(plan, copy_of(plan.game, root).parent_path(), stop);
    if (stage == JobStatus::Stage::done) {
      JobStatus done = status();
      done.stage = stage;
      keep_(done);
    }
  } catch (const std::exception& error) {
    hear(error.what());
  }
  std::error_code ignored;
  fs::remove_all(root, ignored);
  const std::scoped_lock lock(telling_);
  status_.stage = stage;
  status_.elapsed = Clock::now() - start_;
}

JobStatus::Stage Job::follow(const JobPlan& plan, const fs::path& folder, const std::stop_token& stop) {
  constexpr Seconds between_looks{0.05};
  constexpr Seconds time_to_exit{10};
  // The channel takes standard error, for the progress.
  const std::string script = std::string("exec nice -n 10 \"$@\" </dev/null 2>&1 >") + job_output_name;
  std::vector<std::string> arguments = {"/bin/sh",
                                        "-c",
                                        script,
                                        "sh",
                                        plan.program,
                                        plan.command,
                                        "./" + plan.game.filename().string(),
                                        "--json",
                                        "--progress=200ms"};
  arguments.insert(arguments.end(), plan.options.begin(), plan.options.end());
  process::Child child({arguments, folder});
  while (!child.channel().closed()) {
    if (stop.stop_requested()) return JobStatus::Stage::cancelled;
    child.channel().exchange(between_looks);
    while (std::optional<std::string> line = child.channel().take_line()) hear(std::move(*line));
  }
  const process::Exit exit = child.stop(time_to_exit);
  if (exit.signal != 0) hear(plan.command + " " + exit.describe());
  const std::scoped_lock lock(telling_);
  status_.output = bytes_in(folder / job_output_name);
  status_.page = bytes_in(folder / page_name);
  // A failed test gives the status 1 too, so it is the result that tells.
  return status_.output.ends_with("}\n") ? JobStatus::Stage::done : JobStatus::Stage::failed;
}

// A line of progress is such as "training  45%  12 s left".
void Job::hear(std::string line) {
  constexpr std::string_view prefix = "ludex: ";
  constexpr std::size_t most_notes = 200;
  const std::scoped_lock lock(telling_);
  const std::size_t space = line.find(' ');
  if (!line.starts_with(prefix) && space != std::string::npos) {
    const std::string_view rest = without_margins(std::string_view(line).substr(space));
    int percent = 0;
    const auto [after, failure] = std::from_chars(rest.begin(), rest.end(), percent);
    if (failure == std::errc() && after != rest.end() && *after == '%') {
      status_.task = line.substr(0, space);
      status_.share = percent / 100.0;
      return;
    }
  }
  if (line.starts_with(prefix)) line.erase(0, prefix.size());
  if (status_.notes.size() < most_notes) status_.notes.push_back(std::move(line));
}

}  // namespace ludex::web
