#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocols/http/message.h"

// Messages from and to bytes. This hides Boost.Beast, which is slow to compile.
namespace ludex::http {

enum class BodyEnd : std::uint8_t { not_yet, if_no_more_comes, reached };

// Finds the end of a body, for a protocol that cannot trust Content-Length. Each message gets a copy of it,
// which is called with the body so far whenever that has grown.
using Framing = std::function<BodyEnd(std::string_view body, std::optional<std::uint64_t> stated_length)>;

// Reads one Request or Reply, piece by piece. The lines of its head may end in LF alone.
template <class Message>
class MessageReader {
 public:
  explicit MessageReader(std::size_t most_body_bytes, Framing framing = {});
  MessageReader(const MessageReader&) = delete;
  MessageReader& operator=(const MessageReader&) = delete;
  ~MessageReader();

  // Throws Refusal.
  BodyEnd feed(std::string_view bytes);
  [[nodiscard]] BodyEnd ending() const { return ending_; }
  [[nodiscard]] std::size_t bytes_read() const { return bytes_read_; }
  // The client waits for leave to send the body.
  [[nodiscard]] bool expects_continue() const;
  // Call it once, at the end.
  Message take();

 private:
  struct Parser;

  bool read_head();
  std::size_t parse(std::string_view bytes);

  std::size_t most_body_bytes_;
  Framing framing_;
  std::unique_ptr<Parser> parser_;
  std::size_t bytes_read_ = 0;
  std::string head_;
  std::string unread_;
  BodyEnd ending_ = BodyEnd::not_yet;
};

// These are HTTP/1.0, so a connection carries one request and one reply.
std::string bytes_of(const Request& request);
std::string bytes_of(const Reply& reply);

}  // namespace ludex::http
