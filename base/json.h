#pragma once

#include <nlohmann/json.hpp>
#include <ostream>

namespace ludex {

using Json = nlohmann::ordered_json;

// On one line. Bytes that are not UTF-8, as from a Latin-1 rule file, become replacement characters.
inline void print_json(const Json& value, std::ostream& out) {
  out << value.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace ludex
