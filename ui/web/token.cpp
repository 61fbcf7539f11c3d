#include "ui/web/token.h"

#include <fmt/format.h>

#include <random>

namespace ludex::web {

std::string random_token() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

bool is_same_token(std::string_view guess, std::string_view token) {
  if (guess.size() != token.size()) return false;
  volatile int difference = 0;  // so that the compiler cannot leave the loop early
  for (std::size_t index = 0; index < token.size(); ++index)
    difference = difference | (guess[index] ^ token[index]);
  return difference == 0;
}

}  // namespace ludex::web
