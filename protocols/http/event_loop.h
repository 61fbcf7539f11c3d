#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/deadline.h"

// Sockets, timers and signals on one thread. This hides Boost.Asio, which is slow to compile. A callback may
// destroy the object that calls it, and a destroyed object calls nothing. Neither may outlive its loop.
namespace ludex::http {

class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  // `on_end` is for a broken connection too.
  virtual void receive(std::function<void(std::string_view)> on_bytes, std::function<void()> on_end) = 0;
  virtual void send(std::string bytes) = 0;
  // The other side sees the end of the stream, after all that was sent. `on_sent` follows, unless the
  // connection breaks.
  virtual void finish_sending(std::function<void()> on_sent) = 0;
};

class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  // It replaces what was set before.
  virtual void set(Clock::time_point time, std::function<void()> action) = 0;
  virtual void cancel() = 0;
};

class EventLoop {
 public:
  using OnStream = std::function<void(std::unique_ptr<Stream>)>;

  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  void run();
  // Any thread may call these two.
  void stop();
  void post(std::function<void()> action);

  std::unique_ptr<Timer> make_timer();
  // On a copy of one end of a socket pair. Throws InputError if no descriptor is left.
  std::unique_ptr<Stream> adopt(int descriptor);
  // Returns the port, which is a free one for 0. Throws InputError if it cannot be had.
  std::uint16_t listen(const std::string& host, std::uint16_t port, OnStream on_connection);
  void connect(const std::string& host, std::uint16_t port, OnStream on_connection,
               std::function<void(const std::string&)> on_failure);
  // For each SIGINT or SIGTERM.
  void on_interrupt(std::function<void()> action);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

inline Clock::time_point later(Clock::time_point time, Seconds wait) {
  return time + std::chrono::duration_cast<Clock::duration>(wait);
}

}  // namespace ludex::http
