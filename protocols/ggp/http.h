#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/errors.h"

// HTTP as match managers and players speak it, which is not quite HTTP.
namespace ludex::ggp {

enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  too_slow = 408,
  too_large = 413,
  busy = 503
};

class HttpError : public InputError {
 public:
  HttpError(Status code, const std::string& message) : InputError(message), status(code) {}

  Status status;
};

// Reads one request or reply, piece by piece. Lines may end in LF alone. Content-Length is only a hint, since
// it may be missing and Java programs count it in characters: a body also ends where its parentheses close.
class HttpReader {
 public:
  explicit HttpReader(std::size_t most_bytes);
  HttpReader(const HttpReader&) = delete;
  HttpReader& operator=(const HttpReader&) = delete;
  ~HttpReader();

  // Returns whether the message is whole. Throws HttpError.
  bool feed(std::string_view bytes);
  // For when no more will come.
  [[nodiscard]] bool may_end_here() const;

  [[nodiscard]] const std::string& first_line() const { return first_line_; }
  [[nodiscard]] const std::string& body() const { return body_; }
  [[nodiscard]] std::size_t bytes_read() const { return bytes_read_; }
  // The client waits for leave to send the body.
  [[nodiscard]] bool expects_continue() const;

 private:
  struct Parser;

  bool read_head();
  bool read_chunks();
  bool read_plain_body();

  std::size_t most_bytes_;
  std::unique_ptr<Parser> parser_;
  std::size_t bytes_read_ = 0;
  std::string unread_;
  std::size_t searched_ = 0;  // how much of unread_ is known to hold no line end
  std::string first_line_;
  std::string body_;

  std::size_t depth_ = 0;
  bool in_comment_ = false;
  bool all_ascii_ = true;
};

// The message in the request line of a GET.
std::string message_in_path(std::string_view request_line);

std::string format_reply(Status status, std::string_view body);
std::string format_request(std::string_view host, std::string_view body);

}  // namespace ludex::ggp
