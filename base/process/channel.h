#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/deadline.h"

namespace ludex::process {

// One end of a connection to another process. Sending never blocks and never raises SIGPIPE.
class Channel {
 public:
  // Takes over a connected socket.
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(Channel&& other) noexcept;
  Channel& operator=(Channel&&) = delete;
  ~Channel();

  // Throws InputError if the system has no descriptors left.
  static std::pair<Channel, Channel> connected_pair();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  // Whether the other end has gone. What it sent before may still be taken.
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] std::size_t bytes_received() const { return inbox_.size() - taken_; }

  void send_text(std::string_view text);
  // A message is any bytes, and arrives whole or not at all.
  void send_message(std::string_view message);
  // Waits until all is sent, or the other end has gone.
  void flush();
  // The other end then reads the end of its input.
  void end_sending() const;

  // These take only what `exchange` has received. A line comes without its LF or CRLF.
  std::optional<std::string> take_line();
  std::optional<std::string> take_message();
  // Nothing if the other end has gone.
  std::optional<std::string> await_message();

  // Sends and receives what it can, after waiting until one of them is ready or the time is up.
  static void exchange(std::span<Channel* const> channels, Seconds longest);
  void exchange(Seconds longest);

 private:
  void write_some();
  void read_some();

  int descriptor_;
  bool closed_ = false;
  std::string outbox_;
  std::string inbox_;
  std::size_t taken_ = 0;  // of the inbox
};

}  // namespace ludex::process
