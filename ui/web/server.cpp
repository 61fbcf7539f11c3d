#include "ui/web/server.h"

#include "base/limits.h"

namespace ludex::web {
namespace {

constexpr std::size_t most_requests_at_once = 64;
// Rules and a saved match, with room for JSON's escapes.
constexpr std::size_t most_body_bytes = 3 * limits::file_bytes;
constexpr Seconds patience{20};

// The page may load only its own files, and no other site may load or frame it. CodeMirror writes its own
// styles.
Reply with_policies(Reply reply) {
  reply.headers.insert({{"Content-Security-Policy",
                         "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
                         "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
                         "frame-ancestors 'none'"},
                        {"Cross-Origin-Resource-Policy", "same-origin"},
                        {"Referrer-Policy", "strict-origin"},
                        {"X-Content-Type-Options", "nosniff"},
                        {"Cache-Control", "no-store"}});
  return reply;
}

Reply reply_to(const Refusal& refusal) {
  return with_policies({refusal.status, "text/plain; charset=utf-8", refusal.what()});
}

}  // namespace

PageServer::PageServer(std::uint16_t port)
    : server_(
          loop_, {"127.0.0.1", port, most_body_bytes, patience},
          [this](Request request, const http::Caller& caller) { start_work(std::move(request), caller); },
          reply_to) {}

void PageServer::run(Handler handler, const std::stop_token& stop) {
  handler_ = std::move(handler);
  const std::stop_callback on_stop(stop, [this] { loop_.stop(); });
  loop_.run();
  server_.drop_connections();
  work_.clear();
}

void PageServer::start_work(Request request, const http::Caller& caller) {
  work_.remove_if([](const auto& one) { return one.wait_for(Seconds(0)) == std::future_status::ready; });
  if (work_.size() >= most_requests_at_once)
    return caller.respond(reply_to({Status::busy, "too many requests are being answered"}));
  work_.push_back(std::async(std::launch::async, [this, request = std::move(request), caller] {
    loop_.post([caller, reply = with_policies(handler_(request, caller.gone))] { caller.respond(reply); });
  }));
}

}  // namespace ludex::web
