#pragma once

#include <set>
#include <string>
#include <string_view>

#include "protocols/http/message.h"

namespace ludex::ggp {

// The web sites whose pages may send messages to a player. A browser lets any page send a request to any
// address, so a page that was merely visited could otherwise occupy the player.
class AllowedOrigins {
 public:
  // Takes the address of a site or of one of its pages, `null` for pages that are files, or `*` for all.
  // Throws UsageError for anything else.
  void add(std::string_view address);

  // Returns the headers that let the sender read the reply. Throws http::Refusal if the sender is a page that
  // is not allowed.
  [[nodiscard]] http::Headers admit(const http::Request& request) const;
  // The same for Gamemaster's dialect, which only a page of an allowed site may send. Any page can take the
  // origin `null`, by a sandboxed frame, so that never counts here.
  [[nodiscard]] http::Headers admit_relay(const http::Request& request) const;

 private:
  [[nodiscard]] http::Headers admit_page(const std::string& origin) const;

  std::set<std::string> origins_;
};

}  // namespace ludex::ggp
