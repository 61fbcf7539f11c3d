#include "protocols/ggp/transport.h"

#include <charconv>

namespace ludex::ggp {
namespace {

class TermFraming {
 public:
  http::BodyEnd operator()(std::string_view body, std::optional<std::uint64_t> stated_length) {
    for (; scanned_ < body.size(); ++scanned_) {
      const char byte = body[scanned_];
      all_ascii_ &= static_cast<unsigned char>(byte) < 0x80;
      in_comment_ = byte == ';' || (in_comment_ && byte != '\n' && byte != '\r');
      if (in_comment_) continue;
      if (byte == '(') ++depth_;
      if (byte != ')' || depth_ == 0) continue;
      if (--depth_ == 0) return http::BodyEnd::reached;
    }
    if (!stated_length) return depth_ == 0 ? http::BodyEnd::if_no_more_comes : http::BodyEnd::not_yet;
    const bool is_whole = body.size() >= *stated_length && (all_ascii_ || depth_ == 0);
    return is_whole ? http::BodyEnd::reached : http::BodyEnd::not_yet;
  }

 private:
  std::size_t scanned_ = 0;
  std::size_t depth_ = 0;
  bool in_comment_ = false;
  bool all_ascii_ = true;
};

std::string form_decoded(std::string_view text) {
  constexpr int hexadecimal = 16;
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char code = 0;
    const bool is_escape =
        text[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), code, hexadecimal).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(code) : text[at] == '+' ? ' ' : text[at];
    if (is_escape) at += digits.size();
  }
  return decoded;
}

}  // namespace

http::Framing term_framing() { return TermFraming(); }

std::string message_in(http::Request request) {
  if (request.method != "GET") return std::move(request.body);
  // A variable's question mark starts what HTTP takes for the query.
  return form_decoded((request.path + request.query).substr(request.path.starts_with('/') ? 1 : 0));
}

http::Request request_with(std::string message, const std::string& host) {
  return {"POST",
          "/",
          {{"Accept", "text/delim"},
           {"Host", host},
           {"Sender", "GAMESERVER"},
           {"Receiver", "PLAYER"},
           {"Content-Type", "text/acl"}},
          std::move(message)};
}

}  // namespace ludex::ggp
