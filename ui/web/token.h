#pragma once

#include <string>
#include <string_view>

namespace ludex::web {

// 128 bits from the system's source of randomness, in hexadecimal.
std::string random_token();

// The time that it takes does not tell how much of the guess was right.
bool is_same_token(std::string_view guess, std::string_view token);

}  // namespace ludex::web
