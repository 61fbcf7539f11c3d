#include "protocols/ggp/player/origins.h"

#include <fmt/format.h>

#include <optional>

#include "base/spelling.h"
#include "protocols/ggp/message.h"

namespace ludex::ggp {
namespace {

// As a browser writes it, with no path and no default port (RFC 6454).
std::optional<std::string> origin_of(std::string_view address) {
  constexpr std::string_view separator = "://";
  const std::size_t scheme = address.find(separator);
  if (scheme == std::string_view::npos) return std::nullopt;
  std::string origin = lower_case(address.substr(0, address.find_first_of("/?#", scheme + separator.size())));
  if (origin.starts_with("file:")) return "null";
  if (origin.ends_with(origin.starts_with("https:") ? ":443" : ":80")) origin.erase(origin.rfind(':'));
  return origin.ends_with(separator) ? std::nullopt : std::optional(origin);
}

// Nothing if the sender is a program, or a person at the address bar. A page can also send a GET as a link or
// an image, which has no Origin and need not have a Referer. Browsers then add Sec-Fetch-Site, but only for
// loopback and HTTPS.
std::optional<std::string> sending_page(const http::Request& request) {
  if (request.headers.contains("origin")) return lower_case(request.header("origin"));
  if (request.headers.contains("referer")) return origin_of(request.header("referer")).value_or("null");
  const std::string site = request.header("sec-fetch-site");
  const bool may_be_a_page = site.empty() ? request.method == "GET" && request.path != "/" &&
                                                request.header("user-agent").starts_with("Mozilla/")
                                          : site != "none";
  return may_be_a_page ? std::optional<std::string>("null") : std::nullopt;
}

// Whether the sender is the server's own page. Another site can point a name at this machine, but it cannot
// have a number, or `localhost`, for its name.
bool is_own_page(const http::Request& request) {
  const std::string host = lower_case(request.header("host"));
  const std::string name = host.substr(0, host.find(':'));
  const bool is_fixed = name == "localhost" || name.starts_with('[') ||
                        name.find_first_not_of("0123456789.") == std::string::npos;
  return is_fixed && lower_case(request.header("origin")) == "http://" + host;
}

}  // namespace

void AllowedOrigins::add(std::string_view address) {
  const bool is_special = address == "*" || address == "null";
  const std::optional<std::string> origin = is_special ? std::string(address) : origin_of(address);
  if (!origin) {
    throw UsageError(
        fmt::format("--allow-origin takes an address such as http://example.org, not '{}'", address));
  }
  origins_.insert(*origin);
}

http::Headers AllowedOrigins::admit(const http::Request& request) const {
  const std::optional<std::string> page = sending_page(request);
  return page ? admit_page(*page) : http::Headers();
}

http::Headers AllowedOrigins::admit_relay(const http::Request& request) const {
  const std::optional<std::string> site =
      origin_of(request.header(is_own_page(request) ? "ludex-opener" : "origin"));
  if (site && site != "null") return admit_page(*site);
  throw http::Refusal(http::Status::forbidden,
                      "Gamemaster's messages must come from a site that --allow-origin names, and never from "
                      "a file or a sandboxed frame, whose origin is null");
}

http::Headers AllowedOrigins::admit_page(const std::string& origin) const {
  if (!origins_.contains(origin) && !origins_.contains("*")) {
    throw http::Refusal(
        http::Status::forbidden,
        fmt::format("a web page of the origin {} sent this; if it is a manager that you trust, "
                    "name that origin with --allow-origin",
                    excerpt(origin)));
  }
  return {{"Access-Control-Allow-Origin", origin}, {"Access-Control-Allow-Methods", "POST, GET, OPTIONS"},
          {"Access-Control-Allow-Headers", "*"},   {"Access-Control-Allow-Private-Network", "true"},
          {"Access-Control-Max-Age", "86400"},     {"Vary", "Origin"}};
}

}  // namespace ludex::ggp
