#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <stop_token>
#include <string>

namespace ludex {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Thrown when a Deadline passes. The unfinished work is discarded whole, and its machine stays usable.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// When to give up: at a time, at another thread's request, or by default never.
struct Deadline {
  Clock::time_point time = Clock::time_point::max();
  std::stop_token stop;

  static Deadline after(Seconds wait) {
    return {Clock::now() + std::chrono::duration_cast<Clock::duration>(wait), {}};
  }
  [[nodiscard]] bool passed() const {
    return stop.stop_requested() || (time != Clock::time_point::max() && Clock::now() >= time);
  }
  void check() const {
    if (passed()) throw Cancelled();
  }
};

// Counts work in units that don't depend on the clock or the processor, and watches a deadline on the way.
class WorkMeter {
 public:
  // `excess` is the message of the LimitError that spending more than `allowance` throws.
  WorkMeter(std::uint64_t allowance, std::string excess, Deadline deadline = {})
      : allowance_(allowance), excess_(std::move(excess)), deadline_(std::move(deadline)) {}

  void spend(std::uint64_t units = 1) {
    spent_ += units;
    if (spent_ >= next_check_) check();
  }
  void restart(std::uint64_t allowance) {
    next_check_ = std::min(allowance + 1, next_check_ > spent_ ? next_check_ - spent_ : 0);
    allowance_ = allowance;
    spent_ = 0;
  }
  void set_deadline(Deadline deadline) { deadline_ = std::move(deadline); }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

 private:
  void check();

  std::uint64_t allowance_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_check_ = 0;
  std::string excess_;
  Deadline deadline_;
};

}  // namespace ludex
