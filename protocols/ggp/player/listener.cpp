#include "protocols/ggp/player/listener.h"

#include "base/limits.h"
#include "protocols/ggp/transport.h"

namespace ludex::ggp {
namespace {

constexpr const char* media_type = "text/acl";
constexpr std::string_view relay_path = "/gamemaster";

}  // namespace

Listener::Listener(http::EventLoop& loop, const PlayerSettings& settings, Log log, Handler handler)
    : origins_(settings.origins),
      relay_window_(settings.relay_window),
      log_(std::move(log)),
      handler_(std::move(handler)),
      server_(
          loop, {settings.host, settings.port, limits::file_bytes, settings.request_timeout, term_framing()},
          [this](http::Request request, const http::Caller& caller) { handle(std::move(request), caller); },
          [this](const http::Refusal& refusal) { return refuse(refusal.status, refusal.what()); }) {}

void Listener::handle(http::Request request, const http::Caller& caller) const {
  const bool is_relayed = request.path == relay_path;
  // Any site may open this page, which says for whom it speaks.
  if (is_relayed && request.method == "GET") {
    return caller.respond({http::Status::ok,
                           "text/html; charset=utf-8",
                           std::string(relay_window_),
                           {{"Content-Security-Policy", "frame-ancestors 'none'"}}});
  }
  http::Headers headers;
  try {
    headers = is_relayed ? origins_.admit_relay(request) : origins_.admit(request);
    const Asker asker{caller.arrival,
                      [caller, headers](http::Status status, const std::string& answer) {
                        caller.respond({status, media_type, answer, headers});
                      },
                      is_relayed ? Dialect::gamemaster : Dialect::kif};
    if (request.method == "OPTIONS" || request.method == "HEAD") return asker.respond(http::Status::ok, "");
    handler_(message_in(std::move(request)), asker);
  } catch (const http::Refusal& refusal) {
    caller.respond(refuse(refusal.status, refusal.what()));
  } catch (const InputError& error) {
    caller.respond(refuse(http::Status::bad_request, error.what(), std::move(headers)));
  }
}

http::Reply Listener::refuse(http::Status status, const std::string& cause, http::Headers headers) const {
  log_({"refusal", "refused a request: " + cause});
  return {status, media_type, "error: " + cause, std::move(headers)};
}

}  // namespace ludex::ggp
