#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/errors.h"

namespace ludex::web {

struct Request {
  std::string method;
  std::string path;                            // without a query
  std::map<std::string, std::string> headers;  // by names in lower case
  std::string body;
};

enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  conflict = 409,
  too_large = 413,
  internal_error = 500,
};

struct Reply {
  Status status = Status::ok;
  std::string type;
  std::string body;
};

// Any other InputError is a bad request.
class Refusal : public InputError {
 public:
  Refusal(Status code, const std::string& message) : InputError(message), status(code) {}

  Status status;
};

// Throws Refusal unless the request names this server by a loopback name and, if it does more than get the
// page, comes from that page. This keeps other sites out, even one whose name has been pointed at this
// machine.
void check_sender(const Request& request);

}  // namespace ludex::web
