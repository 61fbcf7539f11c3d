#pragma once

#include "protocols/http/message.h"

namespace ludex::web {

using http::Refusal;
using http::Reply;
using http::Request;
using http::Status;

// Throws Refusal unless the request names this server by a loopback name and, if it does more than get the
// page, comes from that page. This keeps other sites out, even one whose name has been pointed at this
// machine.
void check_sender(const Request& request);

}  // namespace ludex::web
