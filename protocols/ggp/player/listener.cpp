#include "protocols/ggp/player/listener.h"

#include "base/limits.h"
#include "protocols/ggp/transport.h"

namespace ludex::ggp {
namespace {

constexpr const char* media_type = "text/acl";

}  // namespace

Listener::Listener(http::EventLoop& loop, const PlayerSettings& settings, Log log, Handler handler)
    : origins_(settings.origins),
      log_(std::move(log)),
      handler_(std::move(handler)),
      server_(
          loop, {settings.host, settings.port, limits::file_bytes, settings.request_timeout, term_framing()},
          [this](http::Request request, const http::Caller& caller) { handle(std::move(request), caller); },
          [this](const http::Refusal& refusal) { return refuse(refusal.status, refusal.what()); }) {}

void Listener::handle(http::Request request, const http::Caller& caller) const {
  http::Headers headers;
  try {
    headers = origins_.admit(request);
    const Asker asker{caller.arrival, [caller, headers](http::Status status, const std::string& answer) {
                        caller.respond({status, media_type, answer, headers});
                      }};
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
