#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ludex::ggp {

// One line of a player's log: in words for people, and as fields for programs.
struct Event {
  using Value = std::variant<std::string, double, std::uint64_t, bool>;

  std::string kind;
  std::string text;
  std::vector<std::pair<std::string, Value>> fields = {};
};

using Log = std::function<void(const Event&)>;

}  // namespace ludex::ggp
