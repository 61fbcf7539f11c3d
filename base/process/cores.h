#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ludex::process {

// What this process may run on.
struct Cores {
  std::string host;
  std::vector<int> numbers;  // those that its affinity allows
  std::size_t usable = 1;    // fewer than those if a container's quota says so

  static void fields(auto& self, auto& visit) { visit(self.host, self.numbers, self.usable); }
};

Cores available_cores();

}  // namespace ludex::process
