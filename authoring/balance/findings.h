#pragma once

#include "authoring/balance/balance.h"

// What the figures come to, in sentences.
namespace ludex::balance {

std::vector<std::string> findings_of(const Balance& balance);
// Which values are fair, and what stands out at each.
std::vector<std::string> findings_of(const std::string& parameter, const std::vector<Balance>& variants);
// What limits the figures.
std::vector<std::string> cautions_of(const Balance& balance);

}  // namespace ludex::balance
