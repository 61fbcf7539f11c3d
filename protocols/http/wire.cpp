#include "protocols/http/wire.h"

#include <fmt/format.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>
#include <type_traits>
#include <utility>

#include "base/spelling.h"

namespace ludex::http {
namespace {

namespace beast = boost::beast::http;

constexpr unsigned http_1_0 = 10;
// Other programs on this machine share the name localhost, and browsers send their cookies too.
constexpr std::uint32_t most_head_bytes = 64 << 10;

Refusal too_large(std::size_t most_bytes) {
  return {Status::too_large,
          fmt::format("the message is larger than the limit of {} MiB", most_bytes >> 20U)};
}

Headers headers_of(const beast::fields& fields) {
  Headers headers;
  for (const auto& field : fields) {
    std::string& value = headers[lower_case(std::string(field.name_string()))];
    value += (value.empty() ? "" : ", ") + std::string(field.value());
  }
  return headers;
}

Request message_of(const beast::request_header<>& head, std::string body) {
  const std::string target(head.target());
  const std::size_t query = std::min(target.find('?'), target.size());
  return {std::string(head.method_string()), target.substr(0, query), headers_of(head), std::move(body),
          target.substr(query)};
}

Reply message_of(const beast::response_header<>& head, std::string body) {
  return {static_cast<Status>(head.result_int()), std::string(head[beast::field::content_type]),
          std::move(body), headers_of(head)};
}

bool has_body(const beast::request_header<>& head) {
  using Verb = beast::verb;
  return head.method() != Verb::get && head.method() != Verb::head && head.method() != Verb::options;
}

bool has_body(const beast::response_header<>& /*head*/) { return true; }

template <class Head>
std::string serialise(Head head, const Headers& headers, const std::string& body) {
  head.version(http_1_0);
  for (const auto& [name, value] : headers) head.set(name, value);
  head.set(beast::field::content_length, std::to_string(body.size()));
  std::ostringstream bytes;
  bytes << head << body;
  return std::move(bytes).str();
}

}  // namespace

template <class Message>
struct MessageReader<Message>::Parser : beast::parser<std::is_same_v<Message, Request>, beast::string_body> {
};

template <class Message>
MessageReader<Message>::MessageReader(std::size_t most_body_bytes, Framing framing)
    : most_body_bytes_(most_body_bytes), framing_(std::move(framing)), parser_(std::make_unique<Parser>()) {
  parser_->header_limit(most_head_bytes);
  parser_->body_limit(most_body_bytes);
}

template <class Message>
MessageReader<Message>::~MessageReader() = default;

template <class Message>
BodyEnd MessageReader<Message>::feed(std::string_view bytes) {
  bytes_read_ += bytes.size();
  if (bytes_read_ > most_body_bytes_ + most_head_bytes) throw too_large(most_body_bytes_);
  unread_ += bytes;
  if (!parser_->is_header_done() && !read_head()) return ending_;
  if (framing_ && !parser_->chunked() && has_body(parser_->get())) {
    std::string& body = parser_->get().body() += std::exchange(unread_, {});
    const auto length = parser_->content_length();
    return ending_ = framing_(body, length ? std::optional(*length) : std::nullopt);
  }
  std::string_view rest = unread_;
  for (std::size_t used = 1; used > 0 && !rest.empty() && !parser_->is_done(); rest.remove_prefix(used))
    used = parse(rest);
  unread_.erase(0, unread_.size() - rest.size());
  if (parser_->need_eof() && !parser_->is_done()) return ending_ = BodyEnd::if_no_more_comes;
  return ending_ = parser_->is_done() ? BodyEnd::reached : BodyEnd::not_yet;
}

// Beast takes only CRLF, so it is given the head when that is whole, with its line ends mended.
template <class Message>
bool MessageReader<Message>::read_head() {
  for (std::size_t at = 0; at < unread_.size(); ++at) {
    const char byte = unread_[at];
    if (byte == '\r' || (byte == '\n' && head_.empty())) continue;
    head_ += byte == '\n' ? "\r\n" : std::string_view(&byte, 1);
    if (head_.size() > most_head_bytes) throw Refusal(Status::too_large, "the header is too long");
    if (!head_.ends_with("\r\n\r\n")) continue;
    unread_.erase(0, at + 1);
    parse(head_);
    if (!parser_->is_header_done()) throw Refusal(Status::bad_request, "this is not HTTP");
    return true;
  }
  unread_.clear();
  return false;
}

template <class Message>
std::size_t MessageReader<Message>::parse(std::string_view bytes) {
  boost::beast::error_code error;
  const std::size_t used = parser_->put(boost::asio::buffer(bytes.data(), bytes.size()), error);
  if (error == beast::error::body_limit) throw too_large(most_body_bytes_);
  if (error && error != beast::error::need_more)
    throw Refusal(Status::bad_request, "this is not HTTP: " + error.message());
  return used;
}

template <class Message>
bool MessageReader<Message>::expects_continue() const {
  return parser_->is_header_done() && parser_->get().body().empty() &&
         boost::beast::iequals(parser_->get()[beast::field::expect], "100-continue");
}

template <class Message>
Message MessageReader<Message>::take() {
  return message_of(parser_->get(), std::move(parser_->get().body()));
}

template class MessageReader<Request>;
template class MessageReader<Reply>;

std::string bytes_of(const Request& request) {
  beast::request_header<> head;
  head.method_string(request.method);
  head.target(request.path + request.query);
  return serialise(std::move(head), request.headers, request.body);
}

std::string bytes_of(const Reply& reply) {
  beast::response_header<> head;
  head.result(static_cast<unsigned>(reply.status));
  head.set(beast::field::content_type, reply.type);
  head.set(beast::field::connection, "close");
  return serialise(std::move(head), reply.headers, reply.body);
}

}  // namespace ludex::http
