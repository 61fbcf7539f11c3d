#pragma once

#include <string>
#include <string_view>

#include "protocols/http/wire.h"

// How managers and players carry their messages in HTTP.
namespace ludex::ggp {

// Content-Length is only a hint, since it may be missing, and Java programs count it in characters. So a body
// also ends where its parentheses close.
http::Framing term_framing();

// The body, or for a GET the path, which is encoded as a form is.
std::string message_in(http::Request request);

// With the headers that ggp-base's manager sends.
http::Request request_with(std::string message, const std::string& host);

}  // namespace ludex::ggp
