#pragma once

#include "authoring/balance/balance.h"
#include "tournament/report/document.h"

namespace ludex::balance {

struct BalanceReport {
  std::string title;
  std::string conditions;  // the agent, its budget and the seed
  std::string parameter;   // the one that is varied, if any
  std::vector<Balance> variants;
};

// For a terminal it has only the heads of long tables, and of several variants only their comparison.
enum class Medium : std::uint8_t { page, terminal };

report::Document document_of(const BalanceReport& report, Medium medium);

}  // namespace ludex::balance
