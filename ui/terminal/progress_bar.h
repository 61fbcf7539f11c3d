#pragma once

#include <string>

#include "base/deadline.h"
#include "base/progress.h"
#include "ui/terminal/console.h"

namespace ludex {

// A line on the terminal that is wiped when the job ends. It draws nothing into a file or a pipe.
class ProgressBar {
 public:
  static constexpr Seconds usual_interval{60};

  ProgressBar(Console& console, std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // Valid while the bar lasts.
  Progress callback();
  // The same, but a file or a pipe gets a line now and then, for jobs that run unattended.
  Progress logging_callback(Seconds between_lines = usual_interval);
  // A line that stays.
  void say(const std::string& line);

 private:
  void draw(double share);
  [[nodiscard]] std::string status(double share) const;

  Console& console_;
  std::string label_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

}  // namespace ludex
