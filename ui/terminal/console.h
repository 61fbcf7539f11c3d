#pragma once

#include <istream>
#include <ostream>

namespace ludex {

// The program's standard streams, which tests replace.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
  std::istream* in = nullptr;
  bool out_is_terminal = false;
  bool in_is_terminal = false;
};

}  // namespace ludex
