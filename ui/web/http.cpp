#include "ui/web/http.h"

#include <algorithm>

#include "base/spelling.h"

namespace ludex::web {
namespace {

std::string header(const Request& request, const std::string& name) {
  return lower_case(request.header(name));
}

// Any port will do, since a tunnel may have changed it.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.find(':');
  const std::string_view name = host.substr(0, colon);
  const bool port_is_a_number =
      colon == host.npos || host.find_first_not_of("0123456789", colon + 1) == host.npos;
  return (name == "127.0.0.1" || name == "localhost") && port_is_a_number;
}

}  // namespace

void check_sender(const Request& request) {
  const std::string host = header(request, "host");
  if (!is_loopback(host))
    throw Refusal(Status::forbidden, "this server answers only to 127.0.0.1 and localhost");
  const std::string site = header(request, "sec-fetch-site");
  const bool follows_a_link = request.method == "GET" && request.path.ends_with('/');
  const bool is_foreign =
      (request.headers.contains("origin") && header(request, "origin") != "http://" + host) ||
      (!site.empty() && site != "same-origin" && site != "none" && !follows_a_link);
  if (is_foreign) throw Refusal(Status::forbidden, "this server answers only to its own page");
  // A form on another site cannot send this type.
  if (request.method == "POST" && !header(request, "content-type").starts_with("application/json"))
    throw Refusal(Status::forbidden, "a request must have the type application/json");
}

}  // namespace ludex::web
