#include "base/process/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <system_error>
#include <vector>

#include "base/errors.h"

namespace ludex::process {
namespace {

using Length = std::uint32_t;
constexpr Seconds a_long_time{3600};

bool should_retry() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Channel::Channel(Channel&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      closed_(other.closed_),
      outbox_(std::move(other.outbox_)),
      inbox_(std::move(other.inbox_)),
      taken_(other.taken_) {}

Channel::~Channel() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::pair<Channel, Channel> Channel::connected_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw InputError("cannot connect to another process: " + std::generic_category().message(errno));
  return {Channel(ends[0]), Channel(ends[1])};
}

void Channel::send_text(std::string_view text) {
  outbox_ += text;
  write_some();
}

void Channel::send_message(std::string_view message) {
  const auto length = static_cast<Length>(message.size());
  outbox_.append(reinterpret_cast<const char*>(&length), sizeof length);
  send_text(message);
}

void Channel::flush() {
  while (!outbox_.empty() && !closed_) exchange(a_long_time);
}

void Channel::end_sending() const { ::shutdown(descriptor_, SHUT_WR); }

std::optional<std::string> Channel::take_line() {
  const std::size_t end = inbox_.find('\n', taken_);
  if (end == std::string::npos && (!closed_ || bytes_received() == 0)) return std::nullopt;
  std::string line = inbox_.substr(taken_, end - taken_);
  taken_ = std::min(taken_ + line.size() + 1, inbox_.size());
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::optional<std::string> Channel::take_message() {
  Length length = 0;
  if (bytes_received() < sizeof length) return std::nullopt;
  std::memcpy(&length, &inbox_[taken_], sizeof length);
  if (bytes_received() < sizeof length + length) return std::nullopt;
  taken_ += sizeof length + length;
  return inbox_.substr(taken_ - length, length);
}

std::optional<std::string> Channel::await_message() {
  for (;; exchange(a_long_time)) {
    std::optional<std::string> message = take_message();
    if (message || closed_) return message;
  }
}

void Channel::exchange(std::span<Channel* const> channels, Seconds longest) {
  std::vector<pollfd> watched;
  for (const Channel* channel : channels) {
    const auto events = static_cast<short>(channel->outbox_.empty() ? POLLIN : POLLIN | POLLOUT);
    watched.push_back({channel->closed_ ? -1 : channel->descriptor_, events, 0});
  }
  const double milliseconds = std::ceil(std::clamp(longest, Seconds::zero(), a_long_time).count() * 1000);
  if (::poll(watched.data(), watched.size(), static_cast<int>(milliseconds)) <= 0) return;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    if ((watched[index].revents & POLLOUT) != 0) channels[index]->write_some();
    if ((watched[index].revents & ~POLLOUT) != 0) channels[index]->read_some();
  }
}

void Channel::exchange(Seconds longest) {
  Channel* const self = this;
  exchange({&self, 1}, longest);
}

void Channel::write_some() {
  const ssize_t sent = ::send(descriptor_, outbox_.data(), outbox_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent >= 0) {
    outbox_.erase(0, static_cast<std::size_t>(sent));
  } else if (!should_retry()) {
    outbox_.clear();
  }
}

void Channel::read_some() {
  inbox_.erase(0, std::exchange(taken_, 0));
  std::array<char, 1U << 16U> block;
  const ssize_t received = ::recv(descriptor_, block.data(), block.size(), MSG_DONTWAIT);
  if (received > 0) {
    inbox_.append(block.data(), static_cast<std::size_t>(received));
  } else if (received == 0 || !should_retry()) {
    closed_ = true;
  }
}

}  // namespace ludex::process
