#include "protocols/ggp/http.h"

#include <fmt/format.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <charconv>

namespace ludex::ggp {
namespace {

namespace beast_http = boost::beast::http;

constexpr std::size_t most_header_bytes = 32 << 10;
// Beast reads the fields and the chunks. It is never shown the real first line, which may be of either kind.
constexpr std::string_view standard_first_line = "POST / HTTP/1.1\r\n";

HttpError too_large(std::size_t most_bytes) {
  return {Status::too_large,
          fmt::format("the message is larger than the limit of {} MiB", most_bytes >> 20U)};
}

}  // namespace

struct HttpReader::Parser {
  std::size_t put(std::string_view bytes, std::size_t most_bytes) {
    boost::beast::error_code error;
    const std::size_t used = beast.put(boost::asio::buffer(bytes.data(), bytes.size()), error);
    if (error == beast_http::error::body_limit) throw too_large(most_bytes);
    if (error && error != beast_http::error::need_more)
      throw HttpError(Status::bad_request, "this is not HTTP: " + error.message());
    return used;
  }

  std::string head{standard_first_line};
  beast_http::request_parser<beast_http::string_body> beast;
};

HttpReader::HttpReader(std::size_t most_bytes)
    : most_bytes_(most_bytes), parser_(std::make_unique<Parser>()) {
  parser_->beast.header_limit(2 * most_header_bytes);
  parser_->beast.body_limit(most_bytes);
}

HttpReader::~HttpReader() = default;

bool HttpReader::feed(std::string_view bytes) {
  bytes_read_ += bytes.size();
  if (bytes_read_ > most_bytes_ + most_header_bytes) throw too_large(most_bytes_);
  unread_ += bytes;
  if (!parser_->beast.is_header_done() && !read_head()) return false;
  return parser_->beast.chunked() ? read_chunks() : read_plain_body();
}

bool HttpReader::read_head() {
  for (std::size_t end = 0; (end = unread_.find('\n', searched_)) != std::string::npos;) {
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    searched_ = 0;
    if (line.ends_with('\r')) line.pop_back();
    if (first_line_.empty()) {
      first_line_ = std::move(line);
      continue;
    }
    parser_->head += line + "\r\n";
    if (parser_->head.size() > most_header_bytes)
      throw HttpError(Status::too_large, "the header is too long");
    if (!line.empty()) continue;
    parser_->put(parser_->head, most_bytes_);
    return true;
  }
  searched_ = unread_.size();
  return false;
}

bool HttpReader::read_chunks() {
  std::size_t used = 0;
  for (std::size_t step = 1; step > 0 && used < unread_.size() && !parser_->beast.is_done(); used += step)
    step = parser_->put(std::string_view(unread_).substr(used), most_bytes_);
  unread_.erase(0, used);
  if (!parser_->beast.is_done()) return false;
  body_ = std::move(parser_->beast.get().body());
  return true;
}

bool HttpReader::read_plain_body() {
  bool closed = false;
  for (const char byte : unread_) {
    all_ascii_ &= static_cast<unsigned char>(byte) < 0x80;
    in_comment_ = byte == ';' || (in_comment_ && byte != '\n' && byte != '\r');
    if (in_comment_) continue;
    if (byte == '(') ++depth_;
    if (byte == ')' && depth_ > 0) closed |= --depth_ == 0;
  }
  body_ += unread_;
  unread_.clear();
  if (closed || first_line_.starts_with("GET ") || first_line_.starts_with("OPTIONS ") ||
      first_line_.starts_with("HEAD ")) {
    return true;
  }
  const auto length = parser_->beast.content_length();
  return length && body_.size() >= *length && (all_ascii_ || depth_ == 0);
}

bool HttpReader::may_end_here() const {
  const auto& beast = parser_->beast;
  return beast.is_header_done() && !beast.chunked() && depth_ == 0 &&
         body_.size() >= beast.content_length().value_or(0);
}

bool HttpReader::expects_continue() const {
  return parser_->beast.is_header_done() && body_.empty() &&
         boost::beast::iequals(parser_->beast.get()[beast_http::field::expect], "100-continue");
}

std::string message_in_path(std::string_view request_line) {
  std::string_view path = request_line.substr(0, request_line.rfind(" HTTP/"));
  path.remove_prefix(std::min(path.find('/'), path.size() - 1) + 1);
  std::string message;
  for (std::size_t at = 0; at < path.size(); ++at) {
    constexpr int hexadecimal = 16;
    unsigned char byte = path[at] == '+' ? ' ' : path[at];
    if (byte == '%' && at + 2 < path.size()) {
      unsigned char decoded = 0;
      const char* const end = &path[at + 2] + 1;
      if (std::from_chars(&path[at + 1], end, decoded, hexadecimal).ptr == end) {
        byte = decoded;
        at += 2;
      }
    }
    message += static_cast<char>(byte);
  }
  return message;
}

std::string format_reply(Status status, std::string_view body) {
  const auto code = static_cast<unsigned>(status);
  // Managers that run in a browser need the Access-Control fields.
  return fmt::format(
      "HTTP/1.0 {} {}\r\nContent-Type: text/acl\r\nContent-Length: {}\r\nConnection: close\r\n"
      "Access-Control-Allow-Origin: *\r\nAccess-Control-Allow-Methods: POST, GET, OPTIONS\r\n"
      "Access-Control-Allow-Headers: Content-Type\r\nAccess-Control-Max-Age: 86400\r\n\r\n{}",
      code, std::string(beast_http::obsolete_reason(beast_http::int_to_status(code))), body.size(), body);
}

std::string format_request(std::string_view host, std::string_view body) {
  return fmt::format(
      "POST / HTTP/1.0\r\nAccept: text/delim\r\nHost: {}\r\nSender: GAMESERVER\r\nReceiver: PLAYER\r\n"
      "Content-Type: text/acl\r\nContent-Length: {}\r\n\r\n{}",
      host, body.size(), body);
}

}  // namespace ludex::ggp
