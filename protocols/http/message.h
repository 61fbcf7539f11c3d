#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/errors.h"

namespace ludex::http {

using Headers = std::map<std::string, std::string>;

// A reply from another program may have any other number.
enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  too_slow = 408,
  conflict = 409,
  too_large = 413,
  internal_error = 500,
  busy = 503,
};

struct Request {
  std::string method;
  std::string path;  // without the query
  Headers headers;   // by names in lower case
  std::string body;
  std::string query = {};  // from the question mark on

  // Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
  }
};

struct Reply {
  Status status = Status::ok;
  std::string type;
  std::string body;
  Headers headers = {};  // but for the type and the length
};

// Any other InputError is a bad request.
class Refusal : public InputError {
 public:
  Refusal(Status code, const std::string& message) : InputError(message), status(code) {}

  Status status;
};

}  // namespace ludex::http
